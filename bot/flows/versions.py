"""Stored flow versions, so that a paused ticket can finish on the one that it began with."""

import json
from typing import Any

from sqlalchemy import Connection, func, insert, select

from bot.store.tables.flows import flow_releases, flow_versions
from graph.engine.definition import Flow

_c = flow_releases.c
_LATEST = select(_c.version).where(_c.side_name.is_(None)).order_by(_c.id.desc()).limit(1)


def save(conn: Connection, flow: Flow, source: str, author: str | None, now: float) -> None:
    if document_of(conn, flow.version) is None:
        document = json.dumps(flow.document, ensure_ascii=False)
        values = {"version": flow.version, "name": flow.tables.name, "source": source, "document": document}
        conn.execute(insert(flow_versions).values(**values, author=author, created_at=now))


def release(conn: Connection, version: str, author: str | None, now: float) -> None:
    conn.execute(insert(flow_releases).values(version=version, author=author, created_at=now))


def release_from_settings(conn: Connection, flow: Flow, source: str, now: float, shipped: bool = False) -> None:
    """Only when the shop has changed it, so that no restart or upgrade undoes what somebody has released since."""
    version = _LATEST.where(_c.author.is_(None)).scalar_subquery()
    if last := conn.execute(select(flow_versions).where(flow_versions.c.version == version)).first():
        untouched = last.name == flow.tables.name if shipped else last.source == source
        if last.version == flow.version or (untouched and live_version(conn) != last.version):
            return
    save(conn, flow, source, None, now)
    release(conn, flow.version, None, now)


def live_version(conn: Connection) -> str | None:
    """Of the main flow."""
    version: str | None = conn.scalar(_LATEST)
    return version


def lately_released(conn: Connection, most: int) -> list[str]:
    """Of every flow, the newest first."""
    return list(conn.scalars(select(_c.version).group_by(_c.version).order_by(func.max(_c.id).desc()).limit(most)))


def document_of(conn: Connection, version: str) -> dict[str, Any] | None:
    document = conn.scalar(select(flow_versions.c.document).where(flow_versions.c.version == version))
    return json.loads(document) if document else None
