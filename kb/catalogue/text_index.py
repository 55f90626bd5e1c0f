"""Which of many short texts hold a phrase. Chinese is matched by character, and Latin letters by whole word."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kb.text import HAN, normalise

Places = NDArray[np.int32]

# A Chinese character, a Latin word or a number. K17Pro and k-17 pro are the same three.
ATOM = re.compile(rf"[{HAN}]|[a-z]+|\d+(?:\.\d+)?|(?<=[a-z\d])\+(?![a-z\d])")
# Stands in a phrase for a mark, or for the end of the text.
BREAK = "\0"
NOWHERE: Places = np.empty(0, np.int32)

_NOT_CHINESE = re.compile(rf"[a-z]+|\d+(?:\.\d+)?|(?<=[a-z\d])\+(?![a-z\d])|[^{HAN}\ue000]")
_SEPARATOR = "\ue000"
_FIRST_WORD, _LAST_WORD = 0x40000, 0x10FFFF
_BITS = 21
_BATCH = 500


@lru_cache(maxsize=8192)
def stem(atom: str) -> str:
    if len(atom) < 4 or not atom.endswith("s") or atom.endswith(("ss", "us", "is")):
        return atom[:-2] + "y" if atom.endswith("ie") and len(atom) > 4 else atom
    if atom.endswith("ies"):
        return atom[:-3] + "y"
    return atom[:-2] if atom.endswith(("sses", "shes", "ches", "xes")) else atom[:-1]


def atoms(normalised: str) -> tuple[str, ...]:
    return tuple(map(stem, ATOM.findall(normalised)))


def key_of(text: str) -> str:
    """Equal for texts that differ only in case, script, spacing, marks or a plural."""
    return "".join(atoms(_normalise(text)))


def normalised(texts: Sequence[str]) -> list[str]:
    """Many at a time, which is several times quicker."""
    batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
    joined = (_SEPARATOR.join(text.replace(_SEPARATOR, "") for text in batch) for batch in batches)
    return [text.strip() for batch in joined for text in _normalise(batch).split(_SEPARATOR)]


# A catalogue's texts would push every message out of the cache.
_normalise = normalise.__wrapped__


class TextIndex:
    """Each Latin word and number is written as one character, and each pair of characters lists its texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        """They are normalised."""
        self._letters: dict[str, str] = {" ": "", "-": ""}
        self._texts: list[str] = []
        self._next = _FIRST_WORD
        keys = [np.empty(0, np.uint64)]
        for start in range(0, len(texts), _BATCH):
            written = _NOT_CHINESE.sub(self._letter, _SEPARATOR.join(texts[start : start + _BATCH]))
            batch = [text + BREAK for text in written.split(_SEPARATOR)]
            self._texts += batch
            codes = np.frombuffer("".join(batch).encode("utf-32-le"), np.uint32).astype(np.uint64)
            places = np.repeat(np.arange(start, start + len(batch), dtype=np.uint64), [len(text) for text in batch])
            pairs = (codes[:-1] << 2 * _BITS | codes[1:] << _BITS | places[:-1])[codes[:-1] != 0]
            pairs.sort()
            keys.append(pairs[_firsts(pairs)])
        every = np.concatenate(keys)
        del keys
        every.sort()
        self._places = (every.astype(np.uint32) & (1 << _BITS) - 1).view(np.int32)
        every >>= _BITS
        starts = np.flatnonzero(_firsts(every))
        self._pairs = array("Q", every[starts].tobytes())
        self._starts = array("q", np.append(starts, len(every)).astype(np.int64).tobytes())

    def holds(self, phrase: Iterable[str]) -> bool:
        wanted, rarest = self._candidates(phrase)
        texts = self._texts
        return len(rarest) > 0 and (len(wanted) <= 2 or any(wanted in texts[place] for place in rarest.data))

    def holding(self, phrase: Iterable[str]) -> Places:
        """The phrase is given as atoms. A place may be listed more than once."""
        wanted, rarest = self._candidates(phrase)
        if len(wanted) <= 2 or not len(rarest):
            return rarest
        texts = self._texts
        return np.array([place for place in rarest.data if wanted in texts[place]], np.int32)

    def _candidates(self, phrase: Iterable[str]) -> tuple[str, Places]:
        """The phrase as it is written here, and the texts that hold its rarest pair."""
        wanted = "".join([self._letters.get(atom, _SEPARATOR) if "!" < atom < "\x80" else atom for atom in phrase])
        if not wanted or _SEPARATOR in wanted:
            return wanted, NOWHERE
        if len(wanted) == 1:
            start, end = self._between(ord(wanted) << _BITS, ord(wanted) + 1 << _BITS)
        else:
            start, end = 0, len(self._places) + 1
            for left, right in pairwise(wanted):
                pair = ord(left) << _BITS | ord(right)
                low, high = self._between(pair, pair + 1)
                if high - low < end - start:
                    start, end = low, high
        return wanted, self._places[start:end]

    def _between(self, low: int, high: int) -> tuple[int, int]:
        return self._starts[bisect_left(self._pairs, low)], self._starts[bisect_left(self._pairs, high)]

    def _letter(self, found: re.Match[str]) -> str:
        word = found[0]
        if word == " " and found.string[found.start() - 1] > "\x80" < found.string[found.end() : found.end() + 1]:
            return BREAK
        if (letter := self._letters.get(word)) is not None:
            return letter
        if not (word.isascii() and (word[0].isalnum() or word == "+")) or self._next > _LAST_WORD:
            return BREAK
        if (root := stem(word)) not in self._letters:
            self._letters[root] = chr(self._next)
            self._next += 1
        return self._letters.setdefault(word, self._letters[root])


def _firsts(ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    firsts = np.ones(len(ordered), bool)
    firsts[1:] = ordered[1:] != ordered[:-1]
    return firsts
