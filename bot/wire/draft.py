"""The draft, differences, and the history of what was published."""

from typing import Annotated, Literal

from pydantic import Field

from bot.wire.base import Id, Payload, Text
from bot.wire.paging import Paged, PageQuery

# Names what an editor has seen. Its content is private.
Revision = Id
DiffAction = Literal["added", "changed", "removed"]
DraftPart = Literal["knowledge", "flow", "side_flows"]
HistorySubject = Literal["knowledge", "flow", "canned"]


class DraftSeen(Payload):
    revision: Revision


class DiffLine(Payload):
    mark: Literal["same", "added", "removed", "gap"]
    text: str


class DiffField(Payload):
    name: str
    lines: list[DiffLine]


class DiffItem(Payload):
    subject: Literal["entry", "word", "flow", "canned"]
    id: str
    title: str
    action: DiffAction
    fields: list[DiffField]


class SharedPhrasing(Payload):
    """A phrasing that another entry has too, apart from case, width and punctuation, and that entry."""

    text: str
    entry_id: str
    question: str


class DraftChange(DiffItem):
    """With `conflict`, the live item has changed since this was drafted: keep or discard it before publishing."""

    revision: str
    authors: list[str]
    updated_at: float
    conflict: bool
    shared: list[SharedPhrasing] = []


class DraftChanges(Paged):
    items: list[DraftChange]


class DraftSummary(Payload):
    """While `experiment`, which is a name, is running, the main flow cannot be published.

    `flow`: the main flow has changed. `model`: one is connected.
    """

    revision: str
    entries: int
    words: int
    flow: bool
    side_flows: int
    conflicts: int
    experiment: str | None
    model: bool


class DraftPublish(DraftSeen):
    """`revision` is the summary's, so that nobody publishes a change that they have not seen."""

    note: Annotated[Text, Field(max_length=500)] = ""
    # `flow` is the main flow.
    parts: Annotated[list[DraftPart], Field(min_length=1, max_length=3)] = ["knowledge", "flow", "side_flows"]


class DraftPublished(Payload):
    """`live` is false while a large change is still being indexed; the earlier version answers until then."""

    knowledge_version: int
    flow_version: str
    live: bool


class HistoryQuery(PageQuery):
    subject: HistorySubject = "knowledge"
    # With `flow`: the side flows' releases too.
    side_flows: bool = False


class HistoryItem(Payload):
    """A flow that came from the settings has no author."""

    subject: HistorySubject
    number: int
    author: str | None
    note: str
    at: float
    added: int = 0
    changed: int = 0
    removed: int = 0
    flow_version: str | None = None
    # A side flow's name.
    flow: str | None = None


class HistoryList(Paged):
    items: list[HistoryItem]


class DiffList(Paged):
    items: list[DiffItem]
