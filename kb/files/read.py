"""Read FAQ files and policy documents, or refuse them with the place and the cause.

Each format's library is imported only for a file that needs it, so that a server starts without them.
"""

import io
import re
import zipfile
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from charset_normalizer import from_bytes

from kb.entry import Entry
from kb.files.blocks import text_blocks
from kb.files.delimited import best_separator, read_delimited
from kb.files.passages import read_passages
from kb.files.reading import ParsedFiles
from kb.files.records import read_records
from kb.files.rows import read_tables
from kb.files.table import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, FileRefused, Place, Table

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".et", ".ods")
_DELIMITED = (".csv", ".tsv", ".tab")
_RECORDS = (".json", ".jsonl", ".ndjson")
_DOCUMENTS = (".md", ".markdown", ".txt", ".docx", ".pdf")
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# What Chinese and Western editions of Windows, Excel and WPS write.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp950", "cp1252"]


def read_files(paths: Iterable[Path], *, skip_bad_rows: bool = False) -> ParsedFiles:
    reading = ParsedFiles(skip_bad_rows)
    for path in paths:
        read_file(path.name.encode(errors="replace").decode(), _load(path), reading)
    reading.finish()
    return reading


def read_file(name: str, data: bytes, reading: ParsedFiles) -> None:
    """Add one file to a reading. Call its `finish` after the last."""
    place, suffix = Place(name), Path(name).suffix.lower()
    _check_size(data, place)
    found = ParsedFiles(
        reading.skip_bad_rows, skipped=reading.skipped, notes=reading.notes, documents=reading.documents
    )
    if suffix not in (*_WORKBOOKS, *_DELIMITED, *_RECORDS, *_DOCUMENTS, ""):
        raise FileRefused(place, "this kind of file is not read; use XLSX, XLS, CSV, TSV, JSON, MD, TXT, DOCX or PDF")
    if suffix == ".pdf":
        from kb.files.pdf import pdf_blocks

        read_passages(pdf_blocks(data, place, found), place, found)
    elif suffix == ".docx":
        from kb.files.word import docx_blocks

        read_passages(docx_blocks(data, place, found), place, found)
    # Help desks and people both give spreadsheets the wrong ending, so their first bytes decide.
    elif data.startswith((_ZIP, _OLE)):
        _read_tables(_read_workbook(data, place, found), found)
    else:
        _read_text(_decode(data, place), suffix, place, found)
    if not found.entries:
        raise FileRefused(place, "it has no entries")
    for entry_id, entry in found.entries.items():
        reading.add(entry, found.places[entry_id])


def template_entries() -> list[Entry]:
    reading = ParsedFiles()
    read_file("template.csv", files("kb.files").joinpath("template.csv").read_bytes(), reading)
    reading.finish()
    return list(reading.entries.values())


def read_table(path: Path) -> Table:
    """A CSV or TSV file's rows, or a workbook's first sheet, whatever they mean."""
    place, data = Place(path.name), _load(path)
    _check_size(data, place)
    if data.startswith((_ZIP, _OLE)):
        return next(iter(_read_workbook(data, place, ParsedFiles())), Table(place, []))
    return read_delimited(_decode(data, place), place)


def _load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileRefused(Place(str(path)), f"it cannot be read: {error.strerror}") from error


def _read_text(text: str, suffix: str, place: Place, reading: ParsedFiles) -> None:
    if suffix in _RECORDS or (not suffix and text.lstrip().startswith(("[", "{"))):
        _read_tables([read_records(text, place)], reading)
    elif suffix in (".md", ".markdown"):
        from kb.files.markdown import markdown_blocks

        read_passages(markdown_blocks(text, place, reading), place, reading)
    elif suffix == ".txt" and not best_separator(text)[1]:
        read_passages(text_blocks(text), place, reading)
    elif re.match(r"\s*<(!doctype|html|\?xml|table|meta)", text, re.IGNORECASE):
        raise FileRefused(place, "it is a web page, not a table; open it in Excel or WPS and save it as XLSX")
    else:
        _read_tables([read_delimited(text, place)], reading)


def _read_workbook(data: bytes, place: Place, reading: ParsedFiles) -> list[Table]:
    from kb.files.workbook import read_workbook

    return read_workbook(data, place, reading)


def _read_tables(tables: list[Table], reading: ParsedFiles) -> None:
    if any(table.rows for table in tables):
        read_tables(tables, reading)


def _check_size(data: bytes, place: Place) -> None:
    if not data:
        raise FileRefused(place, "it is empty")
    if len(data) > MAX_FILE_BYTES:
        raise FileRefused(place, f"it is larger than {MAX_FILE_BYTES >> 20} MB; split it")
    if data.startswith(_ZIP):
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise FileRefused(place, "it is damaged or cut short; save or download it again") from error
        if unpacked > MAX_UNPACKED_BYTES:
            raise FileRefused(place, f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB; split it")


def _decode(data: bytes, place: Place) -> str:
    text = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if text is None:
        raise FileRefused(place, "it is not text in a known encoding; save it as UTF-8")
    return str(text).removeprefix("\ufeff")
