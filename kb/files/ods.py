"""The looks of an ODS file's sheets. Unlike Excel's formats, it stores each cell's text as shown."""

from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from kb.files.links import WORKED_OUT, hyperlink_formula
from kb.files.looks import PICTURE, Looks, Spot
from kb.files.table import MAX_CELLS

_OASIS = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}"
_TABLE, _TEXT, _STYLE, _DRAW = map(_OASIS.format, ("table", "text", "style", "drawing"))
_ADDRESS = "{http://www.w3.org/1999/xlink}href"
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MOST_COLUMNS = 16_384


class OdsLooks:
    def __init__(self, archive: ZipFile) -> None:
        self.sheets: dict[str, Looks] = {}
        # By the style's name, where the style or its parent says.
        self._struck: dict[str | None, bool] = {}
        self._column_styles: list[str | None] = []
        for part in ("styles.xml", "content.xml"):
            if part in archive.namelist():
                with archive.open(part) as xml:
                    self._read(element for _, element in iterparse(xml))

    def _read(self, elements: Iterator[Element]) -> None:
        looks, number = Looks(), 1
        for element in elements:
            if element.tag == f"{_STYLE}style":
                self._read_style(element)
            elif element.tag == f"{_TABLE}table-column":
                first = len(self._column_styles)
                count = min(_repeats(element, "columns"), _MOST_COLUMNS)
                self._column_styles += [element.get(f"{_TABLE}default-cell-style-name")] * count
                looks.hidden_columns.update(range(first, first + count) if _is_hidden(element) else ())
            elif element.tag == f"{_TABLE}table-row":
                rows = range(number, number := number + _repeats(element, "rows"))
                self._read_row(element, rows, looks)
                element.clear()
            elif element.tag == f"{_TABLE}shapes":
                looks.warnings.append(((0, 0), PICTURE))
            elif element.tag == f"{_TABLE}table":
                self.sheets[element.get(f"{_TABLE}name", "")] = looks
                looks, number, self._column_styles = Looks(), 1, []

    def _read_style(self, style: Element) -> None:
        struck = self._struck.get(style.get(f"{_STYLE}parent-style-name"))
        for font in style.iterfind(f"{_STYLE}text-properties"):
            if line := {font.get(f"{_STYLE}text-line-through-{name}") for name in ("style", "type")} - {None}:
                struck = "none" not in line
        if struck is not None:
            self._struck[style.get(f"{_STYLE}name", "")] = struck

    def _read_row(self, row: Element, rows: range, looks: Looks) -> None:
        column = 0
        for cell in row:
            columns = range(column, column := column + _repeats(cell, "columns"))
            if not len(cell):
                continue
            looks.height, looks.width = rows[-1], max(looks.width, column)
            if looks.height * looks.width > MAX_CELLS:
                return
            looks.hidden_rows.update(rows if _is_hidden(row) else ())
            for spot in product(rows, columns):
                self._read_cell(cell, spot, looks)

    def _read_cell(self, cell: Element, spot: Spot, looks: Looks) -> None:
        row, column = spot
        style = cell.get(f"{_TABLE}style-name") or next(iter(self._column_styles[column : column + 1]), None)
        runs: list[tuple[str, bool]] = []
        for paragraph in cell.iterfind(f"{_TEXT}p"):
            runs += [*self._runs(paragraph, self._struck.get(style, False)), ("\n", False)]
            for link in paragraph.iter(f"{_TEXT}a"):
                looks.links.setdefault(spot, []).append(("".join(link.itertext()), link.get(_ADDRESS, "")))
        # A column that is too narrow shows a number as ###.
        if (text := "".join(text for text, _ in runs)).strip("#\n"):
            looks.texts[spot] = text
        looks.strike(spot, runs)
        formula = cell.get(f"{_TABLE}formula", "").removeprefix("of:")
        if found := hyperlink_formula(formula):
            looks.links[spot] = [("", found[0])]
        elif "HYPERLINK(" in formula:
            looks.warnings.append((spot, WORKED_OUT))
        if any(part.tag.startswith(_DRAW) for part in cell):
            looks.warnings.append((spot, PICTURE))
        if (spanned := int(cell.get(f"{_TABLE}number-rows-spanned", "1"))) > 1:
            looks.merges.append((spot, row + spanned - 1))

    def _runs(self, element: Element, struck: bool) -> Iterator[tuple[str, bool]]:
        struck = self._struck.get(element.get(f"{_TEXT}style-name"), struck)
        yield _BLANKS.get(element.tag, "") * min(int(element.get(f"{_TEXT}c", "1")), 100) + (element.text or ""), struck
        for part in element:
            yield from self._runs(part, struck)
            yield part.tail or "", struck


def _repeats(element: Element, kind: str) -> int:
    return int(element.get(f"{_TABLE}number-{kind}-repeated", "1"))


def _is_hidden(line: Element) -> bool:
    return line.get(f"{_TABLE}visibility", "visible") != "visible"
