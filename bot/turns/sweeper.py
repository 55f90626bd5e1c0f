"""Recovery and timers: whatever is due in the store gets done, whoever left it there."""

import asyncio
import time

from sqlalchemy import Connection

from bot.conversation.transcript import feed
from bot.conversation.work import Work
from bot.store import channels, leases, outbox, staff, tickets
from bot.turns.committer import Committer
from bot.turns.runner import TurnRunner
from graph.state.inputs import TimerFired
from graph.values import ConversationId, TicketId

BATCH = 200


def forget_other_workers(conn: Connection) -> None:
    """For a server that knows that it is the only one, and so need not wait for leases to lapse."""
    leases.free_all(conn)
    outbox.free_all(conn)
    channels.free_leases(conn)
    staff.clear_presence(conn)


async def renew_leases(committer: Committer, runner: TurnRunner) -> None:
    if runner.tasks:
        until = time.time() + committer.settings.timing.lease_s
        await committer.db.write(leases.renew, list(runner.tasks), committer.worker, until)


async def sweep(committer: Committer) -> None:
    now = time.time()
    lapsed, due = await committer.db.read(lambda conn: (leases.lapsed(conn, now, BATCH), tickets.due(conn, now, BATCH)))
    await asyncio.gather(
        *(committer.commit(key, _adopt, key) for key in lapsed),
        *(committer.commit(key, _fire_timer, key, ticket_id) for key, ticket_id in due),
    )


def _adopt(work: Work, conversation_id: ConversationId) -> None:
    conversation = work.open(conversation_id)
    if conversation.last_input > conversation.handled_through:
        work.lease(conversation)


def _fire_timer(work: Work, conversation_id: ConversationId, ticket_id: TicketId) -> None:
    conversation = work.open(conversation_id)
    # Read again under the lock: another worker may have fired it.
    stored = tickets.find(work.conn, ticket_id)
    if (
        stored
        and stored.conversation_id == conversation.id
        and stored.wake_at is not None
        and stored.wake_at <= work.now
    ):
        tickets.clear_timer(work.conn, ticket_id)
        if stored.outline.pause_id:
            feed(work, conversation, TimerFired(ticket_id=ticket_id, pause_id=stored.outline.pause_id))
