"""How a sheet looks to its author, as far as its values do not say."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeAlias

from kb.files.notes import FileNote

# The row's number from 1, and the column from 0.
Spot: TypeAlias = tuple[int, int]

PICTURE = FileNote("picture")
# How much later the calendar of old Macs starts.
MAC_DATES = timedelta(days=1462)


@dataclass
class Looks:
    # The last row with a value, and the number of columns up to the last with one.
    height: int = 0
    width: int = 0
    formats: dict[Spot, str] = field(default_factory=dict)
    # Shown in place of the value.
    texts: dict[Spot, str] = field(default_factory=dict)
    # What is left of a cell without its struck-out text.
    unstruck: dict[Spot, str] = field(default_factory=dict)
    # The words, or "" for the whole cell, and the address.
    links: dict[Spot, list[tuple[str, str]]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # The first cell and the last row of each merged range, where the reader of values does not give them.
    merges: list[tuple[Spot, int]] = field(default_factory=list)
    warnings: list[tuple[Spot, FileNote]] = field(default_factory=list)
    date_shift: timedelta = timedelta()

    def strike(self, spot: Spot, runs: Iterable[tuple[str, bool]]) -> None:
        """The runs are the pieces of a cell's text, and whether each is struck out."""
        pieces = list(runs)
        if any(struck and text.strip() for text, struck in pieces):
            self.unstruck[spot] = "".join(text for text, struck in pieces if not struck)


def column_name(at: int) -> str:
    return (column_name(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)
