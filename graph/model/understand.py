"""The third layer of understanding: one call for the intent, the details and a question that stands alone."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping

from graph.model.messages import build_messages
from graph.model.parsing import as_text, find_object
from graph.model.port import Failure, ModelFailed, ModelTurn, object_of
from graph.model.prompts import Prompt
from graph.model.values import Question, Understood
from graph.reading import Entity, EntityKind, Intent, Request
from graph.values import Role

MAX_QUESTION = 200
MIN_NUMBER = 4

_INTENTS: dict[str, str] = {
    Intent.HIGH_RISK: "reports danger to money, account or health, or threatens a regulator, a lawyer or the press",
    Intent.HUMAN: "asks for a person (not: asks about the service's hours, or declines one)",
    Intent.REFUND: "wants their own purchase refunded, returned, exchanged or cancelled, or chases that",
    Intent.COMPLAINT: "is angry, complains or threatens to leave, and asks no refund",
    Intent.LOGISTICS: "asks about their own parcel",
    Intent.ACCOUNT: "has a problem with their own account",
    Intent.CONSULT: "wants general information, including how refunds, shipping and accounts work",
}
_REQUESTS: dict[str, str] = {
    Request.TRACK: "say where my parcel is",
    Request.HURRY: "send or deliver it sooner",
    Request.CANCEL: "cancel my order",
    Request.CHANGE_ADDRESS: "deliver it somewhere else",
    Request.REFUND: "give my money back, with nothing sent back",
    Request.RETURN: "take the goods back and refund me",
    Request.EXCHANGE: "swap the goods",
    Request.PRICE_PROTECTION: "pay the difference after a price drop",
    Request.INVOICE: "issue an invoice",
    Request.STATUS: "say how my earlier request is doing",
}
_NUMBERED = (EntityKind.ORDER, EntityKind.TRACKING, EntityKind.PHONE)
_KINDS = (*_NUMBERED, EntityKind.PRODUCT, EntityKind.ADDRESS)


async def understand(
    model: ModelTurn,
    prompt: Prompt,
    question: Question,
    intents: Mapping[str, str] = _INTENTS,
    requests: Mapping[str, str] = _REQUESTS,
    entity_kinds: Collection[str] = _KINDS,
) -> Understood:
    """`intents` and `requests` map names to descriptions; a built-in one may leave its description empty."""
    known = {
        "Intents": {name: text or _INTENTS.get(name, name) for name, text in intents.items()},
        "Requests": {name: text or _REQUESTS.get(name, name) for name, text in requests.items()},
        "Kinds of detail": list(entity_kinds),
    }
    schema = object_of(
        intent={"enum": list(intents)},
        confidence={"type": "number"},
        request={"enum": [None, *requests]},
        entities=object_of(**{kind: {"type": "string"} for kind in entity_kinds}) | {"required": []},
        question={"type": "string"},
    )
    before = model.tokens
    try:
        completion = await model.complete(build_messages(prompt, question, known), temperature=0, schema=schema)
        answer = find_object(completion.text, "intent")
        intent = _choose(answer["intent"], intents)
        if intent is None:
            raise ModelFailed(Failure.UNREADABLE, "it named no known intent")
    except ModelFailed as error:
        return Understood(failure=error.failure, failure_detail=error.detail, tokens=model.tokens - before)
    return Understood(
        intent=intent,
        confidence=_confidence(answer.get("confidence")),
        request=_choose(answer.get("request"), requests),
        entities=tuple(dict.fromkeys(_entities(answer.get("entities"), entity_kinds, question.text))),
        question=_rewritten(as_text(answer.get("question")), question),
        tokens=model.tokens - before,
    )


def _choose(named: object, names: Collection[str]) -> str | None:
    return next((str(name) for name in names if name.casefold() == as_text(named).casefold()), None)


def _confidence(value: object) -> float:
    try:
        number = float(str(value).rstrip("%"))
    except ValueError:
        return 0
    return number if 0 <= number <= 1 else number / 100 if 1 < number <= 100 else 0


def _entities(given: object, kinds: Collection[str], words: str) -> Iterator[Entity]:
    """Only what stands whole in this message, spelled as the customer spelled it."""
    words = unicodedata.normalize("NFKC", words)
    for kind, values in given.items() if isinstance(given, dict) else ():
        for value in values if isinstance(values, list) else [values]:
            text = str(value) if type(value) is int else unicodedata.normalize("NFKC", as_text(value))
            if kind not in kinds or not text:
                continue
            found = re.search(rf"(?<![a-z0-9]){re.escape(text)}(?![a-z0-9])", words, re.IGNORECASE)
            if found and (kind not in _NUMBERED or sum(map(str.isdigit, text)) >= MIN_NUMBER):
                yield Entity(kind=kind, value=found[0])


def _rewritten(text: str, question: Question) -> str:
    """A rewrite that brings in a number of its own is about something else."""
    said = " ".join([question.text, *(s.text for s in question.history if s.role is not Role.SYSTEM)])
    invented = set(re.findall(r"\d+", text)) - set(re.findall(r"\d+", unicodedata.normalize("NFKC", said)))
    return "" if invented or len(text) > MAX_QUESTION or not re.search(r"\w", text) else text
