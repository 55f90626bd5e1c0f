"""Performing a ticket's write to the shop, and telling the ticket how it went."""

from typing import Protocol

from bot.committer import Committer
from bot.conversation.transcript import feed
from bot.conversation.work import Work
from bot.store import outbox
from bot.store.outbox import Parcel
from graph.state.inputs import EffectFinished
from graph.state.turn import Effect


class Performer(Protocol):
    async def perform(self, effect: Effect, *, again: bool) -> EffectFinished: ...


async def perform_effect(committer: Committer, tools: Performer, parcel: Parcel) -> None:
    finished = await tools.perform(Effect.model_validate_json(parcel.payload), again=parcel.attempts > 1)
    await committer.commit(parcel.conversation_id or "", _report, parcel, finished)


def _report(work: Work, parcel: Parcel, finished: EffectFinished) -> None:
    if outbox.remove(work.conn, parcel.id) and parcel.conversation_id:
        feed(work, work.open(parcel.conversation_id), finished)
