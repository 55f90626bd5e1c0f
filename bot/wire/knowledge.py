"""Entries and words, as the draft has them."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from bot.wire.base import NO_NUL, Id, Payload, Text
from bot.wire.draft import DiffAction, DiffItem, Revision, SharedPhrasing
from bot.wire.paging import Paged, PageQuery

# The knowledge base's own checks word the tighter limits.
Wording = Annotated[str, StringConstraints(strip_whitespace=True, max_length=50_000, pattern=NO_NUL)]
Wordings = Annotated[list[Wording], Field(max_length=2000)]
Search = Annotated[Text, Field(max_length=200)]


class EntryFields(Payload):
    question: Wording
    similar: Wordings = []
    answer: Wording = ""
    answer_en: Wording = ""
    category: Annotated[Wording, Field(max_length=200)] = ""
    keywords: Wordings = []
    needs_person: bool = False
    valid_from: date | None = None
    valid_until: date | None = None
    # The topics that it borrows phrasings from. Null links it automatically, and an empty list to nothing.
    topics: Annotated[list[Id], Field(max_length=20)] | None = None
    # The channels, sites and pages that it is limited to, such as `wechat`, `shop.example.com` or `/help/*`.
    where: Wordings = []


class EntryEdit(EntryFields):
    """Refused with `conflict` when `revision` is no longer the entry's. `topics` and `where` stay if left out."""

    revision: Revision


class EntryPhrasings(Payload):
    phrasings: Annotated[Wordings, Field(min_length=1)]


class EntryClaim(Payload):
    """What an entry is about to be asked by. A new one has no `id`."""

    id: Id | None = None
    phrasings: Wordings
    where: Wordings = []


class SharedPhrasings(Payload):
    items: list[SharedPhrasing]


class EntryView(Payload):
    id: str
    revision: str
    question: str
    similar: list[str]
    answer: str
    answer_en: str
    category: str
    keywords: list[str]
    needs_person: bool
    valid_from: date | None
    valid_until: date | None
    # Those that were chosen. Left out while the entry is linked automatically.
    topics: list[str] | None
    where: list[str]
    passage: bool
    source: str
    updated_at: float | None
    stale: bool
    in_force: bool
    draft: DiffAction | None
    # Only in the answer to a save.
    shared: list[SharedPhrasing] | None = None


class EntryQuery(PageQuery):
    q: Search = ""
    category: Search = ""
    show: Literal["all", "drafted", "stale", "not_in_force"] = "all"


class EntryList(Paged):
    items: list[EntryView]
    total: int
    categories: list[str]


class EntryImport(Payload):
    """`revision` is a dry run's: with it, the import does exactly what that showed, or is refused."""

    name: Annotated[Text, Field(min_length=1, max_length=255)]
    dry_run: bool = False
    replace: bool = False
    # Also remove the similar questions that were added in the console and that the file lacks.
    drop_learnt: bool = False
    skip_bad_rows: bool = False
    # Of the warnings. By default the shop's.
    language: Literal["zh", "en"] | None = None
    revision: Revision | None = None


class EntryImportReport(Payload):
    """The lists hold only their first items."""

    revision: str
    added: int
    changed: int
    removed: int
    unchanged: int
    skipped: int
    changes: list[DiffItem]
    warnings: list[str]
    # Similar questions that were added in the console, and stay although the file lacks them.
    kept: int
    kept_phrasings: list[str]


class EntryExport(Payload):
    format: Literal["xlsx", "csv", "jsonl"] = "xlsx"
    language: Literal["zh", "en"] = "zh"
    of: Literal["draft", "live", "template"] = "draft"


class WordFields(Payload):
    text: Wording
    synonyms: Wordings = []
    product: bool = False


class WordEdit(WordFields):
    revision: Revision


class WordView(Payload):
    id: str
    revision: str
    text: str
    synonyms: list[str]
    product: bool
    draft: DiffAction | None


class WordQuery(PageQuery):
    q: Search = ""


class WordList(Paged):
    items: list[WordView]
    total: int
