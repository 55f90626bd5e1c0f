"""Images. They live in the store, so that every worker and every backup has them."""

import secrets

from sqlalchemy import Connection, func, insert, select

from bot.store.tables.conversations import uploads
from bot.wire.base import Image

_c = uploads.c


def add(
    conn: Connection, conversation_id: str, media_type: str, content: bytes, size: tuple[int, int], now: float
) -> Image:
    image = Image(id=secrets.token_hex(16), width=size[0], height=size[1])
    stored = {"conversation_id": conversation_id, "media_type": media_type, "content": content, "created_at": now}
    conn.execute(insert(uploads), {**image.model_dump(), **stored})
    return image


def count(conn: Connection, conversation_id: str) -> int:
    return conn.execute(select(func.count()).where(_c.conversation_id == conversation_id)).scalar_one()


def find(conn: Connection, conversation_id: str, image_id: str) -> Image | None:
    query = select(_c.id, _c.width, _c.height).where(_c.id == image_id, _c.conversation_id == conversation_id)
    row = conn.execute(query).first()
    return Image(**row._mapping) if row else None


def read_image(conn: Connection, image_id: str) -> tuple[str, bytes] | None:
    """Its media type and bytes."""
    row = conn.execute(select(_c.media_type, _c.content).where(_c.id == image_id)).first()
    return (row.media_type, row.content) if row else None
