"""What reading a sheet of goods has to tell, beside the products."""

from collections import Counter
from dataclasses import dataclass, field

from kb.files.notes import FileNote
from kb.files.products.headings import ProductColumn
from kb.files.table import FileRefused, Place
from kb.notes import Note

# A fault of a whole column would otherwise be told once for each row.
_WARNINGS_OF_A_KIND = 5


@dataclass
class ProductReading:
    language: str = "en"
    # A row that makes no sense is left out and reported, where it would have refused the import.
    skip_bad_rows: bool = False
    # What each heading was taken for.
    columns: dict[str, ProductColumn] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The ids and names in bad rows. Replacing the catalogue does not remove a product for a slip in its row.
    spared: set[str] = field(default_factory=set)
    # Those that all of the prices' signs allow. Empty while none has had a sign.
    currencies: tuple[str, ...] = ()
    # Prices stand under a heading that is not Chinese, so yuan cannot be taken for granted.
    foreign_prices: bool = False
    _told: Counter[str] = field(default_factory=Counter)

    def skip(self, place: Place, why: Note) -> None:
        self.skipped.append(self.worded(place, why))

    def warn(self, place: Place, what: FileNote) -> None:
        self._told[what.key] += 1
        if self._told[what.key] <= _WARNINGS_OF_A_KIND:
            self.warnings.append(self.worded(place, what))

    def finish(self, place: Place) -> None:
        if untold := sum(max(times - _WARNINGS_OF_A_KIND, 0) for times in self._told.values()):
            self.warnings.append(self.worded(place, FileNote("more_warnings", count=untold)))

    def reject(self, place: Place, cause: Note) -> None:
        if not self.skip_bad_rows:
            raise FileRefused(place, cause)
        self.skip(place, cause)

    def note_currency(self, possible: tuple[str, ...], place: Place) -> None:
        if possible and possible != self.currencies:
            if not (both := tuple(code for code in self.currencies or possible if code in possible)):
                raise FileRefused(place, FileNote("mixed_currencies", one=possible[0], other=self.currencies[0]))
            self.currencies = both

    def worded(self, place: Place, cause: Note) -> str:
        if isinstance(other := cause.values.get("other"), Place):
            near = other._replace(file="", sheet="" if other.sheet == place.sheet else other.sheet)
            cause = FileNote(cause.key, **cause.values | {"other": near.worded(self.language)})
        return place.saying(cause, self.language)
