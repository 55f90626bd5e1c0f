"""The catalogue, its imports, and what customers did with it."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from bot.wire.base import Count, Payload, Text
from graph.values import Language
from kb.catalogue.product import Product

Currency = Annotated[str, StringConstraints(pattern="^[A-Za-z]{3}$", to_upper=True)]


class CatalogueVersion(Payload):
    version: int
    author: str
    note: str
    # The version whose products it brought back.
    restored: int | None = None
    created_at: float
    currency: str
    products: int
    added: int
    changed: int
    removed: int


class ProductImport(Payload):
    # The file's name, whose ending says what kind it is.
    name: Annotated[Text, Field(min_length=1, max_length=255)]
    dry_run: bool = False
    # The file is the whole catalogue.
    replace: bool = False
    skip_bad_rows: bool = False
    # For prices with no sign.
    currency: Currency | None = None
    # Of the messages.
    language: Language | None = None
    # That of a dry run's report. If the catalogue has changed since, the import is refused with `conflict`.
    version: Count | None = None


class ImportProgress(Payload):
    stage: Literal["opening", "reading", "saving"]
    # Rows.
    done: int = 0
    total: int = 0


class ProductChange(Payload):
    before: Product | None = None
    after: Product | None = None


class ProductImportReport(Payload):
    version: int
    currency: str
    added: int
    changed: int
    removed: int
    unchanged: int
    skipped: int
    # What each heading was taken for, such as `price`, `attribute` or `unused`.
    columns: dict[str, str]
    # The first few of each kind.
    changes: list[ProductChange]
    warnings: list[str]
    skipped_rows: list[str]
