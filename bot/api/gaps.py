"""Gaps in the knowledge base."""

import time

from bot.http.routing import Access, Call, Routes
from bot.insight import gaps
from bot.wire.gaps import GapChange, GapQuery, Gaps

routes = Routes()


@routes.add("GET", "/gaps", Access.ADMIN)
async def list_gaps(call: Call, query: GapQuery) -> Gaps:
    return await call.context.db.read(gaps.ranked, query, time.time(), call.context.dialogues.knowledge)


@routes.add("PATCH", "/gaps/{id}", Access.ADMIN)
async def change_gap(call: Call, id: str, body: GapChange) -> None:
    """This teaches the bot nothing. Add the phrasings or the entry to the draft, and publish it."""
    await call.context.db.write(gaps.change_state, id, body.state)
