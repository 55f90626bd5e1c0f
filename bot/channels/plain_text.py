"""Text for a channel that shows no Markdown and counts bytes."""

import re

# Patterns and not a parser: CommonMark leaves **注意：**请 as it is, renumbers lists, and takes 3*4*5 for emphasis.
_MARKS = [
    (re.compile(r"^ *(?:```.*|\|? *:?-{3,}[-:| ]*)(?:\n|$)", re.MULTILINE), ""),
    (re.compile(r"^ *\|(.+)\| *$", re.MULTILINE), r"\1"),
    (re.compile(r"^ *(?:#{1,6}|>) +", re.MULTILINE), ""),
    (re.compile(r"^( *)[-*] +", re.MULTILINE), r"\1· "),
    (re.compile(r"\*\*([^*\n]+)\*\*"), r"\1"),
    (re.compile(r"`([^`\n]+)`"), r"\1"),
]
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\((?:mailto:|tel:|(?=https?://))([^\s()]+)\)")
# The better place to cut comes first.
_BREAKS = [re.compile(pattern) for pattern in (r"\n\n", r"\n", r"[。！？；]|[.!?;] ", r"[，、 ]")]


def without_markdown(text: str) -> str:
    for mark, plain in _MARKS:
        text = mark.sub(plain, text)
    # The spaces keep an app from taking the words around an address for a part of it.
    text = _LINK.sub(lambda link: f"{link[2]} " if link[1] in ("", link[2]) else f"{link[1]} {link[2]} ", text)
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()


def cut(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def split(text: str, most_bytes: int) -> list[str]:
    """At a paragraph, a sentence or a word, unless that would leave a piece less than half full."""
    pieces = []
    while (head := cut(text, most_bytes)) != text:
        ends = ([found.end() for found in pattern.finditer(head, len(head) // 2)] for pattern in _BREAKS)
        end = next((found[-1] for found in ends if found), len(head))
        pieces.append(text[:end])
        text = text[end:]
    return [piece.strip() for piece in (*pieces, text) if piece.strip()]


def storable(text: str) -> str:
    """No database takes a lone surrogate, and PostgreSQL takes no NUL."""
    return text.encode(errors="replace").decode().replace("\0", "")
