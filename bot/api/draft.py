"""The draft: what it changes, and publishing it."""

from typing import cast, get_args

from bot.http.routing import Access, Call, Routes
from bot.refusal import Refusal
from bot.studio import draft, publishing
from bot.wire.draft import DraftChanges, DraftPublish, DraftPublished, DraftSeen, DraftSummary
from bot.wire.paging import PageQuery

routes = Routes()


@routes.add("GET", "/draft", Access.ADMIN)
async def get_draft(call: Call) -> DraftSummary:
    return await call.context.db.read(publishing.summary, call.context.dialogues.model is not None)


@routes.add("DELETE", "/draft", Access.ADMIN)
async def discard_draft(call: Call, query: DraftSeen) -> None:
    await call.context.db.write(draft.discard_all, query.revision)


@routes.add("POST", "/draft/publish", Access.ADMIN)
async def publish_draft(call: Call, body: DraftPublish) -> DraftPublished:
    return await publishing.publish(call.context.db, call.context.dialogues, body, call.staff.name)


@routes.add("GET", "/draft/changes", Access.ADMIN)
async def list_draft_changes(call: Call, query: PageQuery) -> DraftChanges:
    return await call.context.db.read(publishing.changes, query)


@routes.add("DELETE", "/draft/changes/{subject}/{id}", Access.ADMIN)
async def discard_draft_change(call: Call, subject: str, id: str, query: DraftSeen) -> None:
    await call.context.db.write(draft.discard, _key(subject, id), query.revision)


@routes.add("POST", "/draft/changes/{subject}/{id}/keep", Access.ADMIN)
async def keep_draft_change(call: Call, subject: str, id: str, body: DraftSeen) -> None:
    """Settles a conflict: publishing will then overwrite the live item."""
    await call.context.db.write(draft.keep, _key(subject, id), body.revision)


def _key(subject: str, item_id: str) -> draft.Key:
    if subject not in get_args(draft.Subject):
        raise Refusal("not_found", "the draft has no such change")
    return cast(draft.Subject, subject), item_id
