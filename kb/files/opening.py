"""From a file to its bytes, its kind and its text, whatever it is about."""

import io
import re
import zipfile
from pathlib import Path

from charset_normalizer import from_bytes

from kb.files.notes import FileNote
from kb.files.table import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, FileRefused, Place

_RECORDS = (".json", ".jsonl", ".ndjson")
TABLES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".et", ".ods", ".csv", ".tsv", ".tab", *_RECORDS)
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# What Chinese and Western editions of Windows, Excel and WPS write.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp950", "cp1252"]


def load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileRefused(Place(str(path)), FileNote("unreadable", why=error.strerror)) from error


def check_size(data: bytes, place: Place) -> None:
    if not data:
        raise FileRefused(place, FileNote("empty"))
    if len(data) > MAX_FILE_BYTES:
        raise FileRefused(place, FileNote("too_large", most=MAX_FILE_BYTES >> 20))
    if data.startswith(_ZIP):
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise FileRefused(place, FileNote("cut_short")) from error
        if unpacked > MAX_UNPACKED_BYTES:
            raise FileRefused(place, FileNote("unpacks_too_large", most=MAX_UNPACKED_BYTES >> 20))


def is_workbook(data: bytes) -> bool:
    """Help desks and people both give spreadsheets the wrong ending, so their first bytes decide."""
    return data.startswith((_ZIP, _OLE))


def is_records(text: str, suffix: str) -> bool:
    return suffix in _RECORDS or (not suffix and text.lstrip().startswith(("[", "{")))


def decode(data: bytes, place: Place) -> str:
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    # Nothing else is valid UTF-8 by chance, though a table with one € in it can look likelier as Windows text.
    text = next((each for each in readings if each.encoding == "utf_8" and b"\0" not in data), readings.best())
    if text is None:
        raise FileRefused(place, FileNote("encoding"))
    return str(text).removeprefix("\ufeff")


def refuse_web_page(text: str, place: Place) -> None:
    if re.match(r"\s*<(!doctype|html|\?xml|table|meta)", text, re.IGNORECASE):
        raise FileRefused(place, FileNote("web_page"))
