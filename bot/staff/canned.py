"""Canned replies."""

import secrets

from sqlalchemy import Connection, delete, insert, select, update

from bot.refusal import Refusal
from bot.store.tables.staff import canned
from bot.wire.staff import Canned, CannedEdit, CannedText

_c = canned.c


def every(conn: Connection) -> list[Canned]:
    return [Canned(**row) for row in conn.execute(select(canned).order_by(_c.shortcut)).mappings()]


def add(conn: Connection, new: CannedText) -> Canned:
    made = Canned(id=secrets.token_hex(8), revision=1, shortcut=new.shortcut, text=new.text)
    _check_shortcut(conn, made)
    conn.execute(insert(canned), made.model_dump())
    return made


def edit(conn: Connection, canned_id: str, change: CannedEdit) -> Canned:
    if _locked(conn, canned_id).revision != change.revision:
        raise Refusal("conflict", "somebody else has changed this reply; load it again")
    made = Canned(id=canned_id, revision=change.revision + 1, shortcut=change.shortcut, text=change.text)
    _check_shortcut(conn, made)
    conn.execute(update(canned).where(_c.id == canned_id).values(made.model_dump()))
    return made


def remove(conn: Connection, canned_id: str) -> None:
    conn.execute(delete(canned).where(_c.id == _locked(conn, canned_id).id))


def _locked(conn: Connection, canned_id: str) -> Canned:
    row = conn.execute(select(canned).where(_c.id == canned_id).with_for_update()).mappings().first()
    if row is None:
        raise Refusal("not_found", "there is no such canned reply")
    return Canned(**row)


def _check_shortcut(conn: Connection, reply: Canned) -> None:
    if conn.execute(select(_c.id).where(_c.shortcut == reply.shortcut, _c.id != reply.id)).first():
        raise Refusal("conflict", f"the shortcut {reply.shortcut} is taken")
