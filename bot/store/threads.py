"""Which conversation a channel's thread is, and the ids of what the channel has brought."""

from dataclasses import asdict, dataclass, fields

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from bot.store.tables.channels import receipts, threads
from graph.values import ConversationId

_c, _r = threads.c, receipts.c


@dataclass(slots=True)
class Thread:
    """It is changed only under its conversation's lock."""

    conversation_id: ConversationId
    channel: str
    # None once the sender is no longer this conversation's customer.
    thread: str | None
    sender: str
    # Whether it takes only messages whose sender the service vouches for.
    verified: bool
    # The adapter's, as JSON.
    context: str = "{}"
    # The allowance; None is no limit.
    sends_left: int | None = None
    sends_until: float | None = None
    granted_at: float = 0
    # Numbers the thread's receipts and parts.
    counter: int = 0
    # The log's last position that has been turned into parts.
    rendered_through: int = 0
    # The position of the reply whose choices a bare number picks from.
    question: int | None = None
    # Of the send under way.
    tries: int = 0
    retry_at: float | None = None
    welcomed_at: float | None = None

    def next_number(self) -> int:
        self.counter += 1
        return self.counter


_EVERY = select(*(_c[field.name] for field in fields(Thread)))


def _where(conn: Connection, *conditions: ColumnElement[bool]) -> list[Thread]:
    return [Thread(*row) for row in conn.execute(_EVERY.where(*conditions).order_by(_c.conversation_id))]


def find(conn: Connection, channel: str, thread: str) -> Thread | None:
    return next(iter(_where(conn, _c.channel == channel, _c.thread == thread)), None)


def of_conversation(conn: Connection, conversation_id: str) -> Thread | None:
    return next(iter(_where(conn, _c.conversation_id == conversation_id)), None)


def of_sender(conn: Connection, channel: str, sender: str) -> list[Thread]:
    return _where(conn, _c.channel == channel, _c.sender == sender, _c.thread.is_not(None))


def add(conn: Connection, thread: Thread) -> None:
    conn.execute(insert(threads), asdict(thread))


def save(conn: Connection, thread: Thread) -> None:
    conn.execute(update(threads).where(_c.conversation_id == thread.conversation_id).values(asdict(thread)))


def conversation_that_got(conn: Connection, channel: str, arrival_id: str) -> ConversationId | None:
    found: ConversationId | None = conn.scalar(
        select(_r.conversation_id).where(_r.channel == channel, _r.id == arrival_id)
    )
    return found


def add_receipt(conn: Connection, thread: Thread, arrival_id: str, at: float, waiting: str | None = None) -> None:
    about = {"channel": thread.channel, "id": arrival_id, "conversation_id": thread.conversation_id}
    conn.execute(insert(receipts), about | {"number": thread.next_number(), "at": at, "waiting": waiting})


def first_waiting(conn: Connection, conversation_id: str) -> str | None:
    query = select(_r.waiting).where(_r.conversation_id == conversation_id, _r.waiting.is_not(None))
    found: str | None = conn.scalar(query.order_by(_r.number).limit(1))
    return found


def set_waiting(conn: Connection, channel: str, arrival_id: str, waiting: str | None) -> None:
    conn.execute(update(receipts).where(_r.channel == channel, _r.id == arrival_id).values(waiting=waiting))


def last_received(conn: Connection, channel: str) -> float | None:
    found: float | None = conn.scalar(select(func.max(_r.at)).where(_r.channel == channel))
    return found
