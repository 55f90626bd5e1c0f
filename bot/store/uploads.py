"""Files, in parts. They live in the store, so that every worker and every backup has them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from bot.store.tables.conversations import conversations, upload_parts, uploads

PARTS_DELETED_AT_ONCE = 8


class UploadState(StrEnum):
    WRITING = "writing"
    # Whole, and in no message yet.
    UNSENT = "unsent"
    SENT = "sent"
    DELETING = "deleting"


class Upload(NamedTuple):
    id: str
    conversation_id: str
    name: str
    media_type: str
    size: int
    # Of a picture.
    width: int | None
    height: int | None
    # Signs links to it.
    secret: str
    state: UploadState
    created_at: float


_c, _part = uploads.c, upload_parts.c
_WHOLE = select(*(_c[name] for name in Upload._fields)).where(_c.state.in_([UploadState.UNSENT, UploadState.SENT]))


def add(conn: Connection, upload: Upload) -> None:
    conn.execute(insert(uploads), upload._asdict())


def add_part(conn: Connection, upload: Upload, start: int, content: bytes) -> None:
    part = {"upload_id": upload.id, "start": start, "conversation_id": upload.conversation_id, "content": content}
    conn.execute(insert(upload_parts), part)


def move(conn: Connection, upload_ids: Sequence[str], old: UploadState, new: UploadState) -> int:
    """Returns how many were in the old state."""
    return conn.execute(update(uploads).where(_c.id.in_(upload_ids), _c.state == old).values(state=new)).rowcount


def totals(conn: Connection, conversation_id: str) -> tuple[int, int]:
    """The number of a conversation's files, and their bytes."""
    count, size = conn.execute(
        select(func.count(), func.sum(_c.size)).where(_c.conversation_id == conversation_id)
    ).one()
    return count, int(size or 0)


def find(conn: Connection, upload_id: str) -> Upload | None:
    row = conn.execute(_WHOLE.where(_c.id == upload_id)).first()
    return Upload._make(row) if row else None


def customer_of(conn: Connection, upload: Upload) -> str | None:
    return conn.execute(
        select(conversations.c.customer_id).where(conversations.c.id == upload.conversation_id)
    ).scalar()


def of_conversations(conn: Connection, conversation_ids: Sequence[str]) -> list[Upload]:
    query = _WHOLE.where(_c.conversation_id.in_(conversation_ids)).order_by(_c.created_at)
    return list(map(Upload._make, conn.execute(query)))


def read_from(conn: Connection, upload_id: str, offset: int) -> bytes:
    """From that byte to the end of its part. Empty if the part is gone."""
    query = select(_part.start, _part.content).where(_part.upload_id == upload_id, _part.start <= offset)
    row = conn.execute(query.order_by(_part.start.desc()).limit(1)).first()
    return bytes(row.content[offset - row.start :]) if row else b""


def read_image(conn: Connection, image_id: str) -> tuple[str, bytes] | None:
    """Its media type and bytes."""
    upload = find(conn, image_id)
    parts = select(_part.content).where(_part.upload_id == image_id).order_by(_part.start)
    return (upload.media_type, b"".join(conn.execute(parts).scalars())) if upload else None


def mark_for_deletion(conn: Connection, states: Sequence[UploadState], before: float) -> None:
    """They are out of reach at once, and `delete_some` does the rest."""
    conn.execute(update(uploads).where(_c.state.in_(states), _c.created_at < before).values(state=UploadState.DELETING))


def delete_some(conn: Connection) -> bool:
    """False when nothing is left to delete."""
    upload_id = conn.execute(select(_c.id).where(_c.state == UploadState.DELETING).limit(1)).scalar()
    if upload_id is None:
        return False
    its = _part.upload_id == upload_id
    starts = conn.execute(select(_part.start).where(its).limit(PARTS_DELETED_AT_ONCE)).scalars().all()
    conn.execute(delete(upload_parts).where(its, _part.start.in_(starts)))
    if len(starts) < PARTS_DELETED_AT_ONCE:
        conn.execute(delete(uploads).where(_c.id == upload_id))
    return True
