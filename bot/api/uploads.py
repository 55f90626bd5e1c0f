"""Images, both ways. One is served only to its conversation and to staff."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from sqlalchemy import Connection

from bot.conversation.images import CleanImage, clean
from bot.conversation.work import read_conversation
from bot.http.routing import Access, Call, Routes, bearer, read_body
from bot.refusal import Refusal
from bot.staff.signin import caller
from bot.store import tokens, uploads
from bot.store.tokens import TokenKind
from bot.wire.base import Id, Image, Payload

routes = Routes()

# One at a time, because a decoded photo can take 200 MB.
_decoder = ThreadPoolExecutor(1, "kefu-image")


class UploadTarget(Payload):
    """Staff name the conversation; a customer's token already does."""

    session_id: Id | None = None


@routes.add("POST", "/uploads", Access.PARTICIPANT, raw_body="image/*")
async def upload_image(call: Call, query: UploadTarget) -> Image:
    """The body is the image itself. Give its id as the `image_id` of a message."""
    context, limits = call.context, call.context.settings.limits
    conversation_id = await context.db.read(_own_conversation, bearer(call.request)) or query.session_id
    if conversation_id is None:
        raise Refusal("invalid", "session_id: name the conversation")
    await context.rates.count("uploads", conversation_id, limits.uploads_per_minute)
    content = await read_body(call.request, limits.upload_bytes)
    image = await asyncio.get_running_loop().run_in_executor(_decoder, clean, content, limits.upload_pixels)
    return await context.db.write(_keep, conversation_id, image, limits.uploads_per_conversation)


@routes.add("GET", "/uploads/{id}", Access.PARTICIPANT)
async def get_image(call: Call, id: str) -> web.Response:
    media_type, content = await call.context.db.read(_visible_image, bearer(call.request), id)
    headers = {"Cache-Control": "private, max-age=86400", "Vary": "Authorization"}
    return web.Response(body=content, content_type=media_type, headers=headers)


def _own_conversation(conn: Connection, token: str) -> str | None:
    """None for staff, who may see every conversation."""
    grant = tokens.find(conn, token, time.time())
    if grant and grant.kind == TokenKind.CUSTOMER:
        return grant.subject
    caller(conn, token, time.time())
    return None


def _keep(conn: Connection, conversation_id: str, image: CleanImage, limit: int) -> Image:
    if uploads.count(conn, read_conversation(conn, conversation_id).id) >= limit:
        raise Refusal("too_large", f"a conversation holds at most {limit} images")
    return uploads.add(conn, conversation_id, *image, time.time())


def _visible_image(conn: Connection, token: str, image_id: str) -> tuple[str, bytes]:
    own = _own_conversation(conn, token)
    found = uploads.read_image(conn, image_id) if own is None or uploads.find(conn, own, image_id) else None
    if found is None:
        raise Refusal("not_found", "there is no such image")
    return found
