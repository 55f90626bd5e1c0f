"""The catalogue, its imports, and what customers did with it."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from bot.wire.base import Count, Error, Id, Payload, Text
from bot.wire.paging import Paged, PageQuery
from graph.goods import ProductEventKind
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


class ProductUpload(ProductImport):
    # The answer is then a line of JSON for each `ImportUpdate`.
    progress: bool = False


class ImportUpdate(Payload):
    """The last one has `report` or `error`."""

    progress: ImportProgress | None = None
    report: ProductImportReport | None = None
    error: Error | None = None


class CatalogueState(Payload):
    version: int
    products: int
    currency: str | None = None
    # The shop confirms each price and stock level before a customer is told it.
    live: bool


class CatalogueVersions(Paged):
    items: list[CatalogueVersion]


class CatalogueSeen(Payload):
    # If the catalogue is no longer at this version, the change is refused with `conflict`.
    version: Count | None = None


class ProductExport(Payload):
    format: Literal["xlsx", "csv", "jsonl"] = "xlsx"
    language: Language | None = None
    # A few examples to fill in, in place of the catalogue.
    template: bool = False


class ProductListQuery(PageQuery):
    q: Annotated[Text, Field(max_length=200)] = ""


class ProductList(Paged):
    items: list[Product]
    currency: str | None = None


class ProductEdits(Payload):
    """Each product takes the place of the one with its id, whole."""

    put: list[Product] = []
    remove: list[Id] = []


class CardToSend(Payload):
    """Sending one `client_id` again is harmless."""

    client_id: Id
    product_id: Id


class ProductUse(Payload):
    id: str
    name: str
    # Conversations, by `asked`, `recommended`, `sent`, `clicked`, `out_of_stock` and `missing_fact`.
    counts: dict[str, int]


class ProductGap(Payload):
    kind: ProductEventKind
    product_id: str
    name: str = ""
    # The goods or the fact that is missing, or the variant that is out of stock. Masked.
    detail: str
    conversations: int
    # Of the latest.
    last_at: float
    session_id: str


class ProductReport(Payload):
    # Conversations, by kind.
    totals: dict[str, int]
    # The hundred in most conversations.
    products: list[ProductUse]
    gaps: list[ProductGap]
