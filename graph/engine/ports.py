"""All that the graph can reach outside itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Protocol

from graph.goods import Goods
from graph.model.apps import Apps, UnaskedApps
from graph.model.port import Model
from graph.reading import Reading
from graph.shop import Shop
from graph.state.ticket import TicketOutline
from graph.tools import Tools
from graph.values import Language
from kb.embedding import Embedder
from kb.match import Match
from kb.where import Location


class Comprehension(Protocol):
    def at(self, location: Location) -> "Comprehension":
        """One that finds only the entries which hold there."""

    async def read(self, text: str) -> Reading: ...

    async def match(self, text: str) -> Match: ...

    async def skim(self, text: str) -> tuple[Reading, Match]:
        """By wording alone, unless more is known of the text already. It costs no embedding."""


class Records(Protocol):
    async def tickets_of(self, customer_id: str, detail: str = "") -> Sequence[TicketOutline]:
        """The latest from all of this customer's conversations, newest first. With `detail`, of those that have it."""


@dataclass(frozen=True, slots=True)
class Policy:
    staff_language: Language = "zh"
    time_zone: tzinfo = UTC
    review_timeout_s: float = 24 * 3600
    follow_up_close_s: float = 24 * 3600
    forget_after_s: float = 12 * 3600
    forget_mail_after_s: float = 7 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Ports:
    comprehension: Comprehension
    tools: Tools
    records: Records
    policy: Policy = Policy()
    model: Model | None = None
    shop: Shop | None = None
    embedder: Embedder | None = None
    goods: Goods | None = None
    apps: Apps = field(default_factory=UnaskedApps)
