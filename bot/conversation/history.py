"""A signed-in customer's messages in their other conversations, and what they have not read."""

from sqlalchemy import ColumnElement, Connection, and_, func, not_, select, update

from bot.conversation import views
from bot.conversation.work import Work, read_conversation
from bot.events import Event, customer_room
from bot.refusal import Refusal
from bot.store.conversations import WEB
from bot.store.log import LogEntry
from bot.store.tables.conversations import conversations, log
from bot.wire.chat import OtherHistory, OtherPage, Read, ReadMark
from graph.values import Kind, Role

_c, _said = conversations.c, log.c
_JOINED = log.join(conversations, _c.id == _said.conversation_id)
# Another channel tells its customer of replies by itself.
_UNREAD = and_(_c.channel == WEB, _said.seq > _c.read_seq)
# The desk's notices and its request for a rating are not worth a badge. The widget counts the same way.
_REPLY = and_(
    _said.role != Role.CUSTOMER,
    _said.kind != Kind.RATING,
    not_(and_(_said.role == Role.SYSTEM, _said.kind == Kind.TEXT)),
)


def other_messages(conn: Connection, conversation_id: str, customer_id: str, request: OtherHistory) -> OtherPage:
    theirs = and_(_c.customer_id == customer_id, _c.id != conversation_id, _said.seq.is_not(None))
    wanted = theirs if request.before is None else and_(theirs, _said.at < request.before)
    times = _latest_times(conn, wanted, request.limit)
    if not times:
        return OtherPage(messages=[], more=False)
    # A turn's replies share their time, so a page ends between two times and may hold a few more than its limit.
    query = select(_c.channel, _UNREAD, *_said[LogEntry._fields]).select_from(_JOINED)
    rows = conn.execute(query.where(wanted, _said.at >= times[-1]).order_by(_said.at, _said.seq))
    return OtherPage(
        messages=[views.other_message(LogEntry(*entry), channel, unread=unread) for channel, unread, *entry in rows],
        more=bool(_latest_times(conn, and_(theirs, _said.at < times[-1]), 1)),
    )


def count_unread(conn: Connection, customer_id: str) -> int:
    query = select(func.count()).select_from(_JOINED).where(_c.customer_id == customer_id, _UNREAD, _REPLY)
    return conn.execute(query).scalar_one()


def mark_read(work: Work, conversation_id: str, read: Read) -> None:
    """Written past `Work`, since neither the desk nor reports have anything to learn from it."""
    own = read_conversation(work.conn, conversation_id)
    target = read_conversation(work.conn, read.session_id) if read.session_id else own
    if target.id != own.id and (own.customer_id is None or target.customer_id != own.customer_id):
        raise Refusal("not_found", "there is no such conversation")
    seq = min(read.seq, target.seq)
    if seq > target.read_seq:
        work.conn.execute(update(conversations).where(_c.id == target.id, _c.read_seq < seq).values(read_seq=seq))
        if target.customer_id:
            work.events.append(
                Event("read", (customer_room(target.customer_id),), ReadMark(session_id=target.id, seq=seq))
            )


def _latest_times(conn: Connection, condition: ColumnElement[bool], limit: int) -> list[float]:
    query = select(_said.at).select_from(_JOINED).where(condition).order_by(_said.at.desc()).limit(limit)
    return list(conn.execute(query).scalars())
