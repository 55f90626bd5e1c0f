"""Files, both ways. One is served only to its customer, to staff, and by a link that one of them was given."""

import time
from urllib.parse import quote

from aiohttp import web
from sqlalchemy import Connection

from bot.conversation import files, identities
from bot.conversation.work import blocked, read_conversation
from bot.http.routing import Access, Call, Routes, bearer, streamed_body
from bot.refusal import Refusal
from bot.staff.signin import caller
from bot.store import tokens, uploads
from bot.store.conversations import ConversationRow
from bot.store.tokens import TokenKind
from bot.store.uploads import Upload
from bot.texts import text
from bot.wire.base import FileLink, Id, Payload, Text
from graph.values import Attachment, AttachmentKind, Language

routes = Routes()

# For a file opened at its own address: the browser's viewer may show it, and nothing may run.
_POLICY = "default-src 'none'; img-src 'self'; media-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"


class UploadQuery(Payload):
    """Staff name the conversation; a customer's token already does. `language` is that of a refusal's message."""

    name: Text | None = None
    session_id: Id | None = None
    language: Language | None = None


class LinkQuery(Payload):
    download: bool = False


@routes.add("POST", "/uploads", Access.PARTICIPANT, raw_body="*/*")
async def upload_file(call: Call, query: UploadQuery) -> Attachment:
    """The body is the file itself, and with no `name` a picture. Give its id in a message's `attachment_ids`."""
    context, settings = call.context, call.context.settings
    own = await context.db.read(_own_conversation, bearer(call.request))
    if own is None and query.session_id is None:
        raise Refusal("invalid", "session_id: name the conversation")
    if own:
        await context.db.read(_refuse_if_blocked, own)
    conversation = own or await context.db.read(read_conversation, query.session_id or "")
    await context.rates.count("uploads", conversation.id, settings.limits.uploads_per_minute)
    return await files.keep(
        context.db,
        settings,
        conversation.id,
        query.name or "",
        streamed_body(call.request, files.PART_BYTES),
        query.language or (own.language if own else settings.language),
        stated_size=call.request.content_length or 0,
        pictures_only=query.name is None,
    )


@routes.add("GET", "/uploads/{id}", Access.PARTICIPANT)
async def get_file(call: Call, id: str) -> web.Response:
    """Takes a `Range`."""
    upload = await call.context.db.read(_visible, bearer(call.request), id)
    return _serve(call, upload, {"Cache-Control": "private, max-age=86400", "Vary": "Authorization"})


@routes.add("GET", "/uploads/{id}/link", Access.PARTICIPANT)
async def link_to_file(call: Call, id: str) -> FileLink:
    """For a player or a download, which cannot send a token. It is good for an hour."""
    upload = await call.context.db.read(_visible, bearer(call.request), id)
    return await files.link(call.context.db, upload.id, files.VIEWER_LINK_S)


@routes.add("GET", "/files/{link}", Access.ANYONE)
async def follow_link(call: Call, link: str, query: LinkQuery) -> web.Response:
    """The link's signature stands in for a token. Takes a `Range`."""
    upload = await call.context.db.read(files.behind_link, link, time.time())
    if upload is None:
        raise Refusal("not_found", text(call.context.settings.language, "link_expired"))
    headers = {"Cache-Control": f"private, max-age={files.VIEWER_LINK_S}", "X-Robots-Tag": "noindex"}
    return _serve(call, upload, headers, download=query.download)


def _own_conversation(conn: Connection, token: str) -> ConversationRow | None:
    """None for staff, who may see every conversation."""
    grant = tokens.find(conn, token, time.time())
    if grant and grant.kind == TokenKind.CUSTOMER:
        return read_conversation(conn, grant.subject)
    caller(conn, token, time.time())
    return None


def _visible(conn: Connection, token: str, upload_id: str) -> Upload:
    """A signed-in customer also sees the files of their other conversations."""
    own, upload = _own_conversation(conn, token), uploads.find(conn, upload_id)
    if upload and (own is None or own.id == upload.conversation_id):
        return upload
    if upload and own and own.customer_id and uploads.customer_of(conn, upload) == own.customer_id:
        return upload
    raise files.no_such_file()


def _serve(call: Call, upload: Upload, headers: dict[str, str], *, download: bool = False) -> web.Response:
    file, part = files.as_attachment(upload), _asked_part(call.request, upload.size)
    if part is not None and not part:
        return web.Response(status=416, headers={"Content-Range": f"bytes */{file.size}"})
    served = part or range(file.size)
    disposition = "attachment" if download or file.kind is AttachmentKind.DOCUMENT else "inline"
    headers = headers | {
        "Content-Type": file.media_type,
        "Content-Length": str(len(served)),
        "Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(file.name, safe='')}",
        "Content-Security-Policy": _POLICY,
        "Accept-Ranges": "bytes",
        # It never changes, and a browser resumes a download only with a tag.
        "ETag": f'"{file.id}"',
    }
    if part:
        headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{file.size}"
    body = files.chunks(call.context.db, file, served.start, served.stop)
    return web.Response(status=206 if part else 200, headers=headers, body=body)


def _asked_part(request: web.Request, size: int) -> range | None:
    """None for the whole, which is also the answer to several ranges or an unreadable one."""
    try:
        return range(size)[request.http_range] if "Range" in request.headers else None
    except ValueError:
        return None


def _refuse_if_blocked(conn: Connection, conversation: ConversationRow) -> None:
    if identities.is_blocked(conn, conversation):
        raise blocked()
