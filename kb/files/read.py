"""Read FAQ files and policy documents, or refuse them with the place and the cause.

Each format's library is imported only for a file that needs it, so that a server starts without them.
"""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from kb.entry import Entry
from kb.files.blocks import text_blocks
from kb.files.delimited import best_separator, read_delimited
from kb.files.notes import FileNote
from kb.files.opening import TABLES, check_size, decode, is_records, is_workbook, load, refuse_web_page
from kb.files.passages import read_passages
from kb.files.reading import ParsedFiles
from kb.files.records import read_records
from kb.files.rows import read_tables
from kb.files.table import FileRefused, Place, Table

_DOCUMENTS = (".md", ".markdown", ".txt", ".docx", ".pdf")


def read_files(paths: Iterable[Path], *, skip_bad_rows: bool = False) -> ParsedFiles:
    reading = ParsedFiles(skip_bad_rows)
    for path in paths:
        read_file(path.name.encode(errors="replace").decode(), load(path), reading)
    reading.finish()
    return reading


def read_file(name: str, data: bytes, reading: ParsedFiles) -> None:
    """Add one file to a reading. Call its `finish` after the last."""
    place, suffix = Place(name), Path(name).suffix.lower()
    check_size(data, place)
    found = ParsedFiles(
        reading.skip_bad_rows,
        reading.language,
        skipped=reading.skipped,
        notes=reading.notes,
        documents=reading.documents,
    )
    if suffix not in (*TABLES, *_DOCUMENTS, ""):
        raise FileRefused(place, FileNote("unknown_kind"))
    if suffix == ".pdf":
        from kb.files.pdf import pdf_blocks

        read_passages(pdf_blocks(data, place, found), place, found)
    elif suffix == ".docx":
        from kb.files.word import docx_blocks

        read_passages(docx_blocks(data, place, found), place, found)
    elif is_workbook(data):
        _read_tables(_read_workbook(data, place, found), found)
    else:
        _read_text(decode(data, place), suffix, place, found)
    if not found.entries:
        raise FileRefused(place, FileNote("no_entries"))
    for entry_id, entry in found.entries.items():
        reading.add(entry, found.places[entry_id])


def template_entries() -> list[Entry]:
    reading = ParsedFiles()
    read_file("template.csv", files("kb.files").joinpath("template.csv").read_bytes(), reading)
    reading.finish()
    return list(reading.entries.values())


def read_table(path: Path) -> Table:
    """A CSV or TSV file's rows, or a workbook's first sheet, whatever they mean."""
    place, data = Place(path.name), load(path)
    check_size(data, place)
    if is_workbook(data):
        return next(iter(_read_workbook(data, place, ParsedFiles())), Table(place, []))
    return read_delimited(decode(data, place), place)


def _read_text(text: str, suffix: str, place: Place, reading: ParsedFiles) -> None:
    if is_records(text, suffix):
        _read_tables([read_records(text, place)], reading)
    elif suffix in (".md", ".markdown"):
        from kb.files.markdown import markdown_blocks

        read_passages(markdown_blocks(text, place, reading), place, reading)
    elif suffix == ".txt" and not best_separator(text)[1]:
        read_passages(text_blocks(text), place, reading)
    else:
        refuse_web_page(text, place)
        _read_tables([read_delimited(text, place)], reading)


def _read_workbook(data: bytes, place: Place, reading: ParsedFiles) -> list[Table]:
    from kb.files.workbook import read_workbook

    return read_workbook(data, place, reading)


def _read_tables(tables: list[Table], reading: ParsedFiles) -> None:
    if any(table.rows for table in tables):
        read_tables(tables, reading)
