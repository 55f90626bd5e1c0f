"""Which of a catalogue's headings answer an everyday word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from graph.lang.lexicon import lexicon
from kb.catalogue.index import Catalogue, Mask
from kb.catalogue.text_index import atoms
from kb.pinyin import sound
from kb.spelling import dictionary_words
from kb.text import has_chinese, normalise

_SHORTEST_RESPELT, _LONGEST_RESPELT = 3, 5
_BRACKETS = "([【"
# 防水等级 and 保温效果 are about water and warmth.
_OF_ANYTHING = ("grade", "effect")


class Headings:
    def __init__(self, catalogue: Catalogue) -> None:
        self._columns = catalogue.columns.by_heading
        self.of_kind: dict[str, list[str]] = defaultdict(list)
        # By the key of a whole heading, or of a word in one.
        self.named: dict[str, list[str]] = defaultdict(list)
        self.kind_of: dict[str, str] = {}
        kinds = (key for key in catalogue.category_keys if has_chinese(key) and len(key) >= _SHORTEST_RESPELT)
        self._by_sound = {tuple(map(sound, key)): key for key in sorted(kinds)}
        words = {atoms(word): kind.name for kind in lexicon().kinds.values() for word in kind.headings}
        for heading in sorted(self._columns, key=len):
            plain = normalise(heading)
            parts = atoms(plain[: min((at for mark in _BRACKETS if (at := plain.find(mark)) > 0), default=None)])
            pieces = list(_pieces(parts))
            # 电池容量 is a battery's, and 屏幕尺寸 a screen's.
            known = [piece for piece in pieces if piece in words and (len("".join(piece)) > 1 or piece == parts[-1:])]
            known = [piece for piece in known if words[piece] not in _OF_ANYTHING] or known
            if known:
                self.kind_of[heading] = kind = words[max(reversed(known), key=lambda piece: len("".join(piece)))]
                self.of_kind[kind].append(heading)
            for key in dict.fromkeys("".join(piece) for piece in pieces if piece == parts or _is_telling(piece)):
                self.named[key].append(heading)

    def respelt(self, text: str) -> str:
        """With a kind of goods for what sounds like it: 羽绒服 for 羽容服."""
        sounds = [sound(character) for character in text] if self._by_sound and has_chinese(text) else []
        for start in range(len(sounds)):
            for end in range(start + _SHORTEST_RESPELT, min(start + _LONGEST_RESPELT, len(sounds)) + 1):
                if (meant := self._by_sound.get(tuple(sounds[start:end]))) and set(meant) & set(text[start:end]):
                    text = text[:start] + meant + text[end:]
        return text

    def answering(self, kind: str, scope: Mask) -> tuple[str, ...]:
        """The kind's own headings, or else those with its unit, or else the next best kind's."""
        row = lexicon().kinds[kind]
        if row.own_field:
            return (row.own_field,)
        unclaimed = (heading for heading in self.measuring(row.measure, scope) if heading not in self.kind_of)
        choices = (self.of_kind.get(kind, ()), unclaimed, *(self.of_kind.get(other, ()) for other in row.fallbacks))
        return next(filter(None, (self.filled(each, scope) for each in choices)), ())

    def ending(self, character: str, scope: Mask) -> tuple[str, ...]:
        """键轴, for 什么轴."""
        return self.filled((heading for heading in self._columns if heading.endswith(character)), scope)

    def filled(self, headings: Iterable[str], scope: Mask) -> tuple[str, ...]:
        return tuple(heading for heading in headings if scope[self._columns[heading].filled].any())

    def measuring(self, dimension: str, scope: Mask) -> Iterator[str]:
        for heading, column in self._columns.items() if dimension else ():
            if dimension in column.amounts and scope[column.amounts[dimension].places].any():
                yield heading

    def dimension_of(self, heading: str, scope: Mask) -> str | None:
        """What most of its amounts measure."""
        amounts = self._columns[heading].amounts
        counts = {dimension: int(scope[each.places].sum()) for dimension, each in amounts.items()}
        return max(counts, key=lambda each: (counts[each], each)) if any(counts.values()) else None


_KNOWN: WeakKeyDictionary[Catalogue, Headings] = WeakKeyDictionary()


def headings_of(catalogue: Catalogue) -> Headings:
    if catalogue not in _KNOWN:
        _KNOWN[catalogue] = Headings(catalogue)
    return _KNOWN[catalogue]


def _pieces(parts: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    parts = parts[:12]
    yield from (parts[start:end] for start in range(len(parts)) for end in range(start + 1, len(parts) + 1))


def _is_telling(piece: tuple[str, ...]) -> bool:
    word = "".join(piece)
    if word in lexicon().cues or word in lexicon().goods:
        return False
    if len(piece) == 2 and piece[0] in lexicon().cues and piece[1] in lexicon().adjectives:
        # The 最大 of 最大承重 is a superlative in a question.
        return False
    return len(word) > 2 if word.isascii() else len(word) > 2 or (len(word) == 2 and word in dictionary_words())
