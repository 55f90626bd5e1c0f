"""Mend a customer's typing with the FAQ's own words: pinyin left unconverted, and the wrong homophone picked."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from kb.grams import RUNS
from kb.pinyin import blur, sound, syllables
from kb.text import HAN, has_chinese

_LATIN = re.compile(r"(?<![a-z0-9-])[a-z]+(?:[ '][a-z]+)*(?![a-z0-9]|-\d)")
_CHINESE = re.compile(f"[{HAN}]+")
_LONGEST_SYLLABLE = 6
_LONGEST_PINYIN = 80


class Speller:
    def __init__(self, texts: Iterable[str]) -> None:
        self._pairs: Counter[str] = Counter()
        self._latin: set[str] = set()
        characters: Counter[str] = Counter()
        for text in texts:
            for chinese, word in RUNS.findall(text):
                self._latin.add(word)
                characters.update(chinese)
                self._pairs.update(chinese[at : at + 2] for at in range(len(chinese) - 1))
        # The commonest spelling of each sound, and of each two sounds, comes last and wins.
        self._character = {sound(c): c for c, _ in reversed(characters.most_common())}
        self._pair = {(sound(p[0]), sound(p[1])): p for p, _ in reversed(self._pairs.most_common())}
        self._words = dictionary_words() if self._pairs else frozenset()

    def mend(self, text: str) -> str:
        """`text` is normalised."""
        if not self._pairs:
            return text
        text = _LATIN.sub(self._from_pinyin, text)
        return _CHINESE.sub(lambda run: self._without_homophones(run[0]), text)

    def _from_pinyin(self, found: re.Match[str]) -> str:
        """English words can look like pinyin too, so most of the syllables must pair up as they do in the FAQ."""
        words = re.split("[ ']", found[0])
        if len(found[0]) > _LONGEST_PINYIN or all(word in self._latin for word in words):
            return found[0]
        parts = [_split(word) for word in words]
        if not all(parts):
            return found[0]
        before, after = found.string[: found.start()].rstrip()[-1:], found.string[found.end() :].lstrip()[:1]
        sounds = [sound(before or " "), *(blur(part) for word in parts for part in word), sound(after or " ")]
        written = [before, *[""] * (len(sounds) - 2), after]
        pairs = [(at, self._pair.get((sounds[at], sounds[at + 1]), "")) for at in range(len(sounds) - 1)]
        for at, pair in sorted(pairs, key=lambda item: -self._pairs[item[1]]):
            if pair and written[at] in ("", pair[0]) and written[at + 1] in ("", pair[1]):
                written[at : at + 2] = pair
        paired = sum(map(bool, written[1:-1]))
        if paired * (3 if has_chinese(found.string) else 2) < len(sounds) - 2:
            return found[0]
        return "".join(c or self._character.get(s, "") for c, s in zip(written[1:-1], sounds[1:-1], strict=True))

    def _without_homophones(self, run: str) -> str:
        """Two characters that make no word, here or with their neighbours, and sound like a word of the FAQ's."""
        for at in range(len(run) - 1):
            typed = run[at : at + 2]
            if typed in self._pairs or typed in self._words:
                continue
            meant = self._pair.get((sound(typed[0]), sound(typed[1])))
            if not meant or meant not in self._words:
                continue
            if typed[0] in self._words and typed[1] in self._words:
                continue
            neighbours = (run[max(at - 1, 0) : at + 1], run[at + 1 : at + 3])
            bound = [len(pair) == 2 and (pair in self._pairs or pair in self._words) for pair in neighbours]
            if not any(held and old != new for held, old, new in zip(bound, typed, meant, strict=True)):
                run = run[:at] + meant + run[at + 2 :]
        return run


def _split(word: str) -> list[str]:
    """Into the fewest syllables, or into none. Of two ways, the one whose later syllable has a consonant wins."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(word) + 1):
        starts = [
            s for s in range(max(end - _LONGEST_SYLLABLE, 0), end) if s in best and blur(word[s:end]) in syllables()
        ]
        if starts:
            start = min(starts, key=lambda s: (len(best[s]), word[s] in "aeo", -s))
            best[end] = [*best[start], word[start:end]]
    return best.get(len(word), [])


@cache
def dictionary_words() -> frozenset[str]:
    """jieba's common two-character words, and the characters that most often are words alone.

    Its own loader would take ten times the time and memory.
    """
    spec = find_spec("jieba")
    assert spec and spec.origin
    listed = Path(spec.origin).with_name("dict.txt").read_bytes()
    return frozenset(
        word.decode() for word in re.findall(rb"\n([\x80-\xff]{6}(?= \d\d)|[\x80-\xff]{3}(?= \d{5}))", listed)
    )
