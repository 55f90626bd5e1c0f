"""A message as weighted features: pieces of its wording, and classes of its words."""

import math
import re
import zlib
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graph.interpret.classifier.cues import CUE_NAMES, DENIED, cues_in, has_cue, without_denials
from kb.pinyin import sound
from kb.text import HAN

_IDENTIFIER = re.compile(r"[a-z]{0,4}\d(?:[ -]?\d){5,}(?:[a-z\d]*\d[a-z]?)?")
_TOKEN = re.compile(rf"[{HAN}{DENIED}#?!]|[a-z]+(?:'[a-z]+)?|\d+")
_CHINESE = re.compile(f"[{HAN}]+")
_WORDING, _CUE = 2.0, 0.5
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
_MEMBERS = np.array([[cue in family for family in _FAMILIES.values()] for cue in CUE_NAMES])


class Features(NamedTuple):
    wording: NDArray[np.uint32]
    """The keys of its words, their pairs and triples, and their sounds."""
    cues: NDArray[np.bool_]
    """Whether each of `CUE_NAMES` occurs."""
    length: int


def wording_value(count: int) -> float:
    """Wording weighs the same in all, among however many keys. A cue keeps its weight in a text of any length."""
    return _WORDING / math.sqrt(count)


def cue_features(cues: NDArray[np.bool_], lengths: NDArray[np.intp]) -> NDArray[np.float32]:
    """A row for each text: its cues, the families that it lacks, and its length."""
    sizes = np.digitize(lengths, _LENGTHS)[:, None] == np.arange(len(_LENGTHS) + 1)
    return np.hstack([cues, ~(cues @ _MEMBERS), sizes]).astype(np.float32) * _CUE


def features(normalised: str) -> Features:
    affirmed = _affirmed(normalised)
    tokens = tokens_of(affirmed)
    edged = ["^", *tokens, "$"]
    grams = [*tokens, *map(" ".join, pairwise(edged))]
    grams += map(" ".join, zip(edged, edged[1:], edged[2:], strict=False))
    grams += [f"{token[:4]}~" for token in tokens if len(token) > 3]
    # Chinese is typed by sound, so a typo usually sounds right.
    grams += [
        f"{sound(first)}-{sound(second)}" for run in _CHINESE.findall(affirmed) for first, second in pairwise(run)
    ]
    keys = np.array(sorted({zlib.crc32(gram.encode()) for gram in grams}), np.uint32)
    return Features(keys, np.array([has_cue(name, affirmed) for name in CUE_NAMES]), len(tokens))


def names_danger(normalised: str) -> bool:
    return not _FAMILIES["danger"].isdisjoint(cues_in(_affirmed(normalised)))


def tokens_of(normalised: str) -> list[str]:
    """Chinese characters and other words. All numbers are alike, and so are all identifiers."""
    return ["0" if token.isdigit() else token for token in _TOKEN.findall(_IDENTIFIER.sub("#", normalised))]


def _affirmed(normalised: str) -> str:
    """Digits inside a tax or order number are not a regulator's hotline."""
    return without_denials(_IDENTIFIER.sub("#", normalised))
