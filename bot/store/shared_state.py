"""Named values that all workers share, and the lock under which derived rows change."""

from typing import Any

from sqlalchemy import Connection, Table, select
from sqlalchemy.dialects import postgresql, sqlite

from bot.store.tables.insight import insight_state

_c = insight_state.c


def upsert(conn: Connection, table: Table) -> Any:
    """An insert that takes `on_conflict_do_update` and `on_conflict_do_nothing`, on either database."""
    return (postgresql if conn.dialect.name == "postgresql" else sqlite).insert(table)


def get(conn: Connection, name: str) -> str | None:
    value: str | None = conn.scalar(select(_c.value).where(_c.name == name))
    return value


def put(conn: Connection, name: str, value: str) -> None:
    statement = upsert(conn, insight_state).values(name=name, value=value)
    conn.execute(statement.on_conflict_do_update(index_elements=[_c.name], set_={"value": value}))


def lock(conn: Connection) -> None:
    """Held until the transaction ends. No turn ever waits for it."""
    if conn.dialect.name == "postgresql":
        put(conn, "lock", "")


def take_lease(conn: Connection, name: str, worker: str, now: float, until: float) -> bool:
    lock(conn)
    owner, _, lapses = (get(conn, name) or " 0").partition(" ")
    if owner != worker and float(lapses) > now:
        return False
    put(conn, name, f"{worker} {until}")
    return True
