"""XLSX, XLS and ODS. Calamine reads the values quickly, and a reader for each format adds how they look."""

import io
import zipfile
import zlib
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kb.files import formats
from kb.files.links import UNREACHABLE, is_reachable, linked
from kb.files.looks import Looks, Spot, column_name
from kb.files.notes import FileNote
from kb.files.ods import OdsLooks
from kb.files.table import MAX_CELLS, MAX_ROWS, Cell, FileRefused, Place, Remarks, Row, Table, clean
from kb.files.xlsx import XlsxLooks

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, RuntimeError, EOFError)


def read_workbook(data: bytes, place: Place, reading: Remarks) -> list[Table]:
    tables = []
    try:
        looks_of = _open_looks(data, place, reading)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            here = place._replace(sheet=sheet.name)
            if sheet.visible != SheetVisibleEnum.Visible:
                reading.skip(here, FileNote("hidden"))
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                _check_extent(looks := looks_of(sheet.name), here)
                tables.append(_ShownSheet(looks, here, reading).read(workbook.get_sheet_by_name(sheet.name)))
    except _DAMAGE as error:
        raise FileRefused(place, FileNote("damaged", why=error)) from error
    return [table for table in tables if table.rows]


def _open_looks(data: bytes, place: Place, reading: Remarks) -> Callable[[str], Looks]:
    if not data.startswith(b"PK"):
        from kb.files.xls import xls_looks

        if sheets := xls_looks(data):
            return sheets.__getitem__
    elif "xl/workbook.xml" in (archive := zipfile.ZipFile(io.BytesIO(data))).namelist():
        return XlsxLooks(archive)
    elif "content.xml" in archive.namelist():
        sheets = OdsLooks(archive).sheets
        # Calamine reads every sheet of these as it opens the file.
        for name, looks in sheets.items():
            _check_extent(looks, place._replace(sheet=name))
        return sheets.__getitem__
    reading.warn(place, FileNote("values_only"))
    return lambda _: Looks()


def _check_extent(looks: Looks, place: Place) -> None:
    """Calamine holds a sheet as a full rectangle, so one stray value in a far corner would exhaust memory."""
    if looks.height * looks.width > MAX_CELLS:
        raise FileRefused(place, FileNote("stray_cells", column=column_name(looks.width - 1), row=looks.height))


class _ShownSheet:
    def __init__(self, looks: Looks, place: Place, reading: Remarks) -> None:
        self._looks = looks
        self._reading = reading
        self._table = Table(place, [], hidden_columns=looks.hidden_columns)

    def read(self, sheet: CalamineSheet) -> Table:
        looks, table = self._looks, self._table
        for spot, warning in looks.warnings:
            self._warn(spot, warning)
        rows = self._rows(sheet)
        merges = [((top + 1, left), bottom + 1) for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()]
        last = max(rows, default=0)
        for (top, left), bottom in (*merges, *looks.merges):
            if left < len(rows.get(top, ())):
                self._fill_down(rows, (top, left), min(bottom, last))
        for number, cells in rows.items():
            if number not in looks.hidden_rows and any(cells):
                table.rows.append(Row(number, cells))
            else:
                table.left_out.append(row := Row(number, cells))
                self._reading.skip(table.at(row), FileNote("hidden" if any(cells) else "struck_out"))
        return table

    def _rows(self, sheet: CalamineSheet) -> dict[int, list[Cell]]:
        looks = self._looks
        unusual: dict[int, list[int]] = {}
        for number, at in sorted({*looks.formats, *looks.texts, *looks.unstruck, *looks.links}):
            unusual.setdefault(number, []).append(at)
        grid, rows = sheet.to_python(skip_empty_area=False), {}
        # Calamine takes an error, or a formula with no result, for an empty cell.
        width = max(len(grid[0]) if grid else 0, looks.width)
        for number in range(1, max(len(grid), looks.height) + 1):
            values = grid[number - 1] if number <= len(grid) else []
            if number not in unusual and values.count("") == len(values):
                continue
            values += [""] * (width - len(values))
            cells: list[Cell] = [_plain(value) for value in values]
            had_text = any(cells)
            for at in unusual.get(number, ()):
                cells[at] = self._shown((number, at), values[at])
            if had_text or any(cells):
                rows[number] = cells
            if len(rows) > MAX_ROWS:
                raise FileRefused(self._table.place, FileNote("too_many_rows", most=MAX_ROWS))
        return rows

    def _shown(self, spot: Spot, value: object) -> str:
        looks, table = self._looks, self._table
        value, text = self._formatted(spot, value)
        if spot in looks.unstruck and text:
            value = text = clean(looks.unstruck[spot])
            if text:
                self._warn(spot, FileNote("struck_text"))
            else:
                table.struck.add(spot)
        answer = text
        for words, address in looks.links.get(spot, ()) if text else ():
            if is_reachable(address):
                answer = answer.replace(words or answer, linked(words or answer, address), 1).strip()
            elif not address.startswith("#"):
                self._warn(spot, UNREACHABLE)
        # "5月1日" will do as an answer, but a column of dates needs the year too.
        text = _plain(value) if isinstance(value, date) else text
        if answer != text:
            table.answers[spot] = answer
        return text

    def _formatted(self, spot: Spot, value: object) -> tuple[object, str]:
        """The value, which its format may reveal to be a date, and its text."""
        looks = self._looks
        if spot in looks.texts:
            return value, clean(looks.texts[spot])
        if value == "" or isinstance(value, bool) or not (code := looks.formats.get(spot)):
            return value, _plain(value)
        try:
            if isinstance(value, str):
                return value, clean(formats.show_text(value, code))
            if isinstance(value, int | float):
                if not formats.is_date_format(code):
                    self._table.numbers[spot] = value
                    return value, formats.show_number(value, code)
                moment = formats.EPOCH + timedelta(days=value)
                value = moment.time() if value < 1 else moment + looks.date_shift
            return value, formats.show_date(_moment(value), code).strip()
        except (ValueError, OverflowError):
            self._warn(spot, FileNote("unknown_format", code=code, value=_plain(value)))
            return value, _plain(value)

    def _fill_down(self, rows: dict[int, list[Cell]], first: Spot, bottom: int) -> None:
        (top, at), table = first, self._table
        for number in range(top + 1, bottom + 1):
            if number in rows:
                rows[number][at] = rows[top][at]
                table.merged.add((number, at))
                if first in table.answers:
                    table.answers[number, at] = table.answers[first]
                if first in table.numbers:
                    table.numbers[number, at] = table.numbers[first]
                if first in table.struck:
                    table.struck.add((number, at))

    def _warn(self, spot: Spot, warning: FileNote) -> None:
        number, at = spot
        if number not in self._looks.hidden_rows:
            self._reading.warn(
                self._table.place._replace(row=number, column=column_name(at) if number else ""), warning
            )


def _moment(value: object) -> datetime:
    if isinstance(value, timedelta):
        return formats.EPOCH + value
    if isinstance(value, time):
        return datetime.combine(formats.EPOCH, value)
    return datetime.fromisoformat(str(value))


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return formats.plain_number(value)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, time) and not value.second:
        return f"{value:%H:%M}"
    return clean(str(value))
