"""What every tabular format is read into, and how a file is refused."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

from kb.files.notes import FileNote
from kb.notes import Note

# Only JSON has lists.
Cell: TypeAlias = str | list[str]

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 400 * 2**20
MAX_ROWS = 300_000
MAX_CELLS = 20_000_000
MAX_PAGES = 2000


class Place(NamedTuple):
    file: str
    sheet: str = ""
    row: int = 0
    unit: str = "row"
    column: str = ""
    # Some words of a document that has no rows or pages to count.
    near: str = ""

    def worded(self, language: str) -> str:
        parts = (
            self.sheet and FileNote("sheet", name=self.sheet),
            self.row and FileNote(self.unit, number=self.row),
            self.column and FileNote("column", name=self.column),
            self.near and FileNote("near", words=self.near),
        )
        words = [self.file, *(part.worded(language) for part in parts if isinstance(part, FileNote))]
        return FileNote("comma").worded(language).join(filter(None, words))

    def saying(self, cause: str | Note, language: str) -> str:
        return FileNote("at", place=self, cause=cause).worded(language)

    def __str__(self) -> str:
        return self.worded("en")


class FileRefused(Exception):
    def __init__(self, place: Place, cause: Note) -> None:
        super().__init__(f"{place}: {cause}")
        self.place, self.cause = place, cause

    def worded(self, language: str) -> str:
        return self.place.saying(self.cause, language)


class Remarks(Protocol):
    """Where a reader tells what it left out, and what it had to decide."""

    def skip(self, place: Place, why: FileNote) -> None: ...

    def warn(self, place: Place, what: FileNote) -> None: ...


class Row(NamedTuple):
    number: int
    cells: list[Cell]


@dataclass
class Table:
    place: Place
    # With no blank rows.
    rows: list[Row]
    # The (row number, column) of cells that only repeat the merged cell above them.
    merged: set[tuple[int, int]] = field(default_factory=set)
    # Cells were cut at a separator, so one that lies beyond the header is a sign of a missing pair of quotes.
    delimited: bool = False
    # By (row number, column), a cell's text as an answer where that differs: with its link, or a date as shown.
    answers: dict[tuple[int, int], str] = field(default_factory=dict)
    # The number behind a cell whose format may round it, or show 0 as a dash.
    numbers: dict[tuple[int, int], float] = field(default_factory=dict)
    # Cells that are empty because all their text is struck out.
    struck: set[tuple[int, int]] = field(default_factory=set)
    # Rows that are hidden or struck out. They are not in `rows`.
    left_out: list[Row] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)

    def at(self, row: Row) -> Place:
        return self.place._replace(row=row.number)


def text_of(cell: Cell) -> str:
    return (cell if isinstance(cell, str) else "\n".join(cell)).strip()


def clean(text: str) -> str:
    """One kind of line break, and nothing that a database cannot hold."""
    text = text.replace("_x000D_", "").replace("\r\n", "\n").replace("\r", "\n").replace("\x00", "")
    return text.replace("\ufeff", "").encode(errors="replace").decode().strip()
