"""A detail's row in the flow, and its form."""

import re
from decimal import Decimal
from typing import Any, get_args

from bot.studio.requests.pasted import choices_in
from bot.studio.requests.words import mid_sentence, refused, reworded
from bot.wire.request_forms import DetailFields
from graph.engine.tables import DetailSpec, Rules
from graph.flow.extending import inherited
from graph.values import Language

Row = dict[str, Any]

_WORDING = {"label", "ask", "again"}
_CHECKS = ("kind", "max_length", "choices", "at_least", "at_most", "sample", "pattern")
# The finder of times knows dates in words.
_DATE_IN_DIGITS = r"(?<![\d./-])(?:\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/]\d{1,2}(?:[-/]\d{2,4})?)(?![\d/-])"
_PHONE_IN_GROUPS = r"(?<![\d-])\d{3,5}[ -]\d{3,4}[ -]?\d{3,4}(?![\d-])"
_FIXED: dict[str, Row] = {
    "words": {"takes": ["quoted"], "free_text": 1, "verbatim": True, "show_back": True},
    "text": {"free_text": 1, "show_back": True},
    "date": {"takes": ["time"], "pattern": _DATE_IN_DIGITS},
    "phone": {"takes": ["phone", "number"], "pattern": _PHONE_IN_GROUPS, "valid": r"\D*(\d\D*){7,15}"},
    "email": {"takes": ["email"]},
}


def form_of(flow: Rules, name: str, language: Language) -> DetailFields:
    row = flow.tables.details[name]
    ask = flow.words(row.ask, language) if row.ask else ""
    kept = DetailFields.model_construct(name=name, label=flow.label(name, language), ask=ask, kind="other")
    if is_built_in(name):
        return kept
    bounds = row.number.model_dump(exclude_none=True) if row.number else {}
    values = {key: float(value) for key, value in bounds.items()} | {
        "max_length": row.max_length,
        "choices": "\n".join(flow.words(choice, language) for choice in row.choices),
        "sample": row.like or "",
        "pattern": row.valid.pattern if row.valid and row.free_text else "",
    }
    # The kind is the one that would write this very row.
    wanted = row.model_dump(exclude={*_WORDING, "choices"})
    for kind in get_args(DetailFields.model_fields["kind"].annotation):
        form = kept.model_copy(update=values | {"kind": kind})
        checks = _checks(form, language) if bool(row.choices) == (kind == "choices") else None
        if checks and DetailSpec(label="", **checks).model_dump(exclude={*_WORDING, "choices"}) == wanted:
            return form
    return kept


def is_built_in(name: str) -> bool:
    """The engine and the shop read these, so their checks are not a lead's to change."""
    return name in inherited({"extends": "shop"})["details"]


def row_of(flow: Rules, row: Row, before: DetailFields | None, after: DetailFields, language: Language) -> Row:
    """`row` with what differs between the two forms."""
    row = dict(row)
    if not after.label:
        raise refused("no_label")
    if not before or before.label != after.label:
        row["label"] = reworded(flow, row.get("label"), mid_sentence(after.label), language)
    if after.ask != (before.ask if before else ""):
        row["ask"] = reworded(flow, row.get("ask"), after.ask, language) if after.ask else None
    if after.kind != "other" and not (before and all(getattr(before, key) == getattr(after, key) for key in _CHECKS)):
        _verify(after)
        # A choice that is still there keeps its translation.
        written = {flow.words(choice, language): choice for choice in row.get("choices", ())}
        row = {key: value for key, value in row.items() if key in _WORDING} | _checks(after, language)
        if "choices" in row:
            row["choices"] = [written.get(choice[language], choice) for choice in row["choices"]]
    return {key: value for key, value in row.items() if value is not None}


def _checks(form: DetailFields, language: Language) -> Row:
    match form.kind:
        case "words" | "text" if form.max_length:
            return _FIXED[form.kind] | {"max_length": form.max_length}
        case "choices":
            return {"choices": [{language: choice} for choice in choices_in(form.choices)]}
        case "number":
            bounds = {"at_least": form.at_least, "at_most": form.at_most}
            return {"number": {key: figure(value) for key, value in bounds.items() if value is not None}}
        case "code" if form.sample:
            return {"like": form.sample}
        case "pattern" if form.pattern:
            return {"free_text": 1, "valid": form.pattern}
    return _FIXED.get(form.kind, {})


def figure(value: float) -> int | float:
    return int(value) if value.is_integer() else float(round(Decimal(value), 4))


def _verify(form: DetailFields) -> None:
    if form.kind == "choices" and len(choices_in(form.choices)) < 2:
        raise refused("few_choices", label=form.label)
    bounds = [bound for bound in (form.at_least, form.at_most) if bound is not None]
    if form.kind == "number" and bounds != sorted(bounds):
        raise refused("empty_range", label=form.label)
    if form.kind == "code" and not form.sample:
        raise refused("no_sample", label=form.label)
    if form.kind == "pattern" and not _compiles(form.pattern):
        raise refused("bad_pattern", label=form.label)


def _compiles(pattern: str) -> bool:
    try:
        return bool(re.compile(pattern).pattern)
    except (re.error, OverflowError):
        return False
