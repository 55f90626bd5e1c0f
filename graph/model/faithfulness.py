"""The guards on a summary and a translation. Their source is a person's words, which may promise and report deeds."""

import re
from collections.abc import Iterator, Sequence

from graph.lang.languages import language_of
from graph.model.commitments import added_deeds, added_promises, added_states
from graph.model.figures import Figure
from graph.model.guards import MAX_REPLY, blocked_figure
from graph.model.statements import Statement, find_statements, says_no
from graph.model.values import BlockReason
from graph.values import Language
from kb.embedding.embedder import Embedder, EmbeddingUnavailable
from kb.text import normalise

# The cosine between a whole translation and its original.
CLOSE_MEANING = 0.4
# English takes about four letters for a Chinese character.
_MOST_GROWTH = 8
# These are written alike in any language, while "tomorrow" and "two" are known in ours alone.
_UNIVERSAL = ("link", "code", "cny", "usd", "eur", "gbp")
_MARKUP = re.compile(r"</?[a-z|][^>]*>|```|\]\(")


def check_summary(text: str, transcript: str) -> tuple[BlockReason, ...]:
    if len(text) > MAX_REPLY:
        return (BlockReason(guard="length", found=f"{len(text)} characters"),)
    said, original = find_statements(text), find_statements(transcript)
    return _distinct(
        *_form(text, transcript),
        *map(blocked_figure, _unmatched(_figures(said), _figures(original))),
        *added_promises(said, original, only_costly=True),
        *added_states(said, original),
    )


def check_translation(
    text: str, source: str, language: Language, embedder: Embedder | None = None
) -> tuple[BlockReason, ...]:
    """Of an agent's reply. They may not be able to read it, so it may commit the shop to no more than they did."""
    if unfit := _unfit(text, source, language):
        return unfit
    said, original = find_statements(text), find_statements(source)
    denial = next((statement for statement in original if statement.negative), None)
    return _distinct(
        *_changed(_figures(said), _figures(original)),
        *added_promises(said, original),
        *added_deeds(said, original),
        *added_states(said, original),
        *([BlockReason(guard="negation", found=denial.text)] if denial and not says_no(normalise(text)) else ()),
        *(_strayed(text, source, embedder) if embedder else ()),
    )


def check_reading(text: str, source: str, language: Language) -> tuple[BlockReason, ...]:
    """Of a customer's message, which may be in any language and commits the shop to nothing."""
    if unfit := _unfit(text, source, language):
        return unfit
    return _distinct(*_changed(_figures(find_statements(text)), _figures(find_statements(source)), _UNIVERSAL))


def _unfit(text: str, source: str, language: Language) -> tuple[BlockReason, ...]:
    if len(text) > _MOST_GROWTH * len(source) + 40:
        return (BlockReason(guard="length", found=f"{len(text)} characters"),)
    if language_of(normalise(text)) not in (None, language):
        return (BlockReason(guard="language", found=text[:40]),)
    return _distinct(*_form(text, source))


def _form(text: str, source: str) -> Iterator[BlockReason]:
    for found in _MARKUP.findall(normalise(text)):
        if found not in normalise(source):
            yield BlockReason(guard="form", found=found)


def _figures(statements: Sequence[Statement]) -> list[Figure]:
    return [figure for statement in statements for figure in statement.figures]


def _unmatched(figures: Sequence[Figure], others: Sequence[Figure]) -> Iterator[Figure]:
    for figure in figures:
        # One language says "a" or 一个 where the other says "one".
        article = figure.kind in ("", "count") and figure.high == 1
        if not (article or any(figure.follows_from(other, labelled=False) for other in others)):
            yield figure


def _changed(said: Sequence[Figure], given: Sequence[Figure], kinds: Sequence[str] = ()) -> Iterator[BlockReason]:
    for figure in _unmatched(said, given):
        if not kinds or figure.kind in kinds:
            yield blocked_figure(figure)
    for figure in _unmatched(given, said):
        if not kinds or figure.kind in kinds:
            yield BlockReason(guard="omission", found=figure.written)


def _strayed(text: str, source: str, embedder: Embedder) -> Iterator[BlockReason]:
    try:
        ours, theirs = embedder.embed([normalise(text), normalise(source)])
    except EmbeddingUnavailable:
        yield BlockReason(guard="closeness", found="a translation could not be judged")
        return
    if ours @ theirs < CLOSE_MEANING:
        yield BlockReason(guard="closeness", found=text[:40])


def _distinct(*blocks: BlockReason) -> tuple[BlockReason, ...]:
    return tuple(dict.fromkeys(blocks))
