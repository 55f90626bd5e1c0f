"""Canned replies, and the record of their changes."""

import secrets
import time

from sqlalchemy import Connection, delete, insert, select, update

from bot.refusal import Refusal
from bot.store.tables.staff import canned
from bot.store.tables.studio import canned_changes
from bot.wire.staff import Canned, CannedEdit, CannedText

_c = canned.c


def every(conn: Connection) -> list[Canned]:
    return [Canned(**row) for row in conn.execute(select(canned).order_by(_c.shortcut)).mappings()]


def add(conn: Connection, new: CannedText, author: str = "kefu") -> Canned:
    made = Canned(id=secrets.token_hex(8), revision=1, shortcut=new.shortcut, text=new.text)
    _change(conn, made.id, None, made, author)
    return made


def edit(conn: Connection, canned_id: str, change: CannedEdit, author: str) -> Canned:
    before = _existing(conn, canned_id, change.revision)
    made = Canned(id=canned_id, revision=change.revision + 1, shortcut=change.shortcut, text=change.text)
    _change(conn, canned_id, before, made, author)
    return made


def remove(conn: Connection, canned_id: str, revision: int | None, author: str) -> None:
    _change(conn, canned_id, _existing(conn, canned_id, revision), None, author)


def recorded(conn: Connection, number: int) -> tuple[str, Canned | None, Canned | None]:
    """The id of the reply that a change touched, and the reply before and after."""
    row = conn.execute(select(canned_changes).where(canned_changes.c.number == number)).first()
    if row is None:
        raise Refusal("not_found", "there is no such change")
    before, after = (Canned.model_validate_json(body) if body else None for body in (row.before, row.after))
    return row.canned_id, before, after


def undo(conn: Connection, number: int, author: str) -> None:
    canned_id, before, after = recorded(conn, number)
    now = _locked(conn, canned_id)
    if (now and (now.shortcut, now.text)) != (after and (after.shortcut, after.text)):
        raise Refusal("changed_since", "this reply has been changed since; undo the later change first")
    # Revisions only rise, so that an editor who saw the old reply is not taken to have seen this one.
    revision = max(reply.revision for reply in (before, after, now) if reply) + 1
    _change(conn, canned_id, now, before and before.model_copy(update={"revision": revision}), author)


def _change(conn: Connection, canned_id: str, before: Canned | None, after: Canned | None, author: str) -> None:
    if after is None:
        conn.execute(delete(canned).where(_c.id == canned_id))
    elif conn.execute(select(_c.id).where(_c.shortcut == after.shortcut, _c.id != canned_id)).first():
        raise Refusal("conflict", f"the shortcut {after.shortcut} is taken")
    else:
        conn.execute((update(canned).where(_c.id == canned_id) if before else insert(canned)).values(dict(after)))
    bodies = {"before": before and before.model_dump_json(), "after": after and after.model_dump_json()}
    conn.execute(insert(canned_changes).values(canned_id=canned_id, **bodies, author=author, created_at=time.time()))


def _locked(conn: Connection, canned_id: str) -> Canned | None:
    row = conn.execute(select(canned).where(_c.id == canned_id).with_for_update()).mappings().first()
    return Canned(**row) if row else None


def _existing(conn: Connection, canned_id: str, revision: int | None) -> Canned:
    if (reply := _locked(conn, canned_id)) is None:
        raise Refusal("not_found", "there is no such canned reply")
    if revision not in (None, reply.revision):
        raise Refusal("conflict", "somebody else has changed this reply; load it again")
    return reply
