"""Side flows: those that run in place of the main flow on some channels, sites or pages."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select

from bot.flows import versions
from bot.store.tables.flows import flow_releases
from graph.engine.definition import Flow
from graph.values import Value

_c = flow_releases.c


class SideFlow(Value):
    name: str
    where: tuple[str, ...]
    # The lowest is tried first.
    position: int
    source: str


class SideRelease(NamedTuple):
    side: SideFlow
    version: str


def in_order(sides: Iterable[SideFlow]) -> list[SideFlow]:
    return sorted(sides, key=lambda side: (side.position, side.name))


def live(conn: Connection) -> list[SideRelease]:
    """In the order in which they are tried."""
    latest = select(func.max(_c.id)).where(_c.side_name.is_not(None)).group_by(_c.side_name)
    rows = conn.execute(select(_c.side, _c.version).where(_c.id.in_(latest), _c.side.is_not(None)))
    found = {SideFlow.model_validate_json(side): version for side, version in rows}
    return [SideRelease(side, found[side]) for side in in_order(found)]


def find(conn: Connection, name: str) -> SideRelease | None:
    return next((release for release in live(conn) if release.side.name == name), None)


def latest_number(conn: Connection) -> int:
    """Changes with any release of a side flow, and costs less than reading them."""
    return conn.scalar(select(func.max(_c.id)).where(_c.side_name.is_not(None))) or 0


def release(
    conn: Connection,
    name: str,
    side: SideFlow | None,
    version: str,
    author: str | None,
    now: float,
    configured: SideFlow | None = None,
) -> int:
    """With no `side`, the flow stops. Gives the release's number."""
    texts = {"side": side and side.model_dump_json(), "configured": configured and configured.model_dump_json()}
    adding = insert(flow_releases).values(side_name=name, version=version, author=author, created_at=now, **texts)
    number: int = conn.execute(adding.returning(_c.id)).scalar_one()
    return number


def release_from_settings(conn: Connection, wanted: Sequence[tuple[SideFlow, Flow]], now: float) -> None:
    """Only what the settings have changed since they were last read, so that no restart undoes a lead's work."""
    last = select(func.max(_c.id)).where(_c.side_name.is_not(None), _c.author.is_(None)).group_by(_c.side_name)
    texts = conn.scalars(select(_c.configured).where(_c.id.in_(last), _c.configured.is_not(None)))
    before = {side.name: side for side in map(SideFlow.model_validate_json, texts)}
    running = {release.side.name: release for release in live(conn)}
    for side, flow in wanted:
        was, current = before.pop(side.name, None), running.get(side.name)
        changes = {name: value for name, value in side if was is None or value != getattr(was, name)}
        if current is None and not changes.keys() - {"position"}:
            # A lead has removed it.
            continue
        after = current.side.but(**changes) if current else side
        # An upgrade may change what the same text extends.
        version = current.version if current and after.source != side.source else flow.version
        if changes or (current and version != current.version):
            versions.save(conn, flow, side.source, None, now)
            release(conn, side.name, after, version, None, now, side)
    for name in before.keys() & running.keys():
        release(conn, name, None, running[name].version, None, now)


def starting_text(shipped: str) -> str:
    return f"extends: {shipped}\n"
