"""Regular expressions that are run only on texts which could match.

`re` tries every alternative at every position, and a message meets hundreds of patterns that are long lists of words.
So each pattern is read for its keys: characters and pairs of them, of which any match must hold one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from operator import add

# No public module gives a pattern's syntax tree. Whatever in the tree is not known here only makes a pattern run.
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, ClassVar, cast

Keys = frozenset[str]

# A longer text holds some key of most patterns.
_LONGEST_FILTERED = 200
_WIDEST_CLASS, _MOST_PAIRS = 200, 40
_DIGIT = re.compile(r"\d")


def prefiltered(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, but put off until first used. All patterns take half a second, and most commands need none."""
    return cast(re.Pattern[str], _Prefiltered(pattern, flags))


def compile_waiting() -> None:
    """So that no customer's message has to wait for it."""
    while _Prefiltered.waiting:
        _ = _Prefiltered.waiting.pop().compiled


class _Prefiltered:
    waiting: ClassVar[list["_Prefiltered"]] = []

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags
        self.waiting.append(self)

    @cached_property
    def compiled(self) -> tuple[re.Pattern[str], Keys | None]:
        tree = _parser.parse(self.pattern, self._flags)
        return _compiler.compile(tree, self._flags), _required(tree)

    def _for(self, text: str) -> re.Pattern[str] | None:
        pattern, keys = self.compiled
        return pattern if keys is None or len(text) > _LONGEST_FILTERED or not keys.isdisjoint(_keys(text)) else None

    def search(self, text: str, *span: int) -> re.Match[str] | None:
        return pattern.search(text, *span) if (pattern := self._for(text)) else None

    def finditer(self, text: str, *span: int) -> Iterator[re.Match[str]]:
        return pattern.finditer(text, *span) if (pattern := self._for(text)) else iter(())

    def findall(self, text: str, *span: int) -> list[Any]:
        return pattern.findall(text, *span) if (pattern := self._for(text)) else []

    def sub(self, replacement: str | Callable[[re.Match[str]], str], text: str, count: int = 0) -> str:
        return pattern.sub(replacement, text, count) if (pattern := self._for(text)) else text

    def __getattr__(self, name: str) -> Any:
        # Kept, so that the next use costs no more than with the pattern itself.
        setattr(self, name, found := getattr(self.compiled[0], name))
        return found


class PatternSet:
    """Finds which of many `prefiltered` patterns match, at the cost of the few that could."""

    def __init__(self, patterns: Mapping[str, re.Pattern[str]]) -> None:
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._keyless: set[str] = set()
        by_key: dict[str, list[str]] = defaultdict(list)
        for name, pattern in patterns.items():
            self._patterns[name], keys = cast(_Prefiltered, pattern).compiled
            if keys is None:
                self._keyless.add(name)
            for key in keys or ():
                by_key[key].append(name)
        self._by_key = dict(by_key)

    def matching(self, text: str) -> frozenset[str]:
        names: Iterable[str] = self._patterns
        if len(text) <= _LONGEST_FILTERED:
            names = self._keyless.union(*filter(None, map(self._by_key.get, _keys(text))))
        return frozenset([name for name in names if self._patterns[name].search(text)])


@lru_cache(maxsize=256)
def _keys(text: str) -> Keys:
    folded = _folded(text)
    return frozenset([*folded, *map(add, folded, folded[1:])])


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
