"""Snoozes end, and no open ticket stays with a disabled account. Each unit checks again under the lock."""

import time

from sqlalchemy import ColumnElement, Connection, select

from bot.conversation import ticketing
from bot.conversation.work import Work
from bot.store import staff
from bot.store.tables.conversations import tickets
from bot.store.tables.staff import staff as accounts
from bot.turns.committer import Committer

BATCH = 200
_c = tickets.c


async def keep_up(committer: Committer) -> None:
    abandoned = _c.closed_at.is_(None) & _c.assignee_id.in_(select(accounts.c.id).where(accounts.c.disabled))
    for condition, unit in [(_c.snoozed_until <= time.time(), _wake), (abandoned, _unassign)]:
        for ticket_id in await committer.db.read(_some, condition):
            await committer.commit(ticket_id, unit, ticket_id)


def _some(conn: Connection, condition: ColumnElement[bool]) -> list[str]:
    return list(conn.scalars(select(_c.id).where(condition).limit(BATCH)))


def _wake(work: Work, ticket_id: str) -> None:
    stored = ticketing.lock(work, ticket_id)
    if stored.snoozed_until and stored.snoozed_until <= work.now:
        ticketing.edit(work, stored, "", snoozed_until=None)


def _unassign(work: Work, ticket_id: str) -> None:
    stored = ticketing.lock(work, ticket_id)
    if stored.assignee_id and (assignee := staff.find(work.conn, stored.assignee_id, work.now)) and assignee.disabled:
        ticketing.edit(work, stored, "", assignee_id=None, snoozed_until=None, remind_id=None)
