"""The knowledge base's entries. Reading shows the draft, and changes go into it."""

from aiohttp import web

from bot.http.routing import Access, Call, Routes, read_body
from bot.studio import entries, files, shared_phrasings
from bot.studio.thread import aside
from bot.wire.draft import DraftSeen
from bot.wire.knowledge import (
    EntryClaim,
    EntryEdit,
    EntryExport,
    EntryFields,
    EntryImport,
    EntryImportReport,
    EntryList,
    EntryPhrasings,
    EntryQuery,
    EntryView,
    SharedPhrasings,
)
from kb.files.table import MAX_FILE_BYTES

routes = Routes()

_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "jsonl": "application/jsonl",
}


@routes.add("GET", "/entries", Access.STAFF)
async def list_entries(call: Call, query: EntryQuery) -> EntryList:
    return await call.context.db.read(entries.search, query, call.context.dialogues.knowledge.today())


@routes.add("POST", "/entries", Access.ADMIN)
async def add_entry(call: Call, body: EntryFields) -> EntryView:
    rivals = await call.context.db.read(entries.namesakes, body.question)
    return await _saved(call, await call.context.db.write(entries.add, body, call.staff.name, rivals))


@routes.add("POST", "/entries/import", Access.ADMIN, raw_body="application/octet-stream")
async def import_entries(call: Call, query: EntryImport) -> EntryImportReport:
    """The body is the file itself, of any kind that `kefu kb import` reads."""
    content = await read_body(call.request, MAX_FILE_BYTES)
    language = query.language or call.context.settings.language
    return await aside(files.import_file, call.context.db, content, query, call.staff.name, language)


@routes.add("POST", "/entries/shared", Access.ADMIN)
async def find_shared_phrasings(call: Call, body: EntryClaim) -> SharedPhrasings:
    """The other entries that have one of these phrasings. Saves nothing."""
    return await call.context.db.read(shared_phrasings.of_typed, body)


@routes.add("GET", "/entries/export", Access.ADMIN)
async def export_entries(call: Call, query: EntryExport) -> web.Response:
    content = await aside(files.export_file, call.context.db, query)
    headers = {"Content-Disposition": f'attachment; filename="faq.{query.format}"', "Cache-Control": "no-store"}
    return web.Response(body=content, content_type=_MEDIA_TYPES[query.format], headers=headers)


@routes.add("GET", "/entries/{id}", Access.STAFF)
async def get_entry(call: Call, id: str) -> EntryView:
    return await call.context.db.read(entries.get, id, call.context.dialogues.knowledge.today())


@routes.add("PUT", "/entries/{id}", Access.ADMIN)
async def edit_entry(call: Call, id: str, body: EntryEdit) -> EntryView:
    """Saving an entry as it is marks it as checked, so that it is no longer stale."""
    rivals = await call.context.db.read(entries.namesakes, body.question)
    await call.context.db.write(entries.edit, id, body, call.staff.name, rivals)
    return await _saved(call, id)


@routes.add("POST", "/entries/{id}/phrasings", Access.ADMIN)
async def add_phrasings(call: Call, id: str, body: EntryPhrasings) -> EntryView:
    await call.context.db.write(entries.add_phrasings, id, body.phrasings, call.staff.name)
    return await _saved(call, id)


@routes.add("DELETE", "/entries/{id}", Access.ADMIN)
async def remove_entry(call: Call, id: str, query: DraftSeen) -> None:
    await call.context.db.write(entries.remove, id, query.revision, call.staff.name)


async def _saved(call: Call, entry_id: str) -> EntryView:
    shared = await call.context.db.read(shared_phrasings.of_saved, entry_id)
    return (await get_entry(call, entry_id)).model_copy(update={"shared": shared})
