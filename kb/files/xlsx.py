"""The looks of an XLSX file's sheets.

openpyxl gives links and hidden rows only after it has built an object for every cell, so this streams the XML instead.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, XMLPullParser, fromstring, iterparse
from zipfile import ZipFile

from kb.files.formats import BUILT_IN
from kb.files.links import WORKED_OUT, hyperlink_formula
from kb.files.looks import MAC_DATES, PICTURE, Looks, Spot
from kb.files.notes import FileNote

# A sheet that is formatted to its last cell has millions of these.
_EMPTY_CELLS = re.compile(rb'(?:<c r="[^<>]*+(?:(?<=/)>|></c>))++')
_EMPTY_ROWS = re.compile(rb'(?:<row r="[^<>]*+(?:(?<=/)>|></row>))++')
_CHUNK_BYTES = 2**18
_YES = ("1", "true")
_MOST_COLUMNS = 16_384

# A piece of text, and whether it is struck out. None leaves that to the cell's font.
_Run = tuple[str, bool | None]


class _Style(NamedTuple):
    format: str = "General"
    struck: bool = False


class XlsxLooks:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        book, targets = self._xml("xl/workbook.xml"), self._targets("xl/workbook.xml")
        self._paths = {sheet.get("name"): targets.get(_relation(sheet), "") for sheet in book.iterfind(".//{*}sheet")}
        self._mac_dates = any(each.get("date1904") in _YES for each in book.iterfind("{*}workbookPr"))
        # Programs that write formulas and cannot work them out ask for this, and store a zero meanwhile.
        self._uncalculated = any(each.get("fullCalcOnLoad") in _YES for each in book.iterfind("{*}calcPr"))
        styles = self._xml("xl/styles.xml")
        self._styles = {str(at): style for at, style in enumerate(_cell_styles(styles))}
        self._striking_rules = {
            str(at) for at, rule in enumerate(styles.iterfind("{*}dxfs/{*}dxf")) if _is_struck(rule.find("{*}font"))
        }
        self._rich = dict(_rich_strings(self._read("xl/sharedStrings.xml")))

    def __call__(self, sheet: str) -> Looks:
        path, looks, number = self._paths[sheet], Looks(), 0
        if self._mac_dates:
            looks.date_shift = MAC_DATES
        targets = self._targets(path)
        for element in self._sheet_elements(path):
            match _name(element.tag):
                case "row":
                    number = int(element.get("r") or number + 1)
                    self._read_row(element, number, looks)
                    element.clear()
                case "col" if _is_hidden(element, "width"):
                    last = min(int(element.attrib["max"]), _MOST_COLUMNS)
                    looks.hidden_columns.update(range(int(element.attrib["min"]) - 1, last))
                case "hyperlink" if address := targets.get(_relation(element)):
                    address += f"#{part}" if (part := element.get("location")) else ""
                    looks.links.update((spot, [("", address)]) for spot in _spots(element.attrib["ref"], looks))
                case "conditionalFormatting" if any(rule.get("dxfId") in self._striking_rules for rule in element):
                    where = element.get("sqref", "A1")
                    looks.warnings.append((_spot(where), FileNote("striking_rule", where=where)))
                case "drawing":
                    for corner in self._xml(targets.get(_relation(element), "")).iterfind(".//{*}from"):
                        spot = int(corner.findtext("{*}row", "0")) + 1, int(corner.findtext("{*}col", "0"))
                        looks.warnings.append((spot, PICTURE))
        return looks

    def _sheet_elements(self, path: str) -> Iterator[Element]:
        """Each as it ends. The few empty cells and rows that span two chunks get through, and do no harm."""
        parser: XMLPullParser[Element] = XMLPullParser()
        with self._archive.open(self._names[path.lower()]) as xml:
            while chunk := xml.read(_CHUNK_BYTES):
                parser.feed(_EMPTY_ROWS.sub(b"", _EMPTY_CELLS.sub(b"", chunk)))
                yield from (event[-1] for event in parser.read_events() if isinstance(event[-1], Element))

    def _read_row(self, row: Element, number: int, looks: Looks) -> None:
        if _is_hidden(row, "ht"):
            looks.hidden_rows.add(number)
        column = -1
        for cell in row:
            column = _column(name.rstrip("0123456789")) if (name := cell.get("r")) else column + 1
            if len(cell):
                looks.height, looks.width = max(looks.height, number), max(looks.width, column + 1)
                self._read_cell(cell, (number, column), looks)

    def _read_cell(self, cell: Element, spot: Spot, looks: Looks) -> None:
        style, kind = self._styles.get(cell.get("s", "0")) or _Style(), cell.get("t")
        parts = {_name(part.tag): part for part in cell}
        value = (parts["v"].text or "") if "v" in parts else ""
        if style.format not in ("General", "@"):
            looks.formats[spot] = style.format
        if kind == "e":
            looks.texts[spot] = value
        if "f" in parts:
            self._read_formula(parts["f"].text or "", value, spot, looks)
        runs = _runs(parts["is"]) if "is" in parts else self._rich.get(value) if kind == "s" else None
        if runs:
            looks.strike(spot, ((text, style.struck if struck is None else struck) for text, struck in runs))
        elif style.struck:
            looks.unstruck[spot] = ""

    def _read_formula(self, formula: str, value: str, spot: Spot, looks: Looks) -> None:
        address, words = hyperlink_formula(formula) or ("", None)
        if address:
            looks.links[spot] = [("", address)]
        elif "HYPERLINK(" in formula.upper():
            looks.warnings.append((spot, WORKED_OUT))
        if "DISPIMG(" in formula.upper():
            looks.texts[spot] = f"={formula}"
        elif words is not None:
            looks.texts[spot] = words
        elif self._uncalculated and value in ("", "0"):
            looks.texts[spot] = ""
            looks.warnings.append((spot, FileNote("no_result")))

    def _read(self, path: str) -> bytes:
        return self._archive.read(name) if (name := self._names.get(path.lower())) else b""

    def _xml(self, path: str) -> Element:
        return fromstring(self._read(path) or b"<none/>")

    def _targets(self, path: str) -> dict[str, str]:
        """What a part refers to: paths in the archive, and addresses outside it."""
        folder, name = posixpath.split(path)
        return {
            each.attrib["Id"]: each.attrib["Target"]
            if each.get("TargetMode") == "External"
            else posixpath.normpath(posixpath.join(folder, each.attrib["Target"])).lstrip("/")
            for each in self._xml(f"{folder}/_rels/{name}.rels")
        }


def _cell_styles(styles: Element) -> Iterator[_Style]:
    codes = {str(number): code for number, code in BUILT_IN.items()}
    codes |= {each.attrib["numFmtId"]: each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    struck = {str(at) for at, font in enumerate(styles.iterfind("{*}fonts/*")) if _is_struck(font)}
    for style in styles.iterfind("{*}cellXfs/{*}xf"):
        number = style.get("numFmtId", "0")
        yield _Style(codes.get(number, f"[built-in {number}]") or "General", style.get("fontId") in struck)


def _rich_strings(xml: bytes) -> Iterator[tuple[str, list[_Run]]]:
    if b"rPr" in xml:
        strings = (element for _, element in iterparse(io.BytesIO(xml)) if _name(element.tag) == "si")
        for at, string in enumerate(strings):
            if runs := _runs(string):
                yield str(at), runs
            string.clear()


def _runs(string: Element) -> list[_Run]:
    if not any(_name(part.tag) == "r" for part in string):
        return []
    return [
        (part.findtext("{*}t") or part.text or "", None if (font := part.find("{*}rPr")) is None else _is_struck(font))
        for part in string
        if _name(part.tag) in ("r", "t")
    ]


def _is_struck(font: Element | None) -> bool:
    return font is not None and any(each.get("val", "1") in _YES for each in font.iterfind("{*}strike"))


def _is_hidden(line: Element, size: str) -> bool:
    return line.get("hidden") in _YES or line.get(size) == "0"


def _relation(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _spots(cells: str, looks: Looks) -> Iterator[Spot]:
    (top, left), (bottom, right) = _spot(cells), _spot(cells.rpartition(":")[2])
    for row in range(top, min(bottom, looks.height) + 1):
        yield from ((row, column) for column in range(left, min(right + 1, looks.width)))


def _spot(cells: str) -> Spot:
    """The first cell of a reference such as B2:C9."""
    letters, digits = re.findall(r"([A-Z]*)(\d*)", cells.replace("$", ""))[0]
    return int(digits or 1), _column(letters or "A")


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


@cache
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]
