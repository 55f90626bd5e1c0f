"""Details that are told in words, and have no shape of their own: what is wrong, which goods, what instead."""

import re
from collections.abc import Iterator, Sequence

from graph.interpret.classifier.cues import has_cue, without_denials
from graph.interpret.details.entities import half_width
from graph.interpret.parts import clause_spans
from graph.interpret.phrases import PHRASES
from graph.reading import Entity, EntityKind
from kb.text import normalise

RETURN_TRACKING = "return_tracking"
QUOTED = "quoted"
KINDS = ("trouble", "goods", "replacement", "person", RETURN_TRACKING, QUOTED)

_LONGEST = 300
# An apostrophe inside a word opens and closes nothing.
_QUOTATION = re.compile(
    r"""[“「『"＂]([^“”「」『』"＂\n]{1,300})[”」』"＂]|(?<![A-Za-z\d])['‘]([^\n]{1,300}?)['’](?![A-Za-z\d])"""
)


def told_in(text: str, found: Sequence[Entity]) -> Iterator[Entity]:
    typed = half_width(text[: 2 * _LONGEST])
    if PHRASES["sent_back"].search(typed):
        # Some carriers' numbers are only digits.
        kinds = (EntityKind.TRACKING, *[EntityKind.NUMBER] * any(has_cue(cue, typed) for cue in ("carrier", "parcel")))
        yield from (Entity(kind=RETURN_TRACKING, value=one.value) for one in found if one.kind in kinds)
    if trouble := ",".join(_troubles(typed))[:_LONGEST]:
        yield Entity(kind="trouble", value=trouble)
    for quotation in _QUOTATION.finditer(text[: 2 * _LONGEST]):
        yield Entity(kind=QUOTED, value=first_group(quotation))
    for kind in ("goods", "replacement", "person"):
        if (match := PHRASES[kind].search(typed)) and (value := first_group(match)):
            yield Entity(kind=kind, value=value)


def first_group(match: re.Match[str]) -> str:
    return next((group for group in match.groups() if group), match[0]).strip()[:_LONGEST]


def _troubles(typed: str) -> Iterator[str]:
    for start, end in clause_spans(typed):
        clause = typed[start:end].strip(" ,;.。!")
        # "It doesn't heat" tells of trouble. "Can it be mended or not?" and "not a refund" only look alike.
        normalised = PHRASES["asks_either_way"].sub("", without_denials(normalise(clause)))
        if PHRASES["trouble"].search(normalised):
            yield clause
