"""The types of file that are taken, told by their content, and the names that they are kept under."""

import re
import unicodedata
import zipfile
from functools import cache
from typing import IO, NamedTuple

from pure_magic_rs import MagicDb

from graph.values import AttachmentKind

IMAGE, VIDEO, AUDIO, DOCUMENT = AttachmentKind

HEAD_BYTES = 256 * 1024
# In UTF-8 this stays under the 255 bytes that file systems allow.
STEM_CHARS = 60


class FileType(NamedTuple):
    kind: AttachmentKind
    media_type: str
    # The first is given to a name that has none of them.
    extensions: tuple[str, ...]


_OFFICE, _OPEN = "application/vnd.openxmlformats-officedocument", "application/vnd.oasis.opendocument"
JPEG = FileType(IMAGE, "image/jpeg", ("jpg", "jpeg"))
PNG = FileType(IMAGE, "image/png", ("png",))
MP3 = FileType(AUDIO, "audio/mpeg", ("mp3",))
AMR = FileType(AUDIO, "audio/amr", ("amr",))
_OLD_OFFICE = (
    FileType(DOCUMENT, "application/msword", ("doc", "wps")),
    FileType(DOCUMENT, "application/vnd.ms-excel", ("xls", "et")),
    FileType(DOCUMENT, "application/vnd.ms-powerpoint", ("ppt", "dps")),
)
# By the entry that makes a zip archive one of them. OFD is the format of Chinese electronic invoices.
_ZIPPED = {
    "word/document.xml": FileType(DOCUMENT, f"{_OFFICE}.wordprocessingml.document", ("docx",)),
    "xl/workbook.xml": FileType(DOCUMENT, f"{_OFFICE}.spreadsheetml.sheet", ("xlsx",)),
    "ppt/presentation.xml": FileType(DOCUMENT, f"{_OFFICE}.presentationml.presentation", ("pptx",)),
    "OFD.xml": FileType(DOCUMENT, "application/ofd", ("ofd",)),
}
_TYPES = (
    JPEG,
    PNG,
    FileType(IMAGE, "image/webp", ("webp",)),
    FileType(IMAGE, "image/gif", ("gif",)),
    # Most browsers cannot show it, so it is a download.
    FileType(DOCUMENT, "image/heic", ("heic", "heif")),
    FileType(VIDEO, "video/mp4", ("mp4", "m4v")),
    FileType(VIDEO, "video/quicktime", ("mov",)),
    FileType(VIDEO, "video/webm", ("webm",)),
    FileType(VIDEO, "video/3gpp", ("3gp",)),
    MP3,
    AMR,
    FileType(AUDIO, "audio/mp4", ("m4a",)),
    FileType(AUDIO, "audio/aac", ("aac",)),
    FileType(AUDIO, "audio/ogg", ("ogg", "opus")),
    FileType(AUDIO, "audio/wav", ("wav",)),
    FileType(DOCUMENT, "application/pdf", ("pdf",)),
    FileType(DOCUMENT, f"{_OPEN}.text", ("odt",)),
    FileType(DOCUMENT, f"{_OPEN}.spreadsheet", ("ods",)),
    FileType(DOCUMENT, f"{_OPEN}.presentation", ("odp",)),
    *_OLD_OFFICE,
    *_ZIPPED.values(),
)
BY_MEDIA_TYPE = {each.media_type: each for each in _TYPES}
_EXTENSIONS = {extension for each in _TYPES for extension in each.extensions}
# libmagic's own names for some.
_SAME_AS = {
    "image/apng": "image/png",
    "image/heif": "image/heic",
    "video/x-m4v": "video/mp4",
    "audio/amr-wb": "audio/amr",
    "audio/x-m4a": "audio/mp4",
    "audio/x-hx-aac-adts": "audio/aac",
    "audio/x-wav": "audio/wav",
}

_magic = cache(MagicDb)


def detect(file: IO[bytes], name: str) -> FileType | None:
    """None for a type that is not taken. Blocks."""
    file.seek(0)
    try:
        magic = _magic().best_magic_buffer(file.read(HEAD_BYTES))
    except ValueError:
        return None
    media_type = magic.mime_type.lower()
    if found := BY_MEDIA_TYPE.get(_SAME_AS.get(media_type, media_type)):
        return found
    # These two containers may say what they hold only at their end.
    if magic.message.startswith(("Zip archive", "Microsoft OOXML")):
        return _zipped(file)
    if magic.message.startswith("OLE 2 Compound Document"):
        return next((each for each in _OLD_OFFICE if name.rpartition(".")[2].lower() in each.extensions), None)
    return None


def _zipped(file: IO[bytes]) -> FileType | None:
    try:
        with zipfile.ZipFile(file) as archive:
            return next((_ZIPPED[entry] for entry in archive.namelist() if entry in _ZIPPED), None)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return None


def plain_name(name: str) -> str:
    """With no folders, and nothing that a file system refuses or that hides or reorders characters."""
    last = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    shown = "".join(each for each in " ".join(last.split()) if each.isprintable())
    return re.sub(r'[<>:"|?*]', "_", shown).strip(". ")


def name_as(name: str, file_type: FileType, default_stem: str) -> str:
    """A saved file is opened by its extension, so that has to be the content's."""
    stem, dot, extension = plain_name(name).rpartition(".")
    if not dot or extension.lower() not in _EXTENSIONS:
        stem, extension = stem + dot + extension, ""
    fitting = extension if extension.lower() in file_type.extensions else file_type.extensions[0]
    return f"{stem[:STEM_CHARS] or default_stem}.{fitting}"
