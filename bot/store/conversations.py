"""A conversation's row."""

import contextlib
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, func, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from bot.store.prepared import Prepared
from bot.store.tables.conversations import conversations, moves
from graph.values import ConversationId, Holder, Language, Tier

# The made-up history of `--demo`, which reports keep apart.
DEMO_CHANNEL = "demo"
# The widget's channel.
WEB = "web"
WITH_PEOPLE = (Holder.QUEUED, Holder.AGENT)
# Reports read a conversation whole, so they wait this long for each row of its log before they read it again.
DIGEST_DELAY_S = 0.05
INDEX_DELAY_S = 30


class Outbound(StrEnum):
    """Which of a conversation's replies go out through a channel's adapter."""

    ALL = "all"
    # To the address that came with a message left in the widget.
    AGENTS = "agents"


@dataclass(slots=True)
class ConversationRow:
    id: ConversationId
    channel: str
    language: Language
    created_at: float
    # When the last message came; None until there is one.
    updated_at: float | None = None
    revision: int = 0
    customer_id: str | None = None
    customer_name: str | None = None
    tier: Tier = Tier.STANDARD
    context: str | None = None
    contact: str | None = None
    holder: Holder = Holder.BOT
    # Counts changes of holder, so that a turn notices even a takeover that has already ended.
    holds: int = 0
    agent_id: str | None = None
    agent_name: str | None = None
    team: str | None = None
    priority: int = 0
    reason: str | None = None
    summary: str | None = None
    # Set from the handoff until a person's first reply.
    queued_at: float | None = None
    unanswered_since: float | None = None
    # Whether this wait has had its offer to leave a message.
    offered: bool = False
    left_message: bool = False
    rating: int | None = None
    preview: str = ""
    # The log's last position and seq, and the seq of the customer's last message.
    position: int = 0
    seq: int = 0
    customer_seq: int | None = None
    # How far the customer has read, on any device.
    read_seq: int = 0
    # The graph has work while `last_input` is past `handled_through`, and only then is there a lease.
    last_input: int = 0
    handled_through: int = 0
    lease_owner: str | None = None
    lease_until: float | None = None
    dialogue: str | None = None
    has_tickets: bool = False
    # The message rate is counted here, so that it holds across workers and a resend costs nothing.
    minute: int = 0
    minute_messages: int = 0
    # Set from a change until reports have taken it in: the time from which they may.
    digest_at: float | None = None
    # The channel's own name for it.
    thread: str | None = None
    # An `Outbound`. None where the customer's side fetches the replies.
    outbound: str | None = None
    # The row of `customers` that it is filed under, from the first message on.
    identity_id: str | None = None
    # Copied from the customer's record, so that neither a queue nor a turn has to read it.
    record_name: str | None = None
    blocked: bool = False
    # Set while the search's index lags behind it: when that is to catch up.
    index_at: float | None = None
    # Set while its log and traces are in the archive.
    archived_at: float | None = None

    def __post_init__(self) -> None:
        self.holder = Holder(self.holder)

    @property
    def name_for_staff(self) -> str | None:
        return self.record_name or self.customer_name

    @property
    def on_the_desk(self) -> bool:
        return self.holder in WITH_PEOPLE or self.left_message

    @property
    def awaits_agent(self) -> bool:
        return self.on_the_desk and self.holder is not Holder.AGENT


COLUMNS = tuple(field.name for field in fields(ConversationRow))
EVERY: Select[*tuple[Any, ...]] = select(*(conversations.c[name] for name in COLUMNS))
_THIS = conversations.c.id == bindparam("key")
_ONE = Prepared(EVERY.where(_THIS))
_LOCKED = Prepared(EVERY.where(_THIS).with_for_update())
_INSERT = insert(conversations)
_INSERT_MOVE = insert(moves)


def find(conn: Connection, conversation_id: str, *, lock: bool = False) -> ConversationRow | None:
    rows = (_LOCKED if lock else _ONE).run(conn, {"key": conversation_id})
    return ConversationRow(*rows[0]) if rows else None


def where(conn: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[ConversationRow]:
    """Newest first."""
    query = EVERY.where(*conditions).order_by(conversations.c.updated_at.desc().nulls_last()).limit(limit)
    return [ConversationRow(*row) for row in conn.execute(query)]


def on_the_desk(conn: Connection) -> list[ConversationRow]:
    c = conversations.c
    return where(conn, or_(c.holder.in_(WITH_PEOPLE), and_(c.holder == Holder.BOT, c.left_message)))


def add(conn: Connection, conversation: ConversationRow) -> None:
    conn.execute(_INSERT, asdict(conversation))


def add_if_new(conn: Connection, conversation: ConversationRow) -> None:
    if find(conn, conversation.id) is None:
        # Another worker may be adding it at this moment.
        with contextlib.suppress(IntegrityError), conn.begin_nested():
            add(conn, conversation)


def save(conn: Connection, conversation_id: ConversationId, changed: dict[str, Any]) -> None:
    _update_of(*changed).run(conn, {"key": conversation_id, **changed})


@lru_cache(maxsize=512)
def _update_of(*columns: str) -> Prepared:
    return Prepared(update(conversations).where(_THIS), columns)


def record_move(conn: Connection, conversation: ConversationRow, at: float, cause: str, staff_id: str | None) -> None:
    move = {"holder": conversation.holder, "cause": cause, "team": conversation.team, "staff_id": staff_id}
    conn.execute(_INSERT_MOVE, {"conversation_id": conversation.id, "number": conversation.holds, "at": at, **move})


def visit_start(conn: Connection, conversation_id: str) -> int:
    """The number of the move by which the customer last came back after a close, or 0."""
    came_back = moves.c.conversation_id == conversation_id, moves.c.cause == "reopened"
    return conn.scalar(select(func.max(moves.c.number)).where(*came_back)) or 0


def loads(conn: Connection) -> dict[str, int]:
    """How many conversations each agent holds."""
    c = conversations.c
    rows = conn.execute(select(c.agent_id, func.count()).where(c.holder == Holder.AGENT).group_by(c.agent_id))
    return {agent_id: count for agent_id, count in rows}  # noqa: C416


def moves_of_this_visit(conn: Connection, conversation_id: str) -> list[tuple[str, str]]:
    """The holder and the cause of each, since the customer last came back after a close."""
    since = moves.c.conversation_id == conversation_id, moves.c.number > visit_start(conn, conversation_id)
    return [(holder, cause) for holder, cause in conn.execute(select(moves.c.holder, moves.c.cause).where(*since))]
