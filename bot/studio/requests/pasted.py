"""Lists as people type or paste them."""

import re
from collections.abc import Collection, Iterable

_BULLET = r"(?:[•●▪]\s*|[①-⑳]\s*|[(（]\d{1,2}[)）]\s*|(?:\d{1,2}|[一二三四五六七八九十])[.．、)）](?!\d)\s*)"
_NUMBERING = re.compile(rf"(?:^|(?<=[\s，,；;。？?！!])){_BULLET}")
_FIRST_BULLET = re.compile(rf"^\s*(?:{_BULLET}|[-*·](?!\d)\s*)")
_IN_QUOTES = re.compile(r"[“\"「]([^“”\"「」]+)[”\"」]")
_SEPARATOR = re.compile(r"[\t；;|｜]|\s/\s")
_COMMA = re.compile("[，、,]")
_EDGES = " \u3000\u200b\ufeff，,、；;"
# A sentence has commas too. Alone it is taken for a list from the first count of pieces, and else from the second.
_PIECES_ALONE, _PIECES = 3, 5


def examples_in(text: str, known: Collection[str] = ()) -> list[str]:
    """A line that is `known` is an example already, and stays whole."""
    lines = _distinct(text.splitlines())
    least = _PIECES_ALONE if len(lines) == 1 else _PIECES
    known = {example.strip(_EDGES): example for example in known}
    return list(
        dict.fromkeys(each for line in lines for each in ([known[line]] if line in known else _in(line, least)))
    )


def choices_in(text: str) -> list[str]:
    """Choices are short, so on a single line every separator parts them."""
    lines = _distinct(text.splitlines())
    if len(lines) == 1:
        lines = _distinct(re.split(f"{_SEPARATOR.pattern}|{_COMMA.pattern}|/", _NUMBERING.sub("\t", lines[0])))
    return _distinct(_FIRST_BULLET.sub("", line) for line in lines)


def _in(line: str, least: int) -> list[str]:
    if _FIRST_BULLET.match(line):
        numbered = _distinct(_NUMBERING.sub("\t", _FIRST_BULLET.sub("", line)).split("\t"))
        return [_unquoted(each) for each in numbered]
    if not _IN_QUOTES.sub("", line).strip(_EDGES):
        return _distinct(_IN_QUOTES.findall(line))
    pieces = _distinct(_SEPARATOR.split(line))
    if len(pieces) == 1 and len(by_commas := _distinct(_COMMA.split(line))) >= least:
        pieces = by_commas
    # A spreadsheet's first column may number its rows.
    return [_unquoted(piece) for piece in pieces if not piece.isdigit()]


def _unquoted(text: str) -> str:
    return quoted[1] if (quoted := _IN_QUOTES.fullmatch(text)) else text


def _distinct(pieces: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(piece.strip(_EDGES) for piece in pieces if any(map(str.isalnum, piece))))
