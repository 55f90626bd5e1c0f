"""The text that Word shows for a paragraph.

python-docx's own `text` knows only plain runs, and the converters built on it drop or keep revisions without a word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from kb.files.links import UNREACHABLE, is_reachable, linked
from kb.files.word_styles import Styles, W, Xml, is_on, value

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_REMOVED, _ADDED = (f"{W}del", f"{W}moveFrom"), (f"{W}ins", f"{W}moveTo")
_WRAPPERS = [W + name for name in ("sdt", "sdtContent", "customXml", "smartTag")]
_UNSEEN = {W + name for name in ("pPr", "rPr", "rt", "rubyPr")} | set(_REMOVED)
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_NOT_READ = {
    **dict.fromkeys(("blip", "imagedata"), "unread_picture"),
    **dict.fromkeys(("chart", "relIds"), "unread_chart"),
    "oMath": "unread_equation",
    "OLEObject": "unread_file",
}
# Ticks, crosses and signs, by the font and the low byte of their code.
_SYMBOLS = {
    "Wingdings": {0xFC: "✓", 0xFB: "✗", 0xFE: "☑", 0xFD: "☒", 0xA8: "☐", 0x6F: "☐", 0xE0: "→", 0xE8: "→"},
    "Wingdings 2": {0x50: "✓", 0x4F: "✗", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
    "Symbol": {0xA3: "≤", 0xB3: "≥", 0xB9: "≠", 0xB0: "°", 0xB1: "±", 0xB4: "×", 0xAE: "→", 0x2D: "-"},
}
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
TRACKED = "tracked"


@dataclass
class Paragraph:
    text: str = ""
    # Whether all of the text was made bold by hand, as headings often are.
    bold: bool = True
    boxes: list[Xml] = field(default_factory=list)
    # The keys of `FileNote`s.
    warnings: list[str] = field(default_factory=list)
    # Text that is left out, by which a warning can name a paragraph that has no other.
    dropped: str = ""


@dataclass
class _Field:
    # Where its result starts in the paragraph's text.
    start: int
    code: str = ""
    showing: bool = False


def unwrap(root: Xml) -> None:
    """Leave paragraphs, tables, rows and cells directly inside one another, and each drawing once."""
    for choice in list(root.iter("{*}AlternateContent")):
        # The same thing for newer and for older programs.
        shown = next((one for one in choice if next(one.iter(f"{W}t"), None) is not None), next(iter(choice), None))
        choice[:] = [] if shown is None else [shown]
    for control in list(root.iter(f"{W}sdt")):
        is_prompt = is_on(value(control, "sdtPr/showingPlcHdr"))
        if is_prompt or value(control, "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
            for text in control.iter(f"{W}t"):
                text.text = ""
    etree.strip_elements(root, f"{W}sdtPr", f"{W}sdtEndPr")
    etree.strip_tags(root, *_WRAPPERS, "{*}AlternateContent", "{*}Choice", "{*}Fallback")
    for paragraph in list(root.iter(f"{W}p")):
        # Deleting a paragraph's end joins it to the next.
        if any(paragraph.find(f"{W}pPr/{W}rPr/{tag}") is not None for tag in _REMOVED):
            following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl"), None)
            if following is not None and following.tag == f"{W}p":
                following[:0] = [part for part in paragraph if part.tag != f"{W}pPr"]
                paragraph.getparent().remove(paragraph)


class TextReader:
    """Reads one part's paragraphs in order, since a field may span several."""

    def __init__(self, part: Any, styles: Styles, notes: dict[tuple[str, str], str]) -> None:
        self._part = part
        self._styles = styles
        self._notes = notes
        self._fields: list[_Field] = []
        self._style: str | None = None
        self._read = Paragraph()

    def read(self, paragraph: Xml) -> Paragraph:
        self._read, self._style = Paragraph(), value(paragraph, "pPr/pStyle")
        for open_field in self._fields:
            open_field.start = 0
        self._walk(paragraph)
        return self._read

    def _walk(self, parent: Xml) -> None:
        read = self._read
        for element in parent.iterchildren(etree.Element):
            name, start = element.tag.rpartition("}")[2], len(read.text)
            if element.tag in (*_REMOVED, *_ADDED):
                read.warnings.append(TRACKED)
            if element.tag in _UNSEEN:
                read.dropped += "".join(text.text or "" for text in element.iter(f"{W}t", f"{W}delText"))
            elif element.tag == f"{W}r":
                self._read_run(element)
            elif name == "txbxContent":
                read.boxes.append(element)
            elif name in _NOT_READ:
                read.warnings.append(_NOT_READ[name])
            else:
                self._walk(element)
                if name == "hyperlink" and (relation := self._part.rels.get(element.get(_RELATION))):
                    self._link(start, relation.target_ref, element.get(f"{W}anchor"))
                elif name == "fldSimple":
                    self._end_field(_Field(start, element.get(f"{W}instr", "")))

    def _read_run(self, run: Xml) -> None:
        read = self._read
        own = {each.tag: each.get(f"{W}val", "1") for each in run.iterfind(f"{W}rPr/*")}

        def has(name: str) -> bool:
            inherited = (self._styles.of_style(style, f"rPr/{name}") for style in (own.get(f"{W}rStyle"), self._style))
            return is_on(own.get(W + name) or next(filter(None, inherited), None))

        unseen = "hidden_text" if has("vanish") else "struck_text" if has("strike") or has("dstrike") else ""
        for text in self._texts(run, nested=not unseen):
            if any(not each.showing or each.code.split()[:1] == ["TOC"] for each in self._fields):
                continue
            if not unseen:
                read.text += text.translate(_RAISED) if own.get(f"{W}vertAlign") == "superscript" else text
                read.bold &= is_on(own.get(f"{W}b")) or not text.strip()
            elif text.strip():
                read.dropped += text
                read.warnings.append(unseen)

    def _texts(self, run: Xml, *, nested: bool) -> Iterator[str]:
        for element in run.iterchildren(etree.Element):
            name = element.tag.removeprefix(W)
            if name == "t":
                yield element.text or ""
            elif element.tag in _CHARACTERS:
                yield _CHARACTERS[element.tag]
            elif name == "sym":
                yield self._symbol(element)
            elif note := self._notes.get((name.removesuffix("Reference"), element.get(f"{W}id"))):
                yield f" ({note})"
            elif name == "instrText" and self._fields:
                self._fields[-1].code += element.text or ""
            elif name == "fldChar":
                yield from self._field_mark(element)
            elif nested and name != "rPr":
                self._walk(element)

    def _symbol(self, symbol: Xml) -> str:
        code = int(symbol.get(f"{W}char", "0"), 16)
        if not (text := _SYMBOLS.get(symbol.get(f"{W}font"), {}).get(code & 0xFF, "")):
            self._read.warnings.append("unread_symbol")
        return text

    def _field_mark(self, mark: Xml) -> Iterator[str]:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            # A form's tick box and list hold their state here, and have no result.
            if value(mark, "ffData/checkBox"):
                yield "☐☑"[is_on(value(mark, "ffData/checkBox/checked") or value(mark, "ffData/checkBox/default"))]
            chosen = int(value(mark, "ffData/ddList/result") or 0)
            yield from (each.get(f"{W}val", "") for each in mark.findall(f".//{W}listEntry")[chosen : chosen + 1])
            self._fields.append(_Field(len(self._read.text)))
        elif self._fields and kind == "separate":
            self._fields[-1].showing = True
        elif self._fields:
            self._end_field(self._fields.pop())

    def _end_field(self, ended: _Field) -> None:
        if found := re.match(r'\s*HYPERLINK\s+(?:\\[hn]\s+)*(?:"([^"]+)"|([^\s\\"]+))', ended.code, re.IGNORECASE):
            anchor = re.search(r'\\l\s+"([^"]+)"', ended.code)
            self._link(ended.start, found[1] or found[2], anchor[1] if anchor else None)

    def _link(self, start: int, address: str, anchor: str | None) -> None:
        read = self._read
        if not read.text[start:].strip() or address.startswith("#"):
            return
        if is_reachable(address):
            read.text = read.text[:start] + linked(read.text[start:], f"{address}#{anchor}" if anchor else address)
        else:
            read.warnings.append(UNREACHABLE.key)
