"""The desk's upkeep: nobody stays with a vanished agent, or waits without a word.

Each pass reads first and writes only where there is something to do. Its units check again under the lock,
because every worker makes the same passes.
"""

import time
from functools import cache, partial

from sqlalchemy import ColumnElement, Connection, false, select

from bot.conversation import holding
from bot.conversation.transcript import Line, notify, say
from bot.conversation.work import Work
from bot.desk.access import has_room, is_for, is_online
from bot.settings import Settings
from bot.settings.hours import Calendar
from bot.staff.roles import serves
from bot.store import conversations, deadlines, queues, staff
from bot.store.conversations import WITH_PEOPLE, ConversationRow
from bot.store.tables.conversations import conversations as table
from bot.store.tables.conversations import tickets
from bot.texts import text
from bot.turns.committer import Committer
from graph.values import Holder, Kind, Role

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
    for waiting, key in (await db.read(_owed_offers, settings, now, seen_since)).items():
        await committer.commit(waiting, _offer, waiting, key)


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
    """Pressing deadlines go first, then the head of the queue.

    Each goes to the least busy agent, and among equals to the one who has waited longest.
    """
    online = [agent for agent in staff.where(conn, now) if is_online(agent)]
    loads, last_assigned = conversations.loads(conn), staff.last_assigned(conn)
    pairs: list[tuple[str, str]] = []
    is_served = cache(partial(staff.is_served, conn))

    def free_for(team: str) -> list[str]:
        anybody = not is_served(team)
        return [agent.id for agent in online if (anybody or serves(agent, team)) and has_room(agent, loads)]

    def front_of(holder: Holder) -> list[queues.Waiting]:
        served = filter(free_for, queues.teams(conn, holder))
        fronts = (one for team in served for one in queues.front(conn, team, BATCH, holder))
        return sorted(fronts, key=lambda one: (-one.priority, one.queued_at))

    queued = front_of(Holder.QUEUED)
    pressing = deadlines.pressing_in_queues(conn, {one.team for one in queued}, now, BATCH) if queued else []
    in_order = {clock.conversation_id or "": clock.team or "" for clock in pressing}
    # Messages that were left come after customers who are still there.
    in_order |= {one.id: one.team for one in queued + front_of(Holder.BOT)}
    for conversation_id, team in in_order.items():
        if free := free_for(team):
            chosen = min(free, key=lambda one: (loads.get(one, 0), last_assigned[one]))
            loads[chosen], last_assigned[chosen] = loads.get(chosen, 0) + 1, now
            pairs.append((conversation_id, chosen))
    return pairs[:BATCH]


def _assign(work: Work, conversation_id: str, staff_id: str) -> None:
    staff.lock(work.conn, staff_id)
    agent, conversation = staff.find(work.conn, staff_id, work.now), work.open(conversation_id)
    free = agent and is_online(agent) and has_room(agent, conversations.loads(work.conn))
    if agent and free and conversation.awaits_agent:
        holding.to_agent(work, conversation, agent, "assigned")


def _owed_offers(conn: Connection, settings: Settings, now: float, seen_since: float) -> dict[str, str]:
    """By conversation, the key of what to tell it."""

    def untold(key: str, *conditions: ColumnElement[bool]) -> dict[str, str]:
        query = select(_c.id).where(_c.offered == false(), _c.queued_at.is_not(None), *conditions)
        return dict.fromkeys(conn.scalars(query.limit(BATCH)), key)

    # Not `in_`, for which SQLite would rather read everybody whom people hold.
    with_people = _c.holder.not_in(set(Holder) - set(WITH_PEOPLE))
    owed = untold("offer_slow", with_people, _c.queued_at < now - settings.desk.max_wait_s)
    if not (teams := queues.teams(conn)):
        return owed
    queued = _c.holder == Holder.QUEUED
    if not Calendar(settings.desk, settings.timezone).is_open(now):
        return owed | untold("offer_closed", queued)
    gone = staff.gone_since(conn, seen_since)
    online = [agent for agent in staff.where(conn, now) if is_online(agent) or not (agent.away or agent.id in gone)]
    if unserved := [team for team in teams if not any(is_for(conn, agent, team) for agent in online)]:
        owed |= untold("offer_nobody", queued, _c.team.in_(unserved))
    return owed


def _offer(work: Work, conversation_id: str, key: str) -> None:
    conversation = work.open(conversation_id)
    still_true = conversation.holder is Holder.QUEUED or key == "offer_slow"
    if conversation.queued_at and not conversation.offered and still_true:
        conversation.offered = True
        offer = text(conversation.language, key)
        say(work, conversation, Line(Role.SYSTEM, Kind.OFFER, offer, extras={"unattended": key != "offer_slow"}))


def _idle(conn: Connection, since: float) -> list[ConversationRow]:
    has_live_ticket = select(tickets.c.id).where(tickets.c.conversation_id == _c.id, tickets.c.live).exists()
    silent = (_c.holder == Holder.BOT, _c.updated_at < since)
    return conversations.where(conn, *silent, ~has_live_ticket, ~_c.left_message, limit=BATCH * 10)


def _close_quietly(work: Work, conversation_id: str, revision: int) -> None:
    conversation = work.open(conversation_id)
    if conversation.revision == revision and conversation.lease_owner is None:
        holding.move(work, conversation, Holder.CLOSED, "idle")
