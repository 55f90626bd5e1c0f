"""Keeping a conversation's files, reading them back, and linking to them. None is held whole but a picture."""

import asyncio
import base64
import hmac
import io
import secrets
import tempfile
import time
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, NamedTuple

from sqlalchemy import Connection

from bot.conversation import file_types, images, voice
from bot.conversation.file_types import FileType
from bot.refusal import Refusal
from bot.settings import Settings
from bot.settings.groups import LimitSettings
from bot.store import conversations, uploads
from bot.store.database import Database
from bot.store.tokens import DAY_S
from bot.store.uploads import Upload, UploadState
from bot.texts import text
from bot.wire.base import FileLimits, FileLink
from graph.values import Attachment, AttachmentKind, Language

# Other writes go between the parts, so none waits for a whole video.
PART_BYTES = 256 * 1024
VIEWER_LINK_S = 3600
CHANNEL_LINK_S = 7 * DAY_S
# Longer than the day for which the widget keeps an unsent message.
ABANDONED_AFTER_S = 2 * DAY_S

# One at a time, because a decoded photo can take 200 MB.
_decoder = ThreadPoolExecutor(1, "kefu-file")


class _Accepted(NamedTuple):
    file_type: FileType
    content: IO[bytes]
    dimensions: tuple[int, int] | tuple[None, None] = (None, None)


class _Refuser(NamedTuple):
    """Words a refusal for the person who sent the file."""

    name: str
    language: Language

    def because(self, code: str, key: str, **values: object) -> Refusal:
        name = file_types.plain_name(self.name)[: file_types.STEM_CHARS] or text(self.language, "name_document")
        return Refusal(code, text(self.language, key, name=name, **values))

    def check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise self.because("too_large", "file_too_large", megabytes=limit / 1e6)


async def keep(
    db: Database,
    settings: Settings,
    conversation_id: str,
    name: str,
    source: bytes | AsyncIterable[bytes],
    language: Language,
    *,
    stated_size: int = 0,
    pictures_only: bool = False,
) -> Attachment:
    """Until a message names it, it counts as abandoned. The conversation need not exist yet."""
    limits, refuser = settings.limits, _Refuser(name, language)
    most = limits.upload_bytes if pictures_only else max(limits.upload_bytes, limits.file_bytes)
    refuser.check_size(stated_size, most)
    with tempfile.SpooledTemporaryFile(PART_BYTES, dir=str(settings.data)) as spool:
        async for chunk in _once(source) if isinstance(source, bytes) else source:
            refuser.check_size(spool.tell() + len(chunk), most)
            await asyncio.to_thread(_append, spool, chunk)
        loop = asyncio.get_running_loop()
        file_type, content, (width, height) = await loop.run_in_executor(
            _decoder, _accept, spool, limits, refuser, pictures_only
        )
        upload = Upload(
            secrets.token_hex(16),
            conversation_id,
            file_types.name_as(name, file_type, text(language, f"name_{file_type.kind}")),
            file_type.media_type,
            content.seek(0, io.SEEK_END),
            width,
            height,
            secret=secrets.token_hex(32),
            state=UploadState.WRITING,
            created_at=time.time(),
        )
        await db.write(_begin, upload, limits, refuser)
        content.seek(0)
        for start in range(0, upload.size, PART_BYTES):
            await db.write(_add_part, upload, start, await asyncio.to_thread(content.read, PART_BYTES))
    return as_attachment(upload)


def as_attachment(upload: Upload) -> Attachment:
    kind = file_types.BY_MEDIA_TYPE[upload.media_type].kind
    return Attachment.model_validate(upload._asdict() | {"kind": kind, "url": f"api/v1/uploads/{upload.id}"})


def attach(conn: Connection, conversation_id: str, upload_ids: Sequence[str]) -> tuple[Attachment, ...]:
    """For a message. From now on they are not abandoned."""
    uploads.move(conn, upload_ids, UploadState.UNSENT, UploadState.SENT)
    found = [uploads.find(conn, upload_id) for upload_id in upload_ids]
    ours = tuple(as_attachment(each) for each in found if each and each.conversation_id == conversation_id)
    if len(ours) < len(found):
        raise Refusal("not_found", "this conversation has no such file")
    return ours


async def chunks(db: Database, file: Attachment, start: int = 0, stop: int | None = None) -> AsyncIterator[bytes]:
    """A read for each part, so that a slow receiver holds no connection to the store."""
    stop = file.size if stop is None else stop
    while start < stop:
        chunk = (await db.read(uploads.read_from, file.id, start))[: stop - start]
        if not chunk:
            raise no_such_file()
        start += len(chunk)
        yield chunk


async def read(db: Database, file: Attachment) -> bytes:
    return b"".join([chunk async for chunk in chunks(db, file)])


async def picture_within(db: Database, picture: Attachment, max_bytes: int) -> tuple[bytes, str]:
    """Its bytes and media type, scaled down if a channel would refuse it."""
    content = await read(db, picture)
    if len(content) <= max_bytes:
        return content, picture.media_type
    smaller = await asyncio.get_running_loop().run_in_executor(_decoder, images.as_jpeg_within, content, max_bytes)
    return smaller, file_types.JPEG.media_type


async def link(db: Database, upload_id: str, lifetime_s: float = CHANNEL_LINK_S) -> FileLink:
    """It is signed with the file's own secret, so it holds on every worker, and ends with the file."""
    upload = await db.read(uploads.find, upload_id)
    if upload is None:
        raise no_such_file()
    expires = str(int(time.time() + lifetime_s))
    return FileLink(url=f"api/v1/files/{upload.id}-{expires}-{_signature(upload, expires)}", expires_at=int(expires))


def behind_link(conn: Connection, token: str, now: float) -> Upload | None:
    upload_id, _, rest = token.partition("-")
    expires, _, signature = rest.partition("-")
    upload = uploads.find(conn, upload_id)
    signed = upload and hmac.compare_digest(signature.encode(), _signature(upload, expires).encode())
    return upload if signed and int(expires) > now else None


async def forget_old(db: Database, kept_days: float | None) -> None:
    """Abandoned uploads, and files past their retention. A message goes on naming its file."""
    now = time.time()
    await db.write(uploads.mark_for_deletion, (UploadState.WRITING, UploadState.UNSENT), now - ABANDONED_AFTER_S)
    if kept_days:
        await db.write(uploads.mark_for_deletion, (UploadState.SENT,), now - kept_days * DAY_S)
    while await db.write(uploads.delete_some):
        pass


def stated_limits(limits: LimitSettings) -> FileLimits:
    return FileLimits(
        max_upload_bytes=limits.upload_bytes,
        max_file_bytes=limits.file_bytes,
        max_attachments=limits.attachments_per_message,
    )


def no_such_file() -> Refusal:
    return Refusal("not_found", "there is no such file")


async def _once(content: bytes) -> AsyncIterator[bytes]:
    yield content


def _append(spool: IO[bytes], chunk: bytes) -> None:
    try:
        spool.write(chunk)
        spool.flush()
    except OSError as error:
        raise Refusal("storage_failed", "the server's disk is full, so this was not saved; try again") from error


def _accept(spool: IO[bytes], limits: LimitSettings, refuser: _Refuser, pictures_only: bool) -> _Accepted:
    size, file_type = spool.tell(), file_types.detect(spool, refuser.name)
    if pictures_only or (file_type and file_type.kind is AttachmentKind.IMAGE):
        refuser.check_size(size, limits.upload_bytes)
        try:
            picture = images.clean(spool, limits.upload_pixels)
        except images.TooManyPixels as error:
            raise refuser.because("too_large", "too_many_pixels", pixels=limits.upload_pixels) from error
        except images.BrokenImage as error:
            raise refuser.because("bad_image", "bad_image") from error
        return _Accepted(file_types.BY_MEDIA_TYPE[picture.media_type], io.BytesIO(picture.content), picture.size)
    if file_type is None:
        raise refuser.because("bad_file", "bad_file")
    refuser.check_size(size, limits.file_bytes)
    if file_type is file_types.AMR and size <= voice.CONVERTED_UP_TO_BYTES and (playable := voice.as_mp3(spool)):
        return _Accepted(file_types.MP3, io.BytesIO(playable))
    return _Accepted(file_type, spool)


def _begin(conn: Connection, upload: Upload, limits: LimitSettings, refuser: _Refuser) -> None:
    # Under the lock, so that uploads on several workers cannot pass the limit together.
    conversations.find(conn, upload.conversation_id, lock=True)
    count, size = uploads.totals(conn, upload.conversation_id)
    most, most_bytes = limits.uploads_per_conversation, limits.file_bytes_per_conversation
    if count >= most or size + upload.size > most_bytes:
        raise refuser.because("too_large", "conversation_full", count=most, megabytes=most_bytes / 1e6)
    uploads.add(conn, upload)


def _add_part(conn: Connection, upload: Upload, start: int, content: bytes) -> None:
    # An erasure holds this lock, so no part is written behind it.
    conversations.find(conn, upload.conversation_id, lock=True)
    is_last = start + len(content) == upload.size
    if not uploads.move(conn, [upload.id], UploadState.WRITING, UploadState.UNSENT if is_last else UploadState.WRITING):
        raise no_such_file()
    uploads.add_part(conn, upload, start, content)


def _signature(upload: Upload, expires: str) -> str:
    digest = hmac.digest(upload.secret.encode(), expires.encode(), "sha256")
    # Letters and digits alone, so that a chat or mail program takes all of it as the link.
    return base64.b32encode(digest[:20]).decode().lower()
