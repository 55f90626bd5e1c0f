"""Right after the question, a whole reply may be the detail."""

import re
from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.dialogue.view import OpenQuestion
from graph.interpret.acts import is_filler
from graph.interpret.classifier.cues import has_cue
from graph.interpret.details.entities import half_width
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.slots import revision_of
from graph.reading import Act, EntityKind
from kb.text import normalise, phrasing_key

_EDGES = " ,，;；:：、。"
_QUOTED = re.compile('[“「"]([^“「"]+)[”」"]')
# Cutting these short sends a parcel or an invoice astray.
_KEPT_WHOLE = {EntityKind.ADDRESS, EntityKind.COMPANY}


def propose(situation: Situation, question: OpenQuestion, details: dict[str, str]) -> Iterator[Hypothesis]:
    message, flow, ticket = situation.message, question.flow, question.ticket
    reading, name = message.reading, next(iter(question.asked), "")
    row = flow.tables.details.get(name)
    if not (row and row.free_text and question.seen) or message.only_courtesy or reading.question:
        return
    # A code inside the text is part of it, and so is whatever the request has no other place for.
    wanted, loose = flow.wanted(ticket.findings.request), reading.values(EntityKind.NUMBER, EntityKind.PRODUCT)
    loose = () if reading.bare else loose
    others = {
        key: value for key, value in details.items() if key != name and key in (*wanted, "phone") and value not in loose
    }
    text = _apart_from(others, situation, question)
    # A blessing to be engraved reads as praise. Only the usual words for thanks are no answer.
    praises = reading.act is Act.THANKS and question.just_asked and not message.says("act_thanks")
    if name in details:
        text = _whole(details[name], text, situation) if _KEPT_WHOLE.intersection(row.takes) else ""
    elif others.keys() & question.asked or (reading.act not in (None, Act.CORRECT) and not (reading.parts or praises)):
        return
    has_digit, asks_again = any(sign.isdigit() for sign in text), message.wants == ticket.findings.request
    if len(text) < row.free_text or (row.vague and row.vague.fullmatch(phrasing_key(text))):
        return
    if asks_again and not has_digit and len(ticket.input.text) >= len(text) and "goods" not in row.takes:
        return
    found = others | {name: text}
    if ticket.input.notes:
        found |= revision_of(ticket.with_details(found), ticket.input.notes[-1])
    weight: float = Weight.FITS if question.just_asked else Weight.BY_DEFAULT
    # It leads the hypothesis that would take only the details that the finder knows.
    weight = Weight.ANSWERED + 0.01 if details else Weight.CLEAR if has_digit or asks_again else weight
    yield maybe(weight, "free text", c.SetDetail(ticket=ticket.id, details=found, unchecked=(name,) * row.show_back))


def _apart_from(others: dict[str, str], situation: Situation, question: OpenQuestion) -> str:
    text = situation.message.text
    if not others:
        return quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text
    language = situation.view.context().language
    labels = (question.flow.label(name, language) for name in others)
    pieces = re.split("|".join(map(re.escape, (*others.values(), *labels))), text, flags=re.IGNORECASE)
    longest = max((piece.strip(_EDGES) for piece in pieces), key=len)
    return "" if longest == text or is_filler(normalise(longest)) else longest


def _whole(recognised: str, text: str, situation: Situation) -> str:
    """What the finder recognised with the rest of the reply, if there is a rest and it asks for nothing."""
    text = text if recognised in text else half_width(text)
    _, found, after = text.partition(recognised)
    if not found or is_filler(normalise(after)) or len(situation.message.reading.parts) > 1:
        return ""
    asks = any(has_cue(cue, normalise(after)) for cue in ("want", "hurry", "anger"))
    return "" if asks else (recognised + after).strip(_EDGES)
