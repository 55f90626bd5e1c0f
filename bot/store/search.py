"""Find a word in stored text, whatever its script, case and width.

Each character of the word becomes the set of its spellings, so nothing is folded or indexed when a message is stored.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from sqlalchemy import ColumnElement, Connection

# Alphabets, Chinese characters, and full-width forms.
_FOLDED = (range(0x2200), range(0x3400, 0xA000), range(0xFF00, 0xFF5F))


def has_word(conn: Connection, column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """A substring search, because Chinese has no spaces to cut words at."""
    if conn.dialect.name == "sqlite":
        # SQLite would call back into Python for each row of a REGEXP.
        pattern = "".join(_any_spelling(each) or (f"[{each}]" if each in "*?[" else each) for each in word)
        return column.bool_op("GLOB")(f"*{pattern}*")
    return column.regexp_match("".join(_any_spelling(each) or re.escape(each) for each in word))


def _any_spelling(character: str) -> str:
    return f"[{found}]" if (found := _spellings().get(character)) else ""


@cache
def _spellings() -> dict[str, str]:
    import opencc

    letters = [chr(code) for codes in _FOLDED for code in codes if chr(code).isalnum()]
    folded = unicodedata.normalize("NFKC", "\n".join(letters)).casefold()
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    # Taiwan writes a few characters in its own way, such as 著 for 着.
    for conversion in ("t2s", "tw2s"):
        alike = defaultdict(list)
        for letter, key in zip(letters, opencc.OpenCC(conversion).convert(folded).split("\n"), strict=True):
            alike[key].append(letter)
        for group in alike.values():
            for letter in group if len(group) > 1 else ():
                spellings[letter].update(group)
    return {letter: "".join(sorted(group)) for letter, group in spellings.items()}
