"""The details in a message. Finders take turns, the surest first, and each reads only what the others left."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from graph.interpret.details.addresses import address_spans, without_labels
from graph.interpret.details.amounts import amount_spans
from graph.interpret.details.names import company_spans, labelled_company_spans, recipient_spans
from graph.interpret.details.numbers import NumberFinder, tax_id_spans
from graph.interpret.details.spans import COVERED, COVERED_ADDRESS, COVERED_PHONE, WORDS, Found, Span, ends_with
from graph.interpret.details.western_addresses import western_address_spans
from graph.reading import Entity, EntityKind
from kb.text import normalise

__all__ = ["EntityFinder", "Found", "half_width", "taken_back"]

_DASHES = str.maketrans("‐‑–—−\t\n\r", "-----   ", "\u200b\u200c\u200d\u2060\ufeff\u202a\u202c\u202d")
_COVERS: Mapping[str, str] = {EntityKind.ADDRESS: COVERED_ADDRESS, EntityKind.PHONE: COVERED_PHONE}
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z\d-]{1,63}(?:\.[A-Za-z\d-]{1,63}){1,5}", re.ASCII)
_TIME = WORDS.compile(r"(?<![\d:.-])(?:<<time>>|20\d\d[-/.][01]?\d[-/.][0-3]?\d(?![\d-])(?:\ ?<<time>>)?)")
_PAST = WORDS.compile(r"<<past_before>>$")
_DENIED_BEFORE = WORDS.compile(r"<<not_before>>(?:<<still_denied>>|\ ){0,4}$")
_FORMERLY = WORDS.compile(r"<<formerly>>$")
# "From A to B" changes these. Said of orders, it may well mean both.
_CHANGEABLE = (EntityKind.ADDRESS, EntityKind.TIME, EntityKind.PHONE)
_DENIED_AFTER = WORDS.compile(r"\ ?<<not_after>>")


@lru_cache(maxsize=256)
def half_width(text: str) -> str:
    """The text that entities are found in. Letter case and script stay, since values go on to the shop."""
    return unicodedata.normalize("NFKC", text.encode(errors="ignore").decode()).translate(_DASHES).strip()


class EntityFinder:
    def __init__(self, patterns: Mapping[str, str]) -> None:
        flags = re.IGNORECASE | re.ASCII
        self._own = {
            kind: re.compile(rf"(?<![A-Z\d])(?:{pattern})(?![A-Z\d])", flags) for kind, pattern in patterns.items()
        }
        self._numbers = NumberFinder(self._own)

    def find(self, text: str) -> list[Found]:
        """`text` is half-width. The finds are in the order written, and never overlap."""
        own = [
            Span(*match.span(), kind)
            for kind, pattern in self._own.items()
            for match in pattern.finditer(text)
            if match[0]
        ]
        finds = _Finds(text)
        finds.add(Span(*match.span(), EntityKind.EMAIL) for match in _EMAIL.finditer(text))
        # A product's code looks like a room's, so it waits for the addresses.
        finds.add(span for span in own if span.kind != EntityKind.PRODUCT)
        finds.add(labelled_company_spans(finds.rest))
        finds.add(address_spans(finds.rest))
        finds.add(western_address_spans(finds.rest))
        finds.add(own)
        finds.add(company_spans(finds.rest))
        finds.add(tax_id_spans(finds.rest, [one.end for one in finds.kept if one.entity.kind == EntityKind.COMPANY]))
        finds.add(amount_spans(finds.rest))
        finds.add(_time_spans(finds.rest))
        finds.add(self._numbers.spans(finds.rest))
        finds.add(recipient_spans(finds.rest))
        return sorted(finds.kept, key=lambda found: found.start)


class _Finds:
    def __init__(self, text: str) -> None:
        self._typed = text
        self._free = [True] * len(text)
        self.kept: list[Found] = []
        self.rest = _simplified(text)
        """What is left to read, with every character in its place."""

    def add(self, spans: Iterable[Span]) -> None:
        for start, end, kind, value in spans:
            if start < end and all(self._free[start:end]):
                typed = self._typed[start:end]
                value = value or (without_labels(typed) if kind == EntityKind.ADDRESS else typed)
                self.kept.append(Found(start, end, Entity(kind=str(kind), value=value)))
                self._free[start:end] = [False] * (end - start)
                self.rest = self.rest[:start] + _COVERS.get(kind, COVERED) * (end - start) + self.rest[end:]


def _simplified(text: str) -> str:
    """Character for character, so that the wording is written in one script."""
    if normalise(text) == text:
        return text
    written = "".join(WORDS["han"].findall(text))
    simplified = normalise(written)
    return text.translate(str.maketrans(written, simplified)) if len(written) == len(simplified) else text


def _time_spans(text: str) -> Iterator[Span]:
    """When something happened is no time to come."""
    for match in _TIME.finditer(text):
        if not ends_with(_PAST, text, match.start()) and not WORDS["past_after"].match(text, match.end()):
            yield Span(*match.span(), EntityKind.TIME)


def taken_back(text: str, found: list[Found]) -> list[Found]:
    """The values that the customer denies while giving another: the A of "not A but B" and "A is wrong, it is B"."""
    if len(found) < 2:
        return []
    text = _simplified(text)

    def is_replaced(one: Found) -> bool:
        doubted = _DENIED_AFTER.match(text, one.end) or (
            one.entity.kind in _CHANGEABLE and ends_with(_FORMERLY, text, one.start)
        )
        return bool(doubted) and any(_could_replace(one, later) for later in found)

    denied = [one for one in found if ends_with(_DENIED_BEFORE, text, one.start) or is_replaced(one)]
    return denied if len(denied) < len(found) else []


def _could_replace(old: Found, new: Found) -> bool:
    kinds = {old.entity.kind, new.entity.kind}
    return new.start > old.start and (len(kinds) == 1 or kinds == {EntityKind.ORDER, EntityKind.NUMBER})
