"""YAML's and pydantic's errors, as notes."""

import re
from collections.abc import Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from graph.flow.faults import Fault, Path, run_together
from graph.lang.catalogue import FlowNote
from kb.notes import Note, cause_of

# By PyYAML's message. The first that is found counts.
_YAML = {
    r"found character '\\t'": "yaml.tab",
    "cannot start any token": "yaml.character",
    "mapping values are not allowed": "yaml.colon",
    "could not find expected ':'": "yaml.no_colon",
    "expected ',' or|expected the node content": "yaml.bracket",
    "unexpected end of stream": "yaml.quote",
    "escape": "yaml.escape",
    "alias|anchor|alphabetic or numeric": "yaml.alias",
    "<block end>|are not allowed here|<document start>": "yaml.indent",
    "another document": "yaml.documents",
    "unacceptable character": "yaml.control",
}
# By pydantic's error type, with the name under which the error holds its limit.
_VALUES = {
    "string_type": ("value.text", ""),
    "int_.*": ("value.whole", ""),
    "(float|decimal)_(type|parsing)|finite_number": ("value.number", ""),
    "bool_.*": ("value.bool", ""),
    "(tuple|list|set|frozen_set)_type": ("value.list", ""),
    "(dict|mapping|model|model_attributes|dataclass)_type": ("value.mapping", ""),
    "enum|literal_error": ("value.choice", "expected"),
    "greater_than_equal": ("value.at_least", "ge"),
    "greater_than": ("value.above", "gt"),
    "less_than_equal": ("value.at_most", "le"),
    "less_than": ("value.below", "lt"),
    "too_short": ("value.too_few", "min_length"),
    "too_long": ("value.too_many", "max_length"),
    "string_too_short": ("value.too_short", "min_length"),
    "string_too_long": ("value.too_long", "max_length"),
    "pattern_.*": ("value.regex", ""),
    "string_pattern_mismatch": ("value.pattern", "pattern"),
    "value_error|assertion_error": ("value.refused", "error"),
}


def yaml_fault(said: str) -> Note:
    return FlowNote(next((key for sign, key in _YAML.items() if re.search(sign, said)), "yaml.other"), said=said)


def field_faults(error: ValidationError, path: Path) -> Iterator[Fault]:
    seen: set[Path] = set()
    for found in error.errors():
        # Pydantic names each member of a union that it tried.
        where = (*path, *(part for part in found["loc"] if part != "str" and "[" not in str(part)))
        if where in seen:
            continue
        seen.add(where)
        name = ".".join(map(str, where))
        match found["type"]:
            case "extra_forbidden":
                yield where, FlowNote("unknown_key", name=name)
            case "missing":
                yield where, FlowNote("missing", name=name)
            case _:
                yield where, FlowNote("field", name=name, why=_why(found))


def _why(found: ErrorDetails) -> Note:
    kind, context = found["type"], found.get("ctx", {})
    key, limit = next((row for types, row in _VALUES.items() if re.fullmatch(types, kind)), ("value.other", ""))
    # A validator of ours raises `ValueError(FlowNote(...))`. A plugin's has only its author's words.
    if isinstance(error := context.get("error"), Exception) and isinstance(own := cause_of(error), Note):
        return own
    if (
        key in ("value.list", "value.choice")
        and isinstance(found["input"], str)
        and (cause := run_together(found["input"]))
    ):
        return cause
    value = str(context.get(limit, ""))
    return FlowNote(key, said=found["msg"], limit=value.replace("' or '", "', '"))
