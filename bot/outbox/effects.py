"""Performing a ticket's write to the shop, and telling the ticket how it went."""

from typing import Protocol

from bot.conversation.transcript import feed
from bot.conversation.work import Work
from bot.store import outbox
from bot.store.outbox import OutboxItem
from bot.turns.committer import Committer
from graph.state.inputs import EffectFinished
from graph.state.turn import Effect


class Performer(Protocol):
    async def perform(self, effect: Effect, *, again: bool) -> EffectFinished: ...


async def perform_effect(committer: Committer, tools: Performer, item: OutboxItem) -> None:
    finished = await tools.perform(Effect.model_validate_json(item.payload), again=item.attempts > 1)
    await committer.commit(item.conversation_id or "", _report, item, finished)


def _report(work: Work, item: OutboxItem, finished: EffectFinished) -> None:
    if outbox.remove(work.conn, item.id) and item.conversation_id:
        feed(work, work.open(item.conversation_id), finished)
