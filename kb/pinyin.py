"""How Chinese characters sound to an input method, which is where typos come from."""

import os
import re
import unicodedata
from functools import cache

# Many speakers do not tell these apart, and input methods offer to treat them as one.
_BLURRED = re.compile(r"(?<=^[zcs])h|(?<=[ie]n)g$")


@cache
def sound(character: str) -> str:
    """The commonest reading, with no tone and blurred; the character itself if it has none."""
    reading = _readings().get(ord(character))
    return _syllable(reading.partition(",")[0]) if reading else character


def spelling(character: str) -> str:
    """As `sound`, but not blurred."""
    reading = _readings().get(ord(character))
    return _toneless(reading.partition(",")[0]) if reading else character


@cache
def syllables() -> frozenset[str]:
    """Every sound that a common character has."""
    readings = _readings()
    first = {readings[code].partition(",")[0] for code in range(0x4E00, 0x9FA6) if code in readings}
    return frozenset(found for found in map(_syllable, first) if re.search("[aeiouv]", found))


def blur(syllable: str) -> str:
    return _BLURRED.sub("", syllable)


def _syllable(reading: str) -> str:
    return blur(_toneless(reading))


def _toneless(reading: str) -> str:
    letters = unicodedata.normalize("NFD", reading).replace("u\u0308", "v")
    return letters.encode("ascii", "ignore").decode()


@cache
def _readings() -> dict[int, str]:
    # The phrase dictionary and a spare copy of the characters would cost 30 MB, and neither is used.
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")
    os.environ.setdefault("PYPINYIN_NO_DICT_COPY", "1")
    from pypinyin.pinyin_dict import pinyin_dict

    return pinyin_dict
