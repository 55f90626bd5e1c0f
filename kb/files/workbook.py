"""XLSX, XLS and ODS."""

import io
import re
import zipfile
from datetime import datetime, time
from decimal import Decimal

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kb.files.reading import Reading
from kb.files.table import MAX_CELLS, MAX_ROWS, Cell, FileRefused, Place, Row, Table, clean

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c(?: [^>]*?)? r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')


def read_workbook(data: bytes, place: Place, reading: Reading) -> list[Table]:
    tables = []
    try:
        _check_extent(data, place)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            here = place._replace(sheet=sheet.name)
            if sheet.visible != SheetVisibleEnum.Visible:
                reading.skip(here, "it is hidden")
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                tables.append(_table(workbook.get_sheet_by_name(sheet.name), here))
    except (CalamineError, zipfile.BadZipFile) as error:
        cause = f"it is damaged, cut short or locked with a password; save it again ({error})"
        raise FileRefused(place, cause) from error
    return [table for table in tables if table.rows]


def _check_extent(data: bytes, place: Place) -> None:
    """The reader holds a sheet as a full rectangle, so one stray value in a far corner would exhaust memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                last_row, last_column = 0, b"A"
                for found in _FILLED_CELL.finditer(archive.read(name)):
                    last_row = max(last_row, int(found[2]))
                    if (len(found[1]), found[1]) > (len(last_column), last_column):
                        last_column = found[1]
                width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last_column)))
                if last_row * width > MAX_CELLS:
                    corner = f"column {last_column.decode()} and row {last_row}"
                    raise FileRefused(place, f"a sheet has values as far out as {corner}; delete the stray cells")


def _table(sheet: CalamineSheet, place: Place) -> Table:
    rows: dict[int, list[Cell]] = {}
    for number, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        if values.count("") < len(values) and any(cells := [_text(value) for value in values]):
            rows[number] = [*cells]
        if len(rows) > MAX_ROWS:
            raise FileRefused(place, f"it has more than {MAX_ROWS:,} rows; split it")
    merged = set()
    last = max(rows, default=0)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if (first := rows.get(top + 1)) and left < len(first):
            for number in range(top + 2, min(bottom + 1, last) + 1):
                if number in rows:
                    rows[number][left] = first[left]
                    merged.add((number, left))
    return Table(place, [Row(number, cells) for number, cells in rows.items()], merged)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # A spreadsheet keeps fifteen digits. Past them the number is shown as rounded, and is refused where it matters.
        return f"{value:.5E}" if abs(value) >= 1e15 else format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, time) and not value.second:
        return f"{value:%H:%M}"
    return clean(str(value))
