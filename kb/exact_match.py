"""Recognise a text that simply is one of the FAQ's phrasings."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kb.entry import Entry
from kb.pinyin import sound
from kb.text import normalise, squeeze
from kb.visibility import Mask

_GAP = r"[\W_]*"
_OPENING = re.compile(
    rf"^{_GAP}(?:(?:你们?好|您好|哈喽|在吗|在不在|亲亲|亲(?=\W)|客服(?=\W|你好|您好)|老板(?=\W)|请问(?:一?下)?|麻烦问一?下|"
    r"(?:我?想|我要)?(?:咨询|问)一?下|我?想问问?|我?想知道|打扰一下|不好意思|那个(?=\W)|"
    r"(?:hi there|hi|hello|hey|excuse me|sorry|please|pls|(?:can|could) you (?:please )?tell me|may i ask|"
    rf"i(?: would|'d) like to know|i want to know|quick question)(?![a-z])){_GAP})+"
)
_CLOSINGS = (
    "谢谢你",
    "谢谢您",
    "谢谢",
    "多谢",
    "麻烦了",
    "请问",
    "亲",
    *"呢呀啊哈哦哇嘞",
    "please",
    "pls",
    "thanks",
    "thankyou",
)
# Shorter texts that sound alike too often mean different things.
_SHORTEST_BY_SOUND = 5
# These pairs sound alike to an input method, and mean the opposite.
_NEVER_A_TYPO = frozenset("买卖收售")


class Phrasings:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._bare: dict[str, list[int]] = defaultdict(list)
        self._bare_of: list[list[str]] = [[] for _ in entries]
        for position, entry in enumerate(entries):
            for text in entry.phrasings:
                normalised = normalise(text)
                self._exact[squeeze(normalised) or text.strip()].append(position)
                self._bare[bare := _bare(normalised)].append(position)
                self._bare_of[position].append(bare)

    def owners(self, text: str, visible: Mask | None = None) -> list[int]:
        """The positions of the entries that claim the text, as it stands or without its politeness."""
        normalised = normalise(text)
        key, bare = squeeze(normalised) or text.strip(), _bare(normalised)
        exact, politer = self._exact.get(key, []), self._bare.get(bare, []) if bare else []
        if visible is not None:
            exact, politer = ([at for at in found if visible[at]] for found in (exact, politer))
        owners = list(dict.fromkeys(exact or politer))
        # A choice that the customer picked must lead to its answer, not to the same choices again.
        if len(owners) > 1:
            entries = [(at, self._entries[at]) for at in owners]
            shown = [(at, entry.question) for at, entry in entries]
            shown += [(at, entry.label(locale)) for at, entry in entries for locale in ("zh", "en")]
            limited = [at for at, entry in entries if entry.where]
            return [at for at, label in shown if squeeze(normalise(label)) == key][:1] or limited or owners
        return owners

    def nearly(self, text: str, position: int) -> bool:
        """Whether the text is one of that entry's phrasings but for a homophone or two."""
        bare = _bare(normalise(text))
        return len(bare) >= _SHORTEST_BY_SOUND and any(_sounds_alike(bare, other) for other in self._bare_of[position])


def _bare(normalised: str) -> str:
    key = squeeze(_OPENING.sub("", normalised))
    while key.endswith(_CLOSINGS):
        key = key.removesuffix(next(closing for closing in _CLOSINGS if key.endswith(closing)))
    return key.replace("如何", "怎么").replace("怎样", "怎么").replace("嘛", "吗")


def _sounds_alike(typed: str, phrasing: str) -> bool:
    if len(typed) != len(phrasing):
        return False
    slips = [(a, b) for a, b in zip(typed, phrasing, strict=True) if a != b]
    return len(slips) <= 2 and all(sound(a) == sound(b) and not {a, b} <= _NEVER_A_TYPO for a, b in slips)
