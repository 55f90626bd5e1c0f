"""An app's Markdown, cut down to what the widget shows: paragraphs, lists, bold and links."""

import re
from collections.abc import Callable

from graph.model.parsing import as_text, without_thoughts

_TABLE = re.compile(r"^ *\|(.+)\| *\n *\|[-:| ]+\| *\n((?: *\|.+\| *(?:\n|$))+)", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\(([^\s()]+)\)")


def _as_list(table: re.Match[str]) -> str:
    """A table is too wide for a bubble, so each row names its columns."""
    headings = [cell.strip() for cell in table[1].split("|")]
    lines = []
    for row in table[2].splitlines():
        first, *rest = (cell.strip() for cell in row.strip().strip("|").split("|"))
        named = [f"{heading} {cell}".strip() for heading, cell in zip(headings[1:], rest, strict=False) if cell]
        lines.append(f"- {' · '.join([first, *named])}\n")
    return "".join(lines)


def _as_shown_link(link: re.Match[str]) -> str:
    label, address = link.groups()
    if not address.startswith(("http://", "https://", "mailto:", "tel:")):
        return label
    return link[0] if label else f" {address} "


# Patterns and not a parser, since CommonMark leaves **注意：**请 as it is, and takes 3*4*5 for emphasis.
_MARKS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (_TABLE, _as_list),
    (re.compile(r"<br ?/?>", re.IGNORECASE), "\n"),
    (re.compile(r"^ *(?:```.*|[-*_]{3,} *)$", re.MULTILINE), ""),
    (re.compile(r"^ *(?:> ?)+", re.MULTILINE), ""),
    (re.compile(r"^ *#{1,6} +(.+)$", re.MULTILINE), lambda heading: f"**{heading[1].replace('**', '').strip(' #')}**"),
    (re.compile(r"^ *[*+] +", re.MULTILINE), "- "),
    (re.compile(r"\*\*\*([^*\n]+)\*\*\*"), r"**\1**"),
    (re.compile(r"(?<![*\da-zA-Z])\*(?! )([^*\n]+)(?<! )\*(?![*\da-zA-Z])"), r"\1"),
    (re.compile(r"`([^`\n]+)`"), r"\1"),
    # A picture becomes a link, which nothing fetches unasked.
    (re.compile(r"!(?=\[[^\[\]\n]{0,200}\]\()"), ""),
    (re.compile(r'(\]\([^\s()]+) "[^"\n]*"\)'), r"\1)"),
    (_LINK, _as_shown_link),
    # The numbers of its sources.
    (re.compile(r" ?\[\^?\d{1,2}\](?!\()"), ""),
    (re.compile(r"\n{3,}"), "\n\n"),
]


def for_the_widget(markdown: str) -> str:
    text = as_text(without_thoughts(markdown))
    for mark, shown in _MARKS:
        text = mark.sub(shown, text)
    return text.strip()


def as_read(shown: str) -> str:
    """With no mark left inside a word, where it would hide the word from a guard."""
    return _LINK.sub(r"\1 \2 ", shown).replace("**", "")
