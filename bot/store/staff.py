"""Accounts, their presence, and teams."""

import json
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from bot.store.tables.staff import presence, staff, teams
from bot.wire.staff import Staff

_c = staff.c


def where(conn: Connection, now: float, *conditions: ColumnElement[bool]) -> list[Staff]:
    connected = select(presence).where(presence.c.staff_id == _c.id, presence.c.until > now).exists()
    query = select(staff, connected.label("connected")).where(*conditions).order_by(_c.login)
    return [Staff(**{**row, "teams": json.loads(row["teams"])}) for row in conn.execute(query).mappings()]


def find(conn: Connection, staff_id: str, now: float) -> Staff | None:
    return next(iter(where(conn, now, _c.id == staff_id)), None)


def is_served(conn: Connection, team: str) -> bool:
    """Whether any enabled account has the team's work as its own."""
    memberships = map(json.loads, conn.scalars(select(_c.teams).where(~_c.disabled).distinct()))
    return any(not theirs or team in theirs for theirs in memberships)


def lock(conn: Connection, staff_id: str) -> None:
    conn.execute(select(_c.id).where(_c.id == staff_id).with_for_update())


def credentials(conn: Connection, name: str) -> tuple[str, str] | None:
    """The id and the password's hash."""
    row = conn.execute(select(_c.id, _c.password_hash).where(_c.login == name.casefold())).first()
    return (row.id, row.password_hash) if row else None


def add(conn: Connection, values: dict[str, Any]) -> None:
    conn.execute(insert(staff), {**_as_columns(values), "login": values["name"].casefold()})


def change(conn: Connection, /, staff_id: str, **values: Any) -> None:
    if values:
        conn.execute(update(staff).where(_c.id == staff_id).values(_as_columns(values)))


def _as_columns(values: dict[str, Any]) -> dict[str, Any]:
    return {**values, "teams": json.dumps(values["teams"])} if "teams" in values else values


def last_assigned(conn: Connection) -> dict[str, float]:
    return {staff_id: at or 0 for staff_id, at in conn.execute(select(_c.id, _c.assigned_at))}


def gone_since(conn: Connection, moment: float) -> set[str]:
    """Those who have had no socket since then, or may no longer have one."""
    gone = _c.disabled | _c.seen_at.is_(None) | (_c.seen_at < moment)
    return set(conn.execute(select(_c.id).where(gone)).scalars())


def set_present(conn: Connection, worker: str, staff_ids: set[str], now: float, until: float) -> None:
    """Replace the list of accounts that have a socket on this worker. Those who leave it were seen just now."""
    stale = (presence.c.worker == worker) | (presence.c.until < now)
    were_here = select(presence.c.staff_id).where(presence.c.worker == worker)
    conn.execute(update(staff).where(_c.id.in_(staff_ids) | _c.id.in_(were_here)).values(seen_at=now))
    conn.execute(delete(presence).where(stale))
    if staff_ids:
        conn.execute(insert(presence), [{"staff_id": one, "worker": worker, "until": until} for one in staff_ids])


def clear_presence(conn: Connection) -> None:
    conn.execute(delete(presence))


def team_names(conn: Connection) -> list[str]:
    return list(conn.execute(select(teams.c.name).order_by(teams.c.name)).scalars())


def add_team(conn: Connection, name: str) -> None:
    conn.execute(insert(teams), {"name": name})


def remove_team(conn: Connection, name: str) -> bool:
    return bool(conn.execute(delete(teams).where(teams.c.name == name)).rowcount)
