"""Tags, and why a conversation was closed."""

import json
from collections import Counter

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from bot.conversation.work import Work
from bot.refusal import Refusal
from bot.store import conversations
from bot.store.conversations import ConversationRow
from bot.store.shared_state import upsert
from bot.store.tables.customers import conversation_tags, wrap_ups
from bot.wire.customers import TagChange
from bot.wire.tickets import MOST_TAGS, TagList

TAGS_OFFERED = 100
_t, _w = conversation_tags.c, wrap_ups.c


def tags_of(conn: Connection, conversation_id: str) -> list[str]:
    return list(conn.scalars(select(_t.tag).where(_t.conversation_id == conversation_id).order_by(_t.at, _t.tag)))


def tags_in_use(conn: Connection) -> TagList:
    most_used = select(_t.tag).group_by(_t.tag).order_by(func.count().desc(), _t.tag)
    return TagList(items=list(conn.scalars(most_used.limit(TAGS_OFFERED))))


def tags_in_lists(conn: Connection, lists: ColumnElement[str], *wanted: ColumnElement[bool]) -> TagList:
    """As `tags_in_use`, where each row keeps its tags as a JSON list."""
    used: Counter[str] = Counter()
    for tags, count in conn.execute(select(lists, func.count()).where(*wanted).group_by(lists)):
        used.update(dict.fromkeys(json.loads(tags), count))
    return TagList(items=[tag for tag, _ in used.most_common(TAGS_OFFERED)])


def has_tag(lists: ColumnElement[str], tag: str) -> ColumnElement[bool]:
    return lists.contains(json.dumps(tag, ensure_ascii=False), autoescape=True)


def change_tags(work: Work, conversation_id: str, change: TagChange) -> TagList:
    conversation = work.open(conversation_id)
    work.conn.execute(delete(conversation_tags).where(_t.conversation_id == conversation.id, _t.tag.in_(change.remove)))
    held = tags_of(work.conn, conversation.id)
    new = [tag for tag in dict.fromkeys(change.add) if tag not in held]
    if len(held) + len(new) > MOST_TAGS:
        raise Refusal("too_many_tags", f"a conversation has at most {MOST_TAGS} tags")
    for tag in new:
        work.conn.execute(insert(conversation_tags), {"conversation_id": conversation.id, "tag": tag, "at": work.now})
    work.touch(conversation.id)
    return TagList(items=tags_of(work.conn, conversation.id))


def wrap_up(work: Work, conversation: ConversationRow, reason: str, staff_id: str) -> None:
    """A visit has one reason: that of its last close."""
    if reason not in work.settings.desk.wrap_up_reasons:
        raise Refusal("unknown_reason", f"the desk has no wrap-up reason {reason!r}")
    given = {"at": work.now, "reason": reason, "staff_id": staff_id}
    visit = conversations.visit_start(work.conn, conversation.id)
    adding = upsert(work.conn, wrap_ups).values(conversation_id=conversation.id, visit=visit, **given)
    work.conn.execute(adding.on_conflict_do_update(index_elements=[_w.conversation_id, _w.visit], set_=given))
    work.touch(conversation.id)


def last_wrap_up(conn: Connection, conversation_id: str) -> str | None:
    theirs = select(_w.reason).where(_w.conversation_id == conversation_id)
    reason: str | None = conn.scalar(theirs.order_by(_w.visit.desc()).limit(1))
    return reason
