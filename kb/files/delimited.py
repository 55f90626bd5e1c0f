"""CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kb.files.columns import find_header
from kb.files.links import hyperlink_formula, linked
from kb.files.notes import FileNote
from kb.files.table import MAX_FILE_BYTES, MAX_ROWS, FileRefused, Place, Row, Table, clean

# A spreadsheet would run a cell that starts like this, so exports put an apostrophe before it.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEPARATORS = "\t,;|，"
_SAMPLE_ROWS = 50
# A cell between tabs that is wholly in quotes, or else one that merely begins with a quotation mark.
_OPENS_QUOTE = re.compile(r'(?<![^\t\r\n]) *+(?:"(?:[^"]++|"")*+" *+(?![^\t\r\n])|("[^\t\r\n]*))')


def read_delimited(text: str, place: Place, separator: str = "") -> Table:
    separator = separator or best_separator(text)[0]
    rows: list[Row] = []
    try:
        for row in _rows(text, separator, strict=True):
            rows.append(row)
            if len(rows) > MAX_ROWS:
                raise FileRefused(place, FileNote("too_many_rows", most=MAX_ROWS))
    except csv.Error as error:
        raise FileRefused(place._replace(row=rows[-1].number + 1 if rows else 1), FileNote("open_quote")) from error
    return Table(place, rows, delimited=True)


def best_separator(text: str) -> tuple[str, bool]:
    """The separator under which the text looks most like an FAQ, and whether it clearly is one."""

    def merit(separator: str, rows: list[Row]) -> tuple[bool, int, float]:
        header = find_header(rows)
        widths = [sum(map(bool, row.cells)) for row in rows]
        # A Chinese comma separates columns only when a header says so.
        pairs = 0 if separator == "，" else (widths.count(2) + widths.count(3) / 2) / max(len(rows), 1)
        named = len(header.columns) if header and len(header.row.cells) > 1 else 0
        return bool(header and header.complete), named, pairs

    merits = {separator: merit(separator, rows) for separator, rows in first_rows(text).items()}
    best = max(merits, key=merits.__getitem__)
    complete, named, pairs = merits[best]
    return best, complete or (best == "\t" and (named > 1 or pairs > 0.7))


def first_rows(text: str) -> dict[str, list[Row]]:
    """As each separator would cut them."""
    samples: dict[str, list[Row]] = {separator: [] for separator in _SEPARATORS}
    for separator, rows in samples.items():
        with suppress(csv.Error):
            rows.extend(islice(_rows(text[:200_000], separator, strict=False), _SAMPLE_ROWS))
    return samples


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)
    if separator == "\t":
        # Most programs that write tabs quote nothing, so there a quotation mark is often just text.
        text = _OPENS_QUOTE.sub(
            lambda cell: '"' + cell[1].replace('"', '""') + '"' if cell[1] else cell[0].rstrip(), text
        )
    # Blanks after a closing quote at the end of a line are invisible, and would be an error.
    lines = (re.sub(r'(?<=") +(?=[\r\n]*$)', "", line) for line in io.StringIO(text, newline=""))
    for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 1):
        cleaned = [_unescape(clean(cell)) for cell in cells]
        if any(cell.strip(_SEPARATORS) for cell in cleaned):
            yield Row(number, [*cleaned])


def _unescape(cell: str) -> str:
    if found := re.fullmatch(r'="(\d+)"', cell):
        return found[1]
    if cell.startswith("=") and (link := hyperlink_formula(cell)):
        return linked(link[1] or "", link[0])
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
