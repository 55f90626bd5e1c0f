"""Find a word in stored text, whatever its script, case and width. Both are folded to one spelling."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from sqlalchemy import ColumnElement, Connection, func

WORDS_SEARCHED = 6
# The console calls a guest by the end of their id: 访客 E257. The mark keeps that apart from other numbers.
# It is ASCII, which SQLite finds faster.
_VISITOR, _VISITOR_MARK = re.compile(r"(?:访客|\bvisitor) *(?=[0-9a-f]{4}\b)"), "\x01"
# Copied along with a number or a name.
_AROUND_A_WORD = "#№:,.;!?。、\"'“”‘’「」()[]【】<>"
_PHONE = re.compile(r"(?<!\d)\d+(?:[ -]\d+)+")


class _Spellings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = unicodedata.normalize("NFKC", chr(code)).casefold()
        if folded >= "\u3400":
            for convert in _simplifiers():
                folded = convert(folded)
        self[code] = folded if len(folded) == 1 else chr(code)
        return self[code]


# A model or a shop can send NUL, which PostgreSQL cannot store.
_SPELLINGS = _Spellings({0: " "})


@cache
def _simplifiers() -> list[Callable[[str], str]]:
    import opencc

    # Taiwan writes a few characters in its own way, such as 著 for 着.
    return [opencc.OpenCC(conversion).convert for conversion in ("t2s", "tw2s")]


def fold(text: str) -> str:
    """A character for a character, so a word is folded alike in any sentence, and keeps its place in it."""
    return text.translate(_SPELLINGS)


def searchable(texts: Iterable[str | None]) -> str:
    """What is stored for `has_word` to look in."""
    whole = fold("\n".join(dict.fromkeys(filter(None, texts))))
    return "\n".join([whole, *dict.fromkeys(re.sub(r"\D", "", phone) for phone in _PHONE.findall(whole))])


def visitor_name(key: str) -> str:
    return _VISITOR_MARK + key[-4:]


def words_of(query: str) -> list[str]:
    """The longest first, since it rules out the most."""
    typed = [word.strip(_AROUND_A_WORD) or word for word in _VISITOR.sub(f" {_VISITOR_MARK}", fold(query)).split()]
    words = [re.sub(r"\D", "", word) if re.fullmatch(r"\+?\d[\d-]*", word) else word for word in typed]
    return sorted(words[:WORDS_SEARCHED], key=len, reverse=True)


def has_word(conn: Connection, column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """A substring search, because Chinese has no spaces to cut words at."""
    if conn.dialect.name == "sqlite":
        # Its LIKE would fold the case of each row again.
        return column.bool_op("GLOB")("*" + re.sub(r"[*?\[]", r"[\g<0>]", word) + "*")
    return func.strpos(column, word) > 0


def find_word(folded: str, word: str) -> re.Match[str] | None:
    return re.search("[ -]?".join(word) if word.isdecimal() else re.escape(word), folded)
