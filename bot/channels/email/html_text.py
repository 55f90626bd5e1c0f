"""An HTML mail as text, with quotes, signatures, links and pictures marked as plain-text mail marks them."""

import re
from collections.abc import Mapping

from lxml import etree

_BLOCKS = {"address", "blockquote", "div", "hr", "li", "ol", "p", "pre", "table", "tr", "ul"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_UNSEEN = {"head", "script", "style", "title"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_QUOTE = re.compile(r"gmail_quote|yahoo_quoted|isReplyContent|ntes-mailmaster-quote")
_SIGNATURE = re.compile("signature", re.I)


def html_text(html: str) -> str:
    parser = etree.HTMLParser(target=_Lines(), encoding="utf-8")
    parser.feed(html.encode() or b" ")
    return str(parser.close())


class _Lines:
    """A target for lxml's parser. No tree is built, so no nesting is too deep."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._line: list[str] = []
        # For each open element, what holds inside it.
        self._open = [frozenset[str]()]
        self._link = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}"
        if tag in _BLOCKS or tag == "br":
            self._end_line(even_if_empty=tag == "br")
        elif tag in ("td", "th"):
            self._line.append(" ")
        elif tag == "a":
            self._link = attributes.get("href", "")
        elif tag == "img" and attributes.get("src", "").startswith("cid:"):
            self.data(f"[{attributes['src']}]")
        states = {
            "unseen": tag in _UNSEEN or _HIDDEN.search(attributes.get("style", "")),
            "quoted": tag == "blockquote" or _QUOTE.search(names),
            "preformatted": tag == "pre",
        }
        self._open.append(self._open[-1] | {state for state, holds in states.items() if holds})
        if (tag == "sign" or _SIGNATURE.search(names)) and not self._open[-1]:
            self._end_line()
            self._lines.append("--")

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_line()
        elif tag == "a" and self._link.startswith(("http://", "https://")) and self._line[-1:] != [self._link]:
            # A large attachment is only a link.
            self.data(f" <{self._link}>")
        if len(self._open) > 1:
            self._open.pop()

    def data(self, text: str) -> None:
        if "unseen" in self._open[-1]:
            return
        *whole, rest = text.split("\n") if "preformatted" in self._open[-1] else [text]
        for line in whole:
            self._line.append(line)
            self._end_line(even_if_empty=True)
        self._line.append(rest)

    def close(self) -> str:
        self._end_line()
        return "\n".join(self._lines)

    def _end_line(self, *, even_if_empty: bool = False) -> None:
        line, self._line = " ".join("".join(self._line).split()), []
        if line or even_if_empty:
            self._lines.append(f"> {line}" if "quoted" in self._open[-1] else line)
