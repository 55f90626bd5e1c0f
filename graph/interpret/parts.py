"""Where one request ends and the next begins. Most clauses only give the reason for their neighbour."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from graph.interpret.acts import DETAIL, act_of, is_filler, is_follow_up, is_question
from graph.interpret.classifier.cues import has_cue, without_denials
from graph.interpret.classifier.verdict import Classification
from graph.interpret.details.entities import half_width
from graph.interpret.phrases import PHRASES
from graph.reading import Act, Intent, Mode, Request
from kb.text import normalise

_MOST_CLAUSES = 12
_SURE = 0.6
_VERY_SURE = 0.85
_SHORTEST_QUESTION = 6
_CUT = PHRASES.compile(r"(?<=[,;!?。])(?![,;!?。\d]{1,3}(?!\d))|<<clause_start>>")
_OPENS_WITH_TURN = PHRASES.compile("<<turn>>|<<conjunction>>")
_NUMBER = re.compile(r"[a-z+]{0,4}\d[\d -]{3,}")
_LIST_MARK = re.compile(r"(?:^|(?<=\u2028)) *(?:\(?(?:\d|[一二三四五六七八九])[.、)](?!\d)|[-*•·] ) *")
_ONLY_TURN = PHRASES.compile(r"<<turn>>\W*")

# A clause counts as a request of its own only if it names what it asks for.
_NAMING_CUES: dict[str | None, tuple[str, ...]] = {
    Request.TRACK: ("parcel", "dispatch", "arrival"),
    Request.HURRY: ("hurry",),
    Request.CANCEL: ("cancel",),
    Request.CHANGE_ADDRESS: ("address",),
    Request.REFUND: ("refund", "send_back"),
    Request.RETURN: ("send_back",),
    Request.EXCHANGE: ("exchange",),
    Request.PRICE_PROTECTION: ("price_drop",),
    Request.INVOICE: ("invoice",),
    Request.STATUS: ("progress",),
    Request.REPAIR: ("repair",),
    Request.MISSING_ITEM: ("missing",),
    Request.INSTALL: ("install",),
    Request.RESCHEDULE: ("postpone",),
    Request.CHANGE_CONTACT: ("contact",),
    Request.CHANGE_INVOICE: ("invoice",),
    Request.INVOICE_STATUS: ("invoice",),
    Request.ORDER_DETAILS: ("order", "address"),
}
_UNDOING = {
    Request.REPAIR,
    Request.MISSING_ITEM,
    Request.CANCEL,
    Request.REFUND,
    Request.RETURN,
    Request.EXCHANGE,
    Request.PRICE_PROTECTION,
    Request.STATUS,
}
_DELIVERY = {Request.TRACK, Request.HURRY, Request.ORDER_DETAILS}
_INVOICING = {Request.INVOICE, Request.CHANGE_INVOICE, Request.INVOICE_STATUS}
_REDIRECTING = {Request.CHANGE_ADDRESS, Request.CHANGE_CONTACT}
_IDLE = Classification(Intent.CONSULT, 1.0, act=Act.ACKNOWLEDGE)


class _Clause(NamedTuple):
    start: int
    turns: bool
    """It opens with "also" or the like."""
    subject: str | None
    """What it asks for, if it can stand alone. Related requests have one subject."""
    request: str | None
    numbered: bool
    ends_asking: bool
    whole_question: bool


def names(request: str | None, normalised: str) -> bool:
    """Whether the text has a word for the request. A shop's own has no such words, and passes."""
    affirmed = without_denials(normalised)
    return request not in _NAMING_CUES or any(has_cue(cue, affirmed) for cue in _NAMING_CUES[request])


@lru_cache(maxsize=256)
def clause_spans(text: str) -> tuple[tuple[int, int], ...]:
    cuts = sorted({0, *(cut.start() for cut in _CUT.finditer(text))} - {len(text)})[:_MOST_CLAUSES]
    return tuple(zip(cuts, [*cuts[1:], len(text)], strict=False))


def part_spans(written: str, by_wording: Callable[[str], Classification]) -> list[tuple[int, int]]:
    """Of its half-width form. `by_wording` judges a normalised clause by its wording alone."""
    text, items = half_width(written), _list_items(written)
    cuts = sorted({start for start, _ in clause_spans(text)} | items.keys())
    if len(cuts) < 2:
        return [(0, len(text))]
    spans = list(zip(cuts, [*cuts[1:], len(text)], strict=True))
    clause_texts = [normalise(text[items.get(start, start) : end]) for start, end in spans]
    if sum(not _is_idle(normalised) for normalised in clause_texts) < 2:
        return [(0, len(text))]
    # "And also" says that there are two matters, so neither needs to be named in so many words.
    lenient = any(_OPENS_WITH_TURN.match(normalised) for normalised in clause_texts[1:])
    *shorter, longest = sorted(zip(spans, clause_texts, strict=True), key=lambda clause: len(clause[1]))
    clauses = [_clause(start, normalised, by_wording, lenient) for (start, _), normalised in shorter]
    # It takes two subjects to make two parts, so most messages need no verdict on their longest clause.
    if not any(clause.subject for clause in clauses):
        return [(0, len(text))]
    clauses.append(_clause(longest[0][0], longest[1], by_wording, lenient))
    starts = [0]
    leading: _Clause | None = None
    seen: set[str] = set()
    turn: int | None = None
    for clause in sorted(clauses):
        if (clause.turns or clause.start in items) and turn is None:
            turn = clause.start
        if clause.subject is None:
            continue
        if leading and _is_new(leading, clause, seen, turned=turn is not None):
            starts.append(clause.start if turn is None else turn)
        leading, turn = clause, None
        seen.add(clause.subject)
    return [(items.get(start, start), end) for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _list_items(written: str) -> dict[int, int]:
    """Where each item's mark and its words begin. Like "also", a new item says that another matter may follow."""
    if "\n" not in written:
        return {}
    # A line separator outlasts `half_width`, where a newline becomes a space.
    lines = half_width(written.replace("\n", "\u2028"))
    items = dict(mark.span() for mark in islice(_LIST_MARK.finditer(lines), _MOST_CLAUSES))
    return items if len(items) > 1 else {}


def after_cancelling(text: str, by_wording: Callable[[str], Classification]) -> str | None:
    """What a message still asks once its "never mind" clauses are gone: empty if nothing, None if it has none."""
    clauses = [normalise(text[start:end]) for start, end in clause_spans(text)]
    rest = [clause for clause in clauses if act_of(clause) is not Act.CANCEL]
    if len(rest) == len(clauses):
        return None
    asks = any(
        _clause(0, clause, by_wording).subject
        or any(has_cue(cue, clause) for cue in ("want", "leaving", "complain"))
        or PHRASES["compensation"].search(clause)
        for clause in rest
    )
    return "".join(rest) if asks else ""


def _is_new(leading: _Clause, clause: _Clause, seen: set[str], *, turned: bool) -> bool:
    subjects = {leading.subject, clause.subject}
    if leading.numbered and clause.numbered:
        return True
    if subjects == {"question"}:
        return turned or (leading.ends_asking and clause.ends_asking)
    if clause.subject in seen:
        return False
    if "question" in subjects:
        return turned or ((leading.whole_question or clause.whole_question) and subjects.isdisjoint(Intent))
    # A late parcel is the reason for a refund, and "change it" after an address exchanges no goods.
    about_the_address = leading.subject == Request.CHANGE_ADDRESS and clause.request == Request.EXCHANGE
    return turned or not (subjects == {"delivery", "undoing"} or about_the_address)


def _stands_alone(normalised: str, verdict: Classification) -> bool:
    """Otherwise a question is about the request beside it."""
    return verdict.confidence >= _VERY_SURE and len(normalised) >= _SHORTEST_QUESTION and not is_follow_up(normalised)


@lru_cache(maxsize=256)
def _is_idle(normalised: str) -> bool:
    return bool(act_of(normalised) or _ONLY_TURN.fullmatch(normalised) or is_filler(_NUMBER.sub(DETAIL, normalised)))


def _clause(start: int, normalised: str, by_wording: Callable[[str], Classification], lenient: bool = False) -> _Clause:
    verdict = _IDLE if _is_idle(normalised) else by_wording(normalised)
    subject = _subject(normalised, verdict, lenient)
    return _Clause(
        start,
        turns=_OPENS_WITH_TURN.match(normalised) is not None,
        subject=subject,
        request=verdict.request,
        numbered=re.search(r"\d{6}", normalised) is not None,
        ends_asking=normalised.endswith("?") and len(normalised) > 3,
        whole_question=subject == "question" and _stands_alone(normalised, verdict),
    )


def _subject(normalised: str, verdict: Classification, lenient: bool) -> str | None:
    affirmed = without_denials(normalised)
    if verdict.act:
        return None
    if verdict.intent == Intent.CONSULT and verdict.mode is not Mode.DO:
        # "A few questions:" only announces them.
        return "question" if is_question(normalised) and not normalised.endswith(":") else None
    if has_cue("complain", affirmed) and verdict.intent in (Intent.COMPLAINT, Intent.HIGH_RISK):
        return Intent.COMPLAINT
    if verdict.confidence < _SURE or verdict.intent == Intent.COMPLAINT:
        return None
    if verdict.intent == Intent.HUMAN and verdict.layer != "rules" and not has_cue("person", affirmed):
        return None
    if verdict.intent == Intent.ACCOUNT and not any(has_cue(cue, affirmed) for cue in ("account", "sign_in", "perks")):
        return None
    if not (lenient and verdict.mode is Mode.DO) and not names(verdict.request, normalised):
        return None
    # "It has arrived" is background, where "has it arrived?" and "check on it" ask.
    asks = is_question(normalised) or has_cue("still", affirmed) or PHRASES["pressing"].search(normalised)
    if verdict.request == Request.TRACK and not asks:
        return None
    if verdict.request in _UNDOING:
        return "undoing"
    if verdict.request in _INVOICING:
        return Request.INVOICE
    if verdict.request in _REDIRECTING:
        return Request.CHANGE_ADDRESS
    if verdict.intent == Intent.LOGISTICS and verdict.request in (None, *_DELIVERY):
        return "delivery"
    return verdict.request or verdict.intent
