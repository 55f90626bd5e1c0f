"""A lead's words as a flow's texts and names."""

import re
from collections.abc import Collection

from bot.refusal import Refusal
from graph.engine.tables import Rules
from graph.lang.catalogue import FlowNote, Text
from graph.values import LANGUAGES, Language
from kb.pinyin import spelling
from kb.text import has_chinese, normalise

_LONGEST_NAME = 40


def reworded(flow: Rules, old: Text | None, words: str, language: Language) -> dict[str, str]:
    """A text that is written in one language serves for all. One with a translation keeps it."""
    before: dict[str, str] = {code: flow.words(old, code) for code in LANGUAGES} if old else {}
    return {**before, language: words} if len(set(before.values())) > 1 else {language: words}


def mid_sentence(words: str) -> str:
    """`Engraving request` loses its capital, and `VIP card` and `Bike Fit` keep theirs."""
    return words[0].lower() + words[1:] if words[1:].islower() else words


def new_name(words: str, taken: Collection[str]) -> str:
    spelled = "".join(f" {spelling(sign)} " if has_chinese(sign) else sign for sign in normalise(words))
    stem = "_".join(re.findall("[a-z0-9]+", spelled))[:_LONGEST_NAME].strip("_")
    stem = stem if stem[:1].isalpha() else f"own_{stem}".strip("_")
    return next(name for name in (stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 3))) if name not in taken)


def refused(key: str, **values: object) -> Refusal:
    return Refusal("bad_request_form", FlowNote(f"form.{key}", **values))
