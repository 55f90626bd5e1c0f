"""The flows' releases, each with the text that its author wrote."""

import time
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, insert, select

from bot.flows import sides, split, versions
from bot.flows.sides import SideFlow
from bot.refusal import Refusal
from bot.store.paging import LARGEST_NUMBER
from bot.store.tables.flows import flow_releases, flow_versions
from bot.store.tables.studio import release_notes

_c = flow_releases.c
_NEWEST_FIRST = (
    select(
        _c.id,
        _c.version,
        flow_versions.c.name,
        func.coalesce(release_notes.c.source, flow_versions.c.source),
        _c.author,
        func.coalesce(release_notes.c.note, ""),
        _c.created_at,
        _c.side_name,
        _c.side,
    )
    .select_from(flow_releases.join(flow_versions).outerjoin(release_notes, release_notes.c.release_id == _c.id))
    .order_by(_c.id.desc())
)


class Release(NamedTuple):
    number: int
    version: str
    name: str
    source: str
    author: str | None
    note: str
    at: float
    # None for the main flow.
    side_name: str | None
    side_json: str | None

    @property
    def body(self) -> str | SideFlow | None:
        """As the draft would hold it. None when the release removes a side flow."""
        if self.side_name is None:
            return self.source
        return SideFlow.model_validate_json(self.side_json) if self.side_json else None


def before(conn: Connection, number: int, limit: int, side: str | None = None) -> list[Release]:
    """A side flow's, or the main flow's."""
    return _before(conn, number, limit, _c.side_name == side)


def of_any_flow(conn: Connection, number: int, limit: int) -> list[Release]:
    return _before(conn, number, limit)


def _before(conn: Connection, number: int, limit: int, *only: ColumnElement[bool]) -> list[Release]:
    return list(map(Release._make, conn.execute(_NEWEST_FIRST.where(_c.id < number, *only).limit(limit))))


def live(conn: Connection) -> Release:
    return before(conn, LARGEST_NUMBER, 1)[0]


def live_text(conn: Connection, side: str | None) -> tuple[str, str]:
    """A flow's version and text. Both are empty for a side flow that is not live."""
    if side is None:
        return (main := live(conn)).version, main.source
    return (found.version, found.side.source) if (found := sides.find(conn, side)) else ("", "")


def source_of(conn: Connection, version: str) -> str:
    source: str | None = conn.scalar(select(flow_versions.c.source).where(flow_versions.c.version == version))
    if source is None:
        raise Refusal("not_found", "there is no such flow version")
    return source


def release(conn: Connection, version: str, source: str, author: str, note: str) -> None:
    if (experiment := split.running(conn)) and experiment.control != version:
        raise Refusal(
            "in_use", f'the live flow is part of the experiment "{experiment.name}"; promote or stop it first'
        )
    versions.release(conn, version, author, time.time())
    conn.execute(insert(release_notes).values(release_id=live(conn).number, note=note, source=source))


def release_side(conn: Connection, name: str, side: SideFlow | None, version: str, author: str, note: str) -> None:
    number = sides.release(conn, name, side, version, author, time.time())
    conn.execute(insert(release_notes).values(release_id=number, note=note, source=side.source if side else ""))
