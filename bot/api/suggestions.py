"""Similar questions to review: the words of customers who picked an entry, and the language model's."""

import time

from bot.http.routing import Access, Call, Routes
from bot.insight import picks
from bot.studio import phrasing_writer, suggestions
from bot.wire.suggestions import SuggestionList, SuggestionQuery, SuggestionReview, SuggestionsWritten

routes = Routes()


@routes.add("GET", "/suggestions", Access.ADMIN)
async def list_suggested_phrasings(call: Call, query: SuggestionQuery) -> SuggestionList:
    picked = await call.context.db.read(picks.suggested, time.time())
    return await call.context.db.read(suggestions.waiting, picked, query)


@routes.add("POST", "/entries/{id}/suggestions", Access.ADMIN)
async def write_phrasings(call: Call, id: str) -> SuggestionsWritten:
    """Makes one call to the language model. What it writes enters the draft only when it is accepted."""
    dialogues = call.context.dialogues
    return SuggestionsWritten(
        phrasings=await phrasing_writer.write_for(call.context.db, dialogues.model, dialogues.knowledge, id)
    )


@routes.add("PATCH", "/entries/{id}/suggestions", Access.ADMIN)
async def review_phrasings(call: Call, id: str, body: SuggestionReview) -> None:
    db = call.context.db
    await db.read(suggestions.check_unclaimed, id, body.accept)
    await db.write(suggestions.review, id, body, call.staff.name)
    await db.write(picks.dismiss, id, body.dismiss)
