"""Regular expressions that are run only on texts which could match.

`re` tries every alternative at every position, and a message meets hundreds of patterns that are long lists of words.
So each pattern is read for its keys: characters and pairs of them, of which any match must hold one.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, reduce
from itertools import count
from operator import add, or_

# No public module gives a pattern's syntax tree. Whatever in the tree is not known here only makes a pattern run.
from re import _compiler, _parser  # type: ignore[attr-defined]
from sys import maxsize
from threading import Lock
from typing import Any, ClassVar, cast

Keys = frozenset[str]

# A longer text holds some key of most patterns.
_LONGEST_FILTERED = 200
_TEXTS_KEPT = 1024
_WIDEST_CLASS, _MOST_PAIRS = 200, 40
_DIGIT = re.compile(r"\d")


def prefiltered(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, but put off until first used. All patterns take half a second, and most commands need none."""
    return cast(re.Pattern[str], _Prefiltered(pattern, flags))


def compile_waiting() -> None:
    """So that no customer's message has to wait for it."""
    while _Prefiltered.waiting:
        _ = _Prefiltered.waiting.pop().compiled


class _KeyIndex:
    """Which patterns have each key. A pattern is one bit of a number."""

    def __init__(self) -> None:
        self._by_key: dict[str, int] = {}
        self._keyed = 0
        self._lock = Lock()
        self.candidates = lru_cache(_TEXTS_KEPT)(self._candidates)

    def add(self, bit: int, keys: Keys) -> None:
        with self._lock:
            for key in keys:
                self._by_key[key] = self._by_key.get(key, 0) | bit
            self._keyed |= bit

    def _candidates(self, text: str) -> int:
        """The patterns that could match. So could any that has no keys, or has not been added yet."""
        if len(text) > _LONGEST_FILTERED:
            return -1
        keyless, folded = ~self._keyed, _folded(text)
        return reduce(or_, filter(None, map(self._by_key.get, [*folded, *map(add, folded, folded[1:])])), keyless)


_INDEX = _KeyIndex()


class _Prefiltered:
    waiting: ClassVar[list["_Prefiltered"]] = []
    _numbers: ClassVar[Iterator[int]] = count()

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags
        self.bit = 1 << next(self._numbers)
        self.waiting.append(self)

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        tree = _parser.parse(self.pattern, self._flags)
        if keys := _required(tree):
            _INDEX.add(self.bit, keys)
        return cast(re.Pattern[str], _compiler.compile(tree, self._flags))

    def search(self, text: str, start: int = 0, end: int = maxsize) -> re.Match[str] | None:
        return self.compiled.search(text, start, end) if _INDEX.candidates(text) & self.bit else None

    def finditer(self, text: str, start: int = 0, end: int = maxsize) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text, start, end) if _INDEX.candidates(text) & self.bit else iter(())

    def sub(self, replacement: str | Callable[[re.Match[str]], str], text: str, count: int = 0) -> str:
        return self.compiled.sub(replacement, text, count) if _INDEX.candidates(text) & self.bit else text

    def __getattr__(self, name: str) -> Any:
        # Kept, so that the next use costs no more than with the pattern itself.
        setattr(self, name, found := getattr(self.compiled, name))
        return found


class PatternSet:
    """Finds which of many `prefiltered` patterns match, at the cost of the few that could."""

    def __init__(self, patterns: Mapping[str, re.Pattern[str]]) -> None:
        self._by_bit = {cast(_Prefiltered, one).bit: (name, cast(_Prefiltered, one)) for name, one in patterns.items()}
        self._bits = sum(self._by_bit)

    def matching(self, text: str) -> frozenset[str]:
        names, left = [], _INDEX.candidates(text) & self._bits
        while lowest := left & -left:
            name, pattern = self._by_bit[lowest]
            if pattern.compiled.search(text):
                names.append(name)
            left ^= lowest
        return frozenset(names)


def _folded(text: str) -> str:
    """Keys know no case, and only one digit."""
    return _DIGIT.sub("0", text.casefold())


def _required(sequence: Iterable[tuple[Any, Any]]) -> Keys | None:
    """Of the sets of keys that a sequence of nodes requires, the one that texts are least likely to meet."""
    options: list[Keys | None] = []
    before: Keys | None = None
    for kind, value in sequence:
        characters = _characters(kind.name, value)
        if before and characters and len(before) * len(characters) <= _MOST_PAIRS:
            options.append(frozenset([first + second for first in before for second in characters]))
        options.append(characters or _required_within(kind.name, value))
        before = characters
    return min(filter(None, options), key=_commonness, default=None)


def _required_within(kind: str, value: Any) -> Keys | None:
    if kind == "BRANCH":
        branches = [_required(branch) for branch in value[1]]
        return None if None in branches else frozenset().union(*filter(None, branches))
    if kind in ("SUBPATTERN", "ASSERT") or (kind in ("MAX_REPEAT", "MIN_REPEAT") and value[0] > 0):
        return _required(value[-1])
    return None


def _characters(kind: str, value: Any) -> Keys | None:
    """What a node that matches one character may match, if that is little enough to list."""
    if kind == "LITERAL":
        return _character(value)
    if kind == "CATEGORY":
        return frozenset("0") if value.name == "CATEGORY_DIGIT" else None
    if kind == "RANGE" and value[1] - value[0] < _WIDEST_CLASS:
        members = [_character(code) for code in range(value[0], value[1] + 1)]
    elif kind == "IN":
        members = [_characters(inner.name, its_value) for inner, its_value in value]
    else:
        return None
    return None if None in members else frozenset().union(*filter(None, members))


@lru_cache(maxsize=4096)
def _character(code: int) -> Keys | None:
    folded = _folded(chr(code))
    return frozenset(folded) if len(folded) == 1 else None


def _commonness(keys: Keys) -> int:
    """A pair is far rarer than a character, and a Chinese character rarer than a letter or a mark."""
    return sum([1 if len(key) == 2 else 200 if key.isascii() else 50 for key in keys])
