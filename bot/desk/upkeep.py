"""The desk's upkeep: nobody stays with a vanished agent, or waits without a word.

Each pass reads first and writes only where there is something to do. Its units check again under the lock,
because every worker makes the same passes.
"""

import time
from datetime import datetime

from sqlalchemy import Connection, select

from bot.conversation import holding
from bot.conversation.transcript import notify
from bot.conversation.work import Work
from bot.desk.access import has_room, is_online, serves
from bot.settings import Settings
from bot.settings.hours import is_open
from bot.store import conversations, staff
from bot.store.conversations import WITH_PEOPLE, ConversationRow
from bot.store.tables.conversations import conversations as table
from bot.store.tables.conversations import tickets
from bot.turns.committer import Committer
from bot.wire.staff import Staff
from graph.values import Holder, Kind

BATCH = 200
# An agent who reloads the page is gone for a moment, and customers must not be told that nobody is there.
BACK_WITHIN_S = 5
_c = table.c


async def keep_up(committer: Committer, started_at: float) -> None:
    db, settings, now = committer.db, committer.settings, time.time()
    # After a restart, agents get their whole grace period to come back.
    gone_since = now - settings.desk.grace_s if now - started_at > settings.desk.grace_s else 0
    for abandoned in await db.read(_abandoned, gone_since):
        await committer.commit(abandoned.id, _requeue, abandoned.id, abandoned.holds)
    if settings.desk.auto_assign:
        for conversation_id, staff_id in await db.read(_assignments, now):
            await committer.commit(conversation_id, _assign, conversation_id, staff_id)
    # A restart drops every console, however long it took.
    seen_since = now - (BACK_WITHIN_S if now - started_at > 2 * BACK_WITHIN_S else settings.desk.grace_s)
    for waiting, key in await db.read(_owed_offers, settings, now, seen_since):
        await committer.commit(waiting.id, _offer, waiting.id, key)


async def close_idle(committer: Committer) -> None:
    for idle in await committer.db.read(_idle, time.time() - committer.settings.desk.close_idle_after_s):
        await committer.commit(idle.id, _close_quietly, idle.id, idle.revision)


def _abandoned(conn: Connection, gone_since: float) -> list[ConversationRow]:
    gone = staff.gone_since(conn, gone_since)
    return conversations.where(conn, _c.holder == Holder.AGENT, _c.agent_id.in_(gone), limit=BATCH) if gone else []


def _requeue(work: Work, conversation_id: str, holds: int) -> None:
    conversation = work.open(conversation_id)
    if conversation.holds == holds:
        notify(work, conversation, "agent_left", Kind.HANDOFF)
        holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "agent_left"))


def _assignments(conn: Connection, now: float) -> list[tuple[str, str]]:
    """The head of the queue goes to the least busy agent, and among equals to the one who has waited longest."""
    online = [agent for agent in staff.where(conn, now) if is_online(agent)]
    loads, last_assigned = conversations.loads(conn), staff.last_assigned(conn)
    pairs: list[tuple[str, str]] = []
    for conversation_id, team in conversations.queue(conn) if online else ():
        if free := [agent.id for agent in online if serves(agent, team) and has_room(agent, loads)]:
            chosen = min(free, key=lambda one: (loads.get(one, 0), last_assigned[one]))
            loads[chosen], last_assigned[chosen] = loads.get(chosen, 0) + 1, now
            pairs.append((conversation_id, chosen))
    return pairs[:BATCH]


def _assign(work: Work, conversation_id: str, staff_id: str) -> None:
    staff.lock(work.conn, staff_id)
    agent, conversation = staff.find(work.conn, staff_id, work.now), work.open(conversation_id)
    free = agent and is_online(agent) and has_room(agent, conversations.loads(work.conn))
    if agent and free and conversation.holder is Holder.QUEUED:
        holding.to_agent(work, conversation, agent, "assigned")


def _owed_offers(
    conn: Connection, settings: Settings, now: float, seen_since: float
) -> list[tuple[ConversationRow, str]]:
    waiting = conversations.where(conn, _c.holder.in_(WITH_PEOPLE), _c.queued_at.is_not(None), ~_c.offered)
    if not waiting:
        return []
    gone = staff.gone_since(conn, seen_since)
    online = [agent for agent in staff.where(conn, now) if is_online(agent) or not (agent.away or agent.id in gone)]
    keys = ((conversation, _offer_for(conversation, online, settings, now)) for conversation in waiting)
    return [(conversation, key) for conversation, key in keys if key][:BATCH]


def _offer_for(conversation: ConversationRow, online: list[Staff], settings: Settings, now: float) -> str | None:
    if conversation.holder is Holder.QUEUED:
        if not is_open(settings.desk.hours, datetime.fromtimestamp(now, settings.timezone)):
            return "offer_closed"
        if not any(serves(agent, conversation.team or "") for agent in online):
            return "offer_nobody"
    return "offer_slow" if now - (conversation.queued_at or now) > settings.desk.max_wait_s else None


def _offer(work: Work, conversation_id: str, key: str) -> None:
    conversation = work.open(conversation_id)
    still_true = conversation.holder is Holder.QUEUED or key == "offer_slow"
    if conversation.queued_at and not conversation.offered and still_true:
        conversation.offered = True
        notify(work, conversation, key, Kind.OFFER)


def _idle(conn: Connection, since: float) -> list[ConversationRow]:
    has_live_ticket = select(tickets.c.id).where(tickets.c.conversation_id == _c.id, tickets.c.live).exists()
    silent = (_c.holder == Holder.BOT, _c.updated_at < since)
    return conversations.where(conn, *silent, ~has_live_ticket, ~_c.left_message, limit=BATCH * 10)


def _close_quietly(work: Work, conversation_id: str, revision: int) -> None:
    conversation = work.open(conversation_id)
    if conversation.revision == revision and conversation.lease_owner is None:
        holding.move(work, conversation, Holder.CLOSED, "idle")
