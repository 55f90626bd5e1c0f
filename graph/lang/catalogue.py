"""The words that customers and staff read: one file a language, which a flow may add to or override."""

import re
from collections.abc import Callable, Mapping

from graph.values import Language
from kb.notes import Note, load_catalogue

Text = str | dict[Language, str]
"""A key into the catalogue such as `ask.order`, the words themselves, or the words for each language."""

KEY = re.compile(r"[a-z_0-9]+(\.[a-z_0-9]+)+")
PLACEHOLDER = re.compile(r"\{([a-z_]\w*(?:\.[\w-]+)*)\}")
_BLANK_LINES = re.compile(r"\n{2,}")


class FlowNote(Note):
    """What is wrong with a flow. A validator may raise one in a `ValueError`."""

    catalogue = ("graph.lang", "{language}/faults.yaml")


def catalogue(language: Language) -> Mapping[str, str]:
    return load_catalogue(__package__, f"{language}/texts.yaml")


def mail_catalogue(language: Language) -> Mapping[str, str]:
    """Other words for the texts that would read as chat in a mail."""
    return load_catalogue(__package__, f"{language}/mail.yaml")


def filled(words: str, value_of: Callable[[str], str | None]) -> str:
    """In one pass, so that braces in what a customer typed stay text."""
    if "{" not in words:
        return words
    return _BLANK_LINES.sub("\n", PLACEHOLDER.sub(lambda found: value_of(found[1]) or "", words)).strip()


def is_blank(key: str, words: str) -> bool:
    """A separator may well be a space."""
    return not words.replace("\u200b", "").strip() and not key.endswith("separator")


def capitalised(name: str) -> str:
    """Titles and labels are written for the middle of a sentence. This is one that stands alone."""
    return name[:1].upper() + name[1:]
