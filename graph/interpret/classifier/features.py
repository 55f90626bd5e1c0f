"""A message as weighted features: pieces of its wording, and classes of its words."""

import re
import zlib
from itertools import pairwise
from typing import NamedTuple

from graph.interpret.classifier.cues import DENIED, cues_in, without_denials
from kb.pinyin import sound
from kb.text import HAN

_IDENTIFIER = re.compile(r"[a-z]{0,4}\d(?:[ -]?\d){5,}(?:[a-z\d]*\d[a-z]?)?")
_TOKEN = re.compile(rf"[{HAN}{DENIED}#?!]|[a-z]+(?:'[a-z]+)?|\d+")
_CHINESE = re.compile(f"[{HAN}]+")
_WORDING, _CUE = 2.0, 0.5
# Shortness marks an act. Length says nothing more, though stories of danger tend to be long.
_LONG = 4
# That no word of a whole family occurs is evidence too, which the single cues' weights cannot give.
_FAMILIES = {
    "danger": {
        "authority",
        "law",
        "press",
        "hazard",
        "injury",
        "care",
        "fraud",
        "theft",
        "not_me",
        "menace",
        "charged",
    },
    "person": {"person", "boss", "summon", "machine", "service"},
    "undoing": {"refund", "send_back", "exchange", "cancel", "unwanted", "price_drop", "progress", "repair", "missing"},
    "feeling": {"complain", "anger", "leaving", "scorn"},
    "delivery": {"parcel", "carrier", "dispatch", "arrival", "hurry", "address"},
    "account": {"account", "sign_in", "perks"},
}


class Features(NamedTuple):
    wording: frozenset[int]
    """The keys of its words, their pairs and triples, and their sounds."""
    cues: frozenset[str]
    length: int

    def joined(self, other: "Features") -> "Features":
        """Near enough to the features of the two texts run together, and far cheaper."""
        return Features(self.wording | other.wording, self.cues | other.cues, self.length + other.length)

    def weighted(self) -> tuple[list[int], list[float]]:
        """Keys and values, the wording's first. Wording has a fixed length; a cue's weight is the same in any text."""
        marks = [*sorted(self.cues), *(f"no {name}" for name, cues in _FAMILIES.items() if cues.isdisjoint(self.cues))]
        marks.append(f"length{min(self.length.bit_length(), _LONG)}")
        values = [_WORDING * len(self.wording) ** -0.5] * len(self.wording) + [_CUE] * len(marks)
        return [*self.wording, *(_key(f"@{mark}") for mark in marks)], values


def features(plain: str) -> Features:
    """`plain` is normalised."""
    affirmed = _affirmed(plain)
    tokens = tokens_of(affirmed)
    edged = ["^", *tokens, "$"]
    grams = [*tokens, *map(" ".join, pairwise(edged))]
    grams += map(" ".join, zip(edged, edged[1:], edged[2:], strict=False))
    grams += [f"{token[:4]}~" for token in tokens if len(token) > 3]
    # Chinese is typed by sound, so a typo usually sounds right.
    grams += [
        f"{sound(first)}-{sound(second)}" for run in _CHINESE.findall(affirmed) for first, second in pairwise(run)
    ]
    return Features(frozenset(map(_key, grams)), frozenset(cues_in(affirmed)), len(tokens))


def names_danger(plain: str) -> bool:
    return not _FAMILIES["danger"].isdisjoint(cues_in(_affirmed(plain)))


def tokens_of(plain: str) -> list[str]:
    """Chinese characters and other words. All numbers are alike, and so are all identifiers."""
    return ["0" if token.isdigit() else token for token in _TOKEN.findall(_IDENTIFIER.sub("#", plain))]


def _affirmed(plain: str) -> str:
    """Digits inside a tax or order number are not a regulator's hotline."""
    return without_denials(_IDENTIFIER.sub("#", plain))


def _key(name: str) -> int:
    return zlib.crc32(name.encode())
