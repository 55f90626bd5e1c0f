"""Gaps in the knowledge base."""

import time

from bot.http.routing import Access, Call, Routes
from bot.insight import gaps, live_answers, merging
from bot.studio import draft
from bot.wire.gaps import GapChange, GapMerge, GapQuery, Gaps

routes = Routes()

# So many questions are put to the live bot while the caller waits. The background does the rest.
_ASKED_AT_ONCE = 100


@routes.add("GET", "/gaps", Access.ADMIN)
async def list_gaps(call: Call, query: GapQuery) -> Gaps:
    db, dialogues = call.context.db, call.context.dialogues
    if await db.read(live_answers.is_behind, live_answers.edition_of(dialogues)):
        # Just after a publish, the gaps on show go first.
        shown = await db.read(gaps.ranked, query, time.time(), dialogues.knowledge)
        asked = await live_answers.ask_some(dialogues, _ASKED_AT_ONCE, [gap.id for gap in shown.items])
        await live_answers.ask_some(dialogues, _ASKED_AT_ONCE - asked)
    found = await db.read(gaps.ranked, query, time.time(), dialogues.knowledge)
    return gaps.with_drafts(found, await db.read(draft.new_phrasings))


@routes.add("PATCH", "/gaps/{id}", Access.ADMIN)
async def change_gap(call: Call, id: str, body: GapChange) -> None:
    """This teaches the bot nothing. `fixed` takes effect only for questions that the live bot answers."""
    db = call.context.db
    await live_answers.ask_some(call.context.dialogues, _ASKED_AT_ONCE, [await db.read(merging.find, id)])
    await db.write(gaps.change_state, id, body.state)


@routes.add("POST", "/gaps/{id}/merge", Access.ADMIN)
async def merge_gap(call: Call, id: str, body: GapMerge) -> None:
    """Its questions, and later ones like them, are listed under the other gap."""
    await call.context.db.write(merging.merge, id, body.into)


@routes.add("DELETE", "/gaps/{id}/merge", Access.ADMIN)
async def separate_gap(call: Call, id: str) -> None:
    """The id is one of another gap's `merged`."""
    await call.context.db.write(merging.separate, id)
