"""A channel's row: what an admin saved, what its adapter remembers, and which worker pulls it."""

import contextlib
import json
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import IntegrityError

from bot.store.tables.channels import channels

_c = channels.c


class ChannelRow(NamedTuple):
    name: str
    # What an admin saved on the page, as JSON. Secrets are kept whole, because the service needs them.
    settings: str | None = None
    # The adapter's cursors, as JSON.
    state: str = "{}"
    # A count, so that the worker that pulls notices a callback that another one got.
    pulls_asked: int = 0
    lease_owner: str | None = None
    lease_until: float = 0
    # The last one, as JSON.
    error: str | None = None


_EVERY = select(*(_c[name] for name in ChannelRow._fields))


def every(conn: Connection) -> dict[str, ChannelRow]:
    return {row.name: ChannelRow(*row) for row in conn.execute(_EVERY)}


def locked(conn: Connection, name: str) -> ChannelRow:
    """A channel gets its row when something is first kept for it."""
    query = _EVERY.where(_c.name == name).with_for_update()
    if (row := conn.execute(query).first()) is None:
        # Another worker may be adding it at this moment.
        with contextlib.suppress(IntegrityError), conn.begin_nested():
            conn.execute(insert(channels), ChannelRow(name)._asdict())
        row = conn.execute(query).one()
    return ChannelRow(*row)


def change(conn: Connection, name: str, **values: object) -> None:
    conn.execute(update(channels).where(_c.name == locked(conn, name).name).values(values))


def state_of(conn: Connection, name: str) -> dict[str, str]:
    return dict(json.loads(conn.scalar(select(_c.state).where(_c.name == name)) or "{}"))


def add_to_state(conn: Connection, name: str, values: Mapping[str, str]) -> None:
    change(conn, name, state=json.dumps(json.loads(locked(conn, name).state) | dict(values)))


def ask_for_pull(conn: Connection, name: str) -> None:
    change(conn, name, pulls_asked=(_c.pulls_asked + 1) % 1_000_000)


def take_lease(conn: Connection, name: str, owner: str, now: float, until: float) -> bool:
    """Also renews one's own."""
    row = locked(conn, name)
    if ours := row.lease_owner == owner or row.lease_until < now:
        change(conn, name, lease_owner=owner, lease_until=until)
    return ours


def free_leases(conn: Connection, owner: str | None = None) -> None:
    held = _c.lease_owner == owner if owner else _c.lease_owner.is_not(None)
    conn.execute(update(channels).where(held).values(lease_owner=None, lease_until=0))
