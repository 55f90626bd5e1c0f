"""The looks of an XLS file's sheets."""

import io
from itertools import pairwise
from typing import Any

import xlrd

from kb.files.formats import BUILT_IN
from kb.files.looks import MAC_DATES, Looks


def xls_looks(data: bytes) -> dict[str, Looks]:
    """By the sheet's name. Empty when xlrd cannot read the file, though its values may still be readable."""
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        return {sheet.name: _read_sheet(book, sheet) for sheet in book.sheets()}
    except Exception:  # It fails on odd files with errors of every kind.
        return {}


def _read_sheet(book: Any, sheet: Any) -> Looks:
    looks = Looks()
    if book.datemode:
        looks.date_shift = MAC_DATES
    looks.hidden_rows = {at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden}
    looks.hidden_columns = {at for at, column in sheet.colinfo_map.items() if column.hidden}
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                looks.height, looks.width = row + 1, max(looks.width, column + 1)
                _read_cell(book, sheet, row, column, looks)
    return looks


def _read_cell(book: Any, sheet: Any, row: int, column: int, looks: Looks) -> None:
    cell, spot = sheet.cell(row, column), (row + 1, column)
    style = book.xf_list[cell.xf_index]
    code = BUILT_IN.get(style.format_key) or book.format_map[style.format_key].format_str or "[built-in]"
    if code not in ("General", "@"):
        looks.formats[spot] = code
    if cell.ctype == xlrd.XL_CELL_ERROR:
        looks.texts[spot] = xlrd.error_text_from_code[cell.value]
    if (link := sheet.hyperlink_map.get((row, column))) and link.type != "workbook":
        address = link.url_or_path if link.type == "url" else "file:"
        looks.links[spot] = [("", address + (f"#{link.textmark}" if link.textmark else ""))]
    # Runs start at counts of UTF-16 units.
    units = str(cell.value).encode("utf-16-le", errors="replace")
    fonts = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), ()), (len(units), 0)]
    runs = (
        (units[2 * start : 2 * end].decode("utf-16-le", errors="replace"), book.font_list[font].struck_out)
        for (start, font), (end, _) in pairwise(fonts)
    )
    looks.strike(spot, runs)
