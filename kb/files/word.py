"""A Word document's blocks, as its author sees them with every tracked change accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml

from kb.files.blocks import PLAIN_HEADING, Block, could_be_heading, find_headings, numbered_level, starts_section
from kb.files.notes import FileNote
from kb.files.reading import ParsedFiles
from kb.files.table import FileRefused, Place, clean
from kb.files.word_styles import Numbering, Styles, W, Xml, is_on, value
from kb.files.word_text import TRACKED, TextReader, unwrap

_QUOTED = 30
_MOST_COLUMNS = 64


def docx_blocks(data: bytes, place: Place, reading: ParsedFiles) -> list[Block]:
    try:
        document = docx.Document(io.BytesIO(data))
        unwrap(body := document.element.body)
        blocks = list(_Reader(document, place, reading).blocks(body))
    except Exception as error:  # The zip, the XML and the package layers each raise their own kinds.
        raise FileRefused(place, FileNote("not_docx")) from error
    return blocks if sum(block.level > 0 for block in blocks) > 1 else find_headings(blocks)


class _Reader:
    def __init__(self, document: Any, place: Place, reading: ParsedFiles) -> None:
        self._place = place
        self._reading = reading
        self._styles = Styles(document.styles.element)
        parts = {
            relation.reltype.rpartition("/")[2]: relation.target_part
            for relation in document.part.rels.values()
            if not relation.is_external
        }
        self._numbering = Numbering(parts["numbering"].element if "numbering" in parts else None, self._styles)
        notes = {
            (kind, name): text
            for kind in ("footnote", "endnote")
            if f"{kind}s" in parts
            for name, text in self._notes(parts[f"{kind}s"])
        }
        self._text = TextReader(document.part, self._styles, notes)

    def blocks(self, parent: Xml) -> Iterator[Block]:
        for element in parent:
            if element.tag == f"{W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{W}tbl":
                yield from self._table(element)
            elif element.tag == f"{W}altChunk":
                self._warn(FileNote("embedded_document"))

    def _notes(self, part: Any) -> Iterator[tuple[str, str]]:
        unwrap(root := parse_xml(part.blob))
        reader = TextReader(part, self._styles, {})
        for note in root:
            yield note.get(f"{W}id"), clean(" ".join(reader.read(each).text for each in note.iter(f"{W}p")))

    def _paragraph(self, paragraph: Xml) -> Iterator[Block]:
        read, style = self._text.read(paragraph), self._styles.name(paragraph)
        text = clean(read.text)
        # A paragraph that is hidden along with its end takes no number.
        hidden = not text and is_on(value(paragraph, "pPr/rPr/vanish"))
        label, depth = ("", 0) if hidden else self._numbering.label(paragraph)
        if near := " ".join((text or read.dropped).split())[:_QUOTED]:
            self._place = self._place._replace(near=near)
        for key in dict.fromkeys(read.warnings):
            self._warn(FileNote(key))
        if text and not style.lower().startswith("toc"):
            if label not in ("", "-"):
                text = label + " " * (label[-1] not in "、）．") + text
            if level := self._heading_level(paragraph, style, text, bold=read.bold):
                yield Block(text, level)
            elif label and not starts_section(text):
                yield Block("  " * depth + "- " * (label == "-") + text, listed=True)
            else:
                yield Block(text)
        for box in read.boxes:
            yield from self.blocks(box)

    def _heading_level(self, paragraph: Xml, style: str, text: str, *, bold: bool) -> int:
        if found := re.fullmatch(r"title|(?:heading|标题) ?(\d)", style, re.IGNORECASE):
            return int(found[1] or 0) + 1
        if not could_be_heading(text):
            return 0
        # The ninth level of the outline is body text.
        if (outline := int(self._styles.of_paragraph(paragraph, "outlineLvl") or 9)) < 9:
            return outline + 2
        return (numbered_level(text) or PLAIN_HEADING) if bold else 0

    def _table(self, table: Xml) -> Iterator[Block]:
        rows = [row for row in table.iterfind(f"{W}tr") if not value(row, "trPr/del")]
        cells = [row.findall(f"{W}tc") for row in rows]
        if [len(row) for row in cells] == [1]:
            # A frame around some paragraphs.
            yield from self.blocks(cells[0][0])
        elif shown := [(row, line) for row, line in zip(rows, self._lines(rows), strict=True) if line]:
            yield Block("\n".join(line for _, line in shown), header_lines=_header_rows([row for row, _ in shown]))
        if len(rows) < len(table.findall(f"{W}tr")):
            self._warn(FileNote(TRACKED))

    def _lines(self, rows: list[Xml]) -> Iterator[str]:
        """A cell merged across is given once. One merged down is in each row, which may be read alone."""
        above: dict[int, str] = {}
        for row in rows:
            texts = [""] * _span(row, "trPr/gridBefore", 0)
            for cell in row.iterfind(f"{W}tc"):
                text = "" if value(cell, "tcPr/cellDel") else self._cell(cell)
                if _continues(cell, "vMerge"):
                    text = above.get(len(texts), "")
                above[len(texts)] = text = "" if _continues(cell, "hMerge") else text
                texts += [text, *[""] * (_span(cell, "tcPr/gridSpan", 1) - 1)]
            while texts and not texts[-1]:
                texts.pop()
            yield " | ".join(texts)

    def _cell(self, cell: Xml) -> str:
        """On one line, with a table inside it in brackets."""
        return " ".join(
            f"({block.text.replace(' | ', ', ')})".replace("\n", "; ")
            if block.header_lines and len(block.text.split(" | ")) + block.text.count("\n") > 1
            else " ".join(block.text.split())
            for block in self.blocks(cell)
        )

    def _warn(self, warning: FileNote) -> None:
        self._reading.warn(self._place, warning)


def _header_rows(rows: list[Xml]) -> int:
    """Those marked to repeat on each page. Else the first, with a title above it and any that its cells reach into."""
    if marked := next((at for at, row in enumerate(rows) if not is_on(value(row, "trPr/tblHeader"))), 0):
        return marked
    widths = [len(row.findall(f"{W}tc")) for row in rows[:2]]
    count = 2 if widths[0] == 1 < widths[-1] else 1
    # Only a heading that spans columns has headings below it.
    while count < len(rows) and _is_subheading(rows[count], rows[count - 1]):
        count += 1
    return count


def _is_subheading(row: Xml, above: Xml) -> bool:
    spans = any(_span(cell, "tcPr/gridSpan", 1) > 1 for cell in above.iterfind(f"{W}tc"))
    return spans and any(_continues(cell, "vMerge") for cell in row.iterfind(f"{W}tc"))


def _continues(cell: Xml, merge: str) -> bool:
    return value(cell, f"tcPr/{merge}") not in (None, "restart")


def _span(element: Xml, path: str, default: int) -> int:
    return min(int(value(element, path) or default), _MOST_COLUMNS)
