"""Everyday shopping words that look nothing alike and mean much the same, in Chinese and English."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

from kb.text import word_list_pattern

# An idea weighs as this many pieces: about a third of the word that brought it up.
_PIECES_FOR_CHINESE, _PIECES_FOR_ENGLISH = 2, 6


def related_terms(text: str) -> list[str]:
    """Pieces that stand for the ideas in a normalised text."""
    pattern, pieces = _table()
    return [piece for found in pattern.finditer(text) for piece in pieces[found[1] or found[2]]]


@cache
def _table() -> tuple[re.Pattern[str], dict[str, list[str]]]:
    pieces: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(files("kb").joinpath("related_terms.txt").read_text(encoding="utf-8").splitlines()):
        for word in () if line.startswith("#") else line.split(", "):
            count = _PIECES_FOR_ENGLISH if word.isascii() else _PIECES_FOR_CHINESE
            pieces[word] += [f"@{number}.{copy}" for copy in range(count)]
    return word_list_pattern(pieces), pieces
