"""The small pieces by which two texts are compared. Pieces survive typos, and need no dictionary."""

import re
from functools import cache, lru_cache
from operator import add

from kb.pinyin import sound
from kb.related_terms import related_terms
from kb.text import HAN

RUNS = re.compile(f"([{HAN}]+)|([^\\W_{HAN}]+)")


def grams(text: str) -> list[str]:
    """Of a normalised text: Chinese characters and their sounds, alone and in pairs; 2 to 5 letters of other words."""
    found = related_terms(text)
    for chinese, word in RUNS.findall(text):
        if word:
            found += _letter_grams(word)
            continue
        for units in (chinese, list(map(_sound_gram, chinese))):
            found += units
            found += map(add, units, units[1:])
    return found


@cache
def _sound_gram(character: str) -> str:
    return f"#{sound(character)}"


@lru_cache(maxsize=2048)
def _letter_grams(word: str) -> tuple[str, ...]:
    padded = f" {word[:40]} "
    return tuple(padded[at : at + size] for size in range(2, 6) for at in range(len(padded) - size + 1))
