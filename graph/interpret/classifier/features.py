"""A message as weighted features: pieces of its wording, and classes of its words."""

import math
import re
import zlib
from bisect import bisect
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from graph.interpret.classifier.cues import CUE_NAMES, DENIED, cues_in, without_denials
from kb.pinyin import sound
from kb.text import HAN

_IDENTIFIER = re.compile(r"[a-z]{0,4}\d(?:[ -]?\d){5,}(?:[a-z\d]*\d[a-z]?)?")
_TOKEN = re.compile(rf"[{HAN}{DENIED}#?!]|[a-z]+(?:'[a-z]+)?|\d+")
_CHINESE = re.compile(f"[{HAN}]+")
_WORDING, CUE_VALUE = 2.0, 0.5
# Shortness marks an act. Length says nothing more, though stories of danger tend to be long.
_LENGTHS = (2, 4, 8)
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
_COLUMNS = {name: column for column, name in enumerate(CUE_NAMES)}
_LACKING_COLUMNS = list(enumerate(_FAMILIES.values(), len(_COLUMNS)))
CUE_COLUMNS = len(_COLUMNS) + len(_FAMILIES) + len(_LENGTHS) + 1


class Features(NamedTuple):
    wording: set[int]
    """The keys of its words, their pairs and triples, and their sounds."""
    cues: frozenset[str]
    length: int


def wording_value(count: int) -> float:
    """Wording weighs the same in all, among however many keys. A cue keeps its weight in a text of any length."""
    return _WORDING / math.sqrt(count)


def cue_columns(cues: frozenset[str], length: int) -> list[int]:
    """Which of the `CUE_COLUMNS` a text has: its cues, the families that it lacks, and its length."""
    lacking = [column for column, family in _LACKING_COLUMNS if cues.isdisjoint(family)]
    return [
        *sorted(map(_COLUMNS.__getitem__, cues)),
        *lacking,
        CUE_COLUMNS - len(_LENGTHS) - 1 + bisect(_LENGTHS, length),
    ]


@lru_cache(maxsize=128)
def features(normalised: str) -> Features:
    affirmed = _affirmed(normalised)
    tokens = tokens_of(affirmed)
    edged = ["^", *tokens, "$"]
    grams = [*tokens, *map(" ".join, pairwise(edged))]
    grams += map(" ".join, zip(edged, edged[1:], edged[2:], strict=False))
    grams += [f"{token[:4]}~" for token in tokens if len(token) > 3]
    # Chinese is typed by sound, so a typo usually sounds right.
    for run in _CHINESE.findall(affirmed):
        grams += map("-".join, pairwise(map(sound, run)))
    return Features(set(map(zlib.crc32, map(str.encode, grams))), cues_in(affirmed), len(tokens))


def names_danger(normalised: str) -> bool:
    return not _FAMILIES["danger"].isdisjoint(cues_in(_affirmed(normalised)))


def tokens_of(normalised: str) -> list[str]:
    """Chinese characters and other words. All numbers are alike, and so are all identifiers."""
    return ["0" if token.isdigit() else token for token in _TOKEN.findall(_IDENTIFIER.sub("#", normalised))]


@lru_cache(maxsize=256)
def _affirmed(normalised: str) -> str:
    """Digits inside a tax or order number are not a regulator's hotline."""
    return without_denials(_IDENTIFIER.sub("#", normalised))
