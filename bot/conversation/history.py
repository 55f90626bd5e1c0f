"""A signed-in customer's messages in their other conversations, and what they have not read."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, select, update

from bot.conversation import views
from bot.conversation.work import Work, read_conversation
from bot.events import Event, customer_room
from bot.refusal import Refusal
from bot.store.conversations import WEB
from bot.store.log import LogEntry, archived
from bot.store.tables.conversations import conversations, log
from bot.wire.chat import OtherHistory, OtherPage, Read, ReadMark
from graph.values import Kind, Role

_c, _said = conversations.c, log.c
_JOINED = log.join(conversations, _c.id == _said.conversation_id)
# Another channel tells its customer of replies by itself.
_UNREAD = and_(_c.channel == WEB, _said.seq > _c.read_seq)


class _OtherEntry(NamedTuple):
    entry: LogEntry
    channel: str
    unread: bool


def other_messages(conn: Connection, conversation_id: str, customer_id: str, request: OtherHistory) -> OtherPage:
    theirs = and_(_c.customer_id == customer_id, _c.id != conversation_id, _said.seq.is_not(None))
    wanted = theirs if request.before is None else and_(theirs, _said.at < request.before)
    old = [
        one
        for one in _archived_messages(conn, _c.customer_id == customer_id, _c.id != conversation_id)
        if request.before is None or one.entry.at < request.before
    ]
    times = sorted([*_latest_times(conn, wanted, request.limit), *(one.entry.at for one in old)])[-request.limit :]
    if not times:
        return OtherPage(messages=[], more=False)
    # A turn's replies share their time, so a page ends between two times and may hold a few more than its limit.
    query = select(_c.channel, _UNREAD, *_said[LogEntry._fields]).select_from(_JOINED)
    rows = conn.execute(query.where(wanted, _said.at >= times[0]))
    page = [_OtherEntry(LogEntry(*entry), channel, unread) for channel, unread, *entry in rows]
    page += [one for one in old if one.entry.at >= times[0]]
    page.sort(key=lambda one: (one.entry.at, one.entry.seq))
    return OtherPage(
        messages=[views.other_message(entry, channel, unread=unread) for entry, channel, unread in page],
        more=any(one.entry.at < times[0] for one in old)
        or bool(_latest_times(conn, and_(theirs, _said.at < times[0]), 1)),
    )


def count_unread(conn: Connection, customer_id: str) -> int:
    theirs = _c.customer_id == customer_id
    kinds = conn.execute(select(_said.role, _said.kind).select_from(_JOINED).where(theirs, _UNREAD)).all()
    old = _archived_messages(conn, theirs, _c.channel == WEB, _c.seq > _c.read_seq)
    return sum(_is_reply(*each) for each in (*kinds, *((one.entry.role, one.entry.kind) for one in old if one.unread)))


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


def _is_reply(role: str | None, kind: str | None) -> bool:
    """The desk's notices and its request for a rating are not worth a badge. The widget counts the same way."""
    return role != Role.CUSTOMER and kind != Kind.RATING and (role, kind) != (Role.SYSTEM, Kind.TEXT)


def _archived_messages(conn: Connection, *conditions: ColumnElement[bool]) -> list[_OtherEntry]:
    rows = conn.execute(select(_c.id, _c.channel, _c.read_seq).where(*conditions, _c.archived_at.is_not(None)))
    return [
        _OtherEntry(entry, channel, channel == WEB and entry.seq > read_seq)
        for key, channel, read_seq in rows.all()
        for entry in archived(conn, [key])
        if entry.seq
    ]


def _latest_times(conn: Connection, condition: ColumnElement[bool], limit: int) -> list[float]:
    query = select(_said.at).select_from(_JOINED).where(condition).order_by(_said.at.desc()).limit(limit)
    return list(conn.execute(query).scalars())
