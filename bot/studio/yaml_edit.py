"""Setting one value in a YAML text, with its comments, order and quoting kept."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark, YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.tokens import CommentToken
from ruamel.yaml.util import load_yaml_guess_indent

from bot.refusal import Refusal
from graph.flow.source import MAX_CHARACTERS, Source

Setting = bool | int | str | list[str] | None

_LONGEST_INLINE = 60


def with_setting(text: str, path: Sequence[str], value: Setting) -> str:
    """Raises `FlowInvalid` for a text that is not YAML."""
    present = Source(text).data
    wanted = _with_value(present, path, value)
    if wanted == present:
        return text
    changed = _edited(text, path, value) if isinstance(present, dict) else None
    # An alias, for one, would change a second place too.
    if changed is None or Source(changed).data != wanted:
        raise Refusal("bad_setting", f"`{'.'.join(path)}` is written in a way that must be changed in the text itself")
    return changed.replace("\n", "\r\n") if "\r\n" in text else changed


def _with_value(data: Any, path: Sequence[str], value: Setting) -> Any:
    if not path:
        return value
    mapping = data if isinstance(data, dict) else {}
    return mapping | {path[0]: _with_value(mapping.get(path[0]), path[1:], value)}


def _edited(text: str, path: Sequence[str], value: Setting) -> str | None:
    yaml, written = YAML(), io.StringIO()
    yaml.preserve_quotes = yaml.brace_single_entry_mapping_in_flow_sequence = True
    yaml.width = MAX_CHARACTERS
    try:
        root, indent, dash = load_yaml_guess_indent(text.replace("\r\n", "\n"), yaml=yaml)
    except (YAMLError, ValueError):
        return None
    yaml.indent(sequence=4 if dash is None else indent, offset=2 if dash is None else dash)
    mapping = root
    for key in path[:-1]:
        if not isinstance(mapping.get(key), CommentedMap):
            mapping[key] = CommentedMap()
        mapping = mapping[key]
    _replace(mapping, path[-1], _node(value))
    yaml.dump(root, written)
    return written.getvalue()


def _node(value: Setting) -> Any:
    if isinstance(value, list):
        items = CommentedSeq(map(_node, value))
        if sum(map(len, value)) <= _LONGEST_INLINE:
            items.fa.set_flow_style()
        return items
    return DoubleQuotedScalarString(value) if isinstance(value, str) and not value.isprintable() else value


def _replace(mapping: CommentedMap, key: str, node: Any) -> None:
    """Comments hang on the value before them, even the next key's, so those of the old value follow the new one."""
    # ruamel.yaml has four places for a key's comments: two for the key itself, and two for its value.
    around = mapping.ca.items.setdefault(key, [None] * 4)
    comments = "".join(dict.fromkeys(_comments([around[2:], mapping.get(key)])))
    around[2:] = None, None
    mapping[key] = node
    if comments:
        token = CommentToken(comments, CommentMark(0))
        if isinstance(node, CommentedSeq) and not (node.fa.flow_style() or mapping.fa.flow_style()):
            node.ca.items[len(node) - 1] = [token, None, None, None]
        else:
            around[2] = token


def _comments(part: Any) -> Iterator[str]:
    if isinstance(part, CommentToken):
        yield part.value
    if isinstance(part, CommentedMap | CommentedSeq):
        yield from _comments([part.ca.comment, *part.ca.items.values()])
    if isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _comments(inner)
