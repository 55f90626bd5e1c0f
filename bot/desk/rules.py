"""The desk's settings as edited in the console. They lie over the file's, key by key, on every worker."""

import json
import time
from typing import Any

from sqlalchemy import Connection, select, update

from bot.refusal import Refusal
from bot.settings import Settings
from bot.settings.groups import Desk
from bot.settings.hours import Calendar
from bot.store import staff
from bot.store.shared_state import upsert
from bot.store.tables.desk import desk_rules
from bot.turns.committer import Committer
from bot.wire.desk import DeskChange, DeskRules, DeskSetup

_c = desk_rules.c


class LiveRules:
    """Keeps the committer's settings current. Other workers see a change at their next refresh."""

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._file = committer.settings
        self._revision = 0
        self._changed: list[str] = []

    async def refresh(self) -> None:
        revision, changed = await self._committer.db.read(_stored)
        if revision > self._revision:
            self._revision, self._changed = revision, list(changed)
            self._committer.settings = _with(self._file, changed)

    async def setup(self) -> DeskSetup:
        await self.refresh()
        settings = self._committer.settings
        return DeskSetup(
            rules=settings.desk,
            revision=self._revision,
            changed=self._changed,
            time_zone=settings.timezone.key,
            open_now=Calendar(settings.desk, settings.timezone).is_open(time.time()),
        )

    async def change(self, change: DeskChange) -> DeskSetup:
        await self._committer.db.write(_change, self._file.desk, change)
        return await self.setup()

    def back_to_the_file(self) -> DeskChange:
        return DeskChange.model_construct(**{name: getattr(self._file.desk, name) for name in DeskRules.model_fields})


def teams_named(rules: DeskRules) -> set[str]:
    return {team for policy in rules.policies for team in (*policy.teams, policy.escalate_to) if team}


def _with(settings: Settings, changed: dict[str, Any]) -> Settings:
    return settings.model_copy(update={"desk": Desk.model_validate(dict(settings.desk) | changed)})


def _stored(conn: Connection) -> tuple[int, dict[str, Any]]:
    row = conn.execute(select(_c.revision, _c.changed)).first()
    return (row.revision, json.loads(row.changed)) if row else (0, {})


def _change(conn: Connection, file: Desk, change: DeskChange) -> None:
    # The upsert takes the row's lock.
    first = upsert(conn, desk_rules).values(id="desk", revision=1, changed="{}")
    conn.execute(first.on_conflict_do_update(index_elements=[_c.id], set_={"revision": _c.revision + 1}))
    revision, changed = _stored(conn)
    if change.revision not in (None, revision - 1):
        raise Refusal("stale_edit", "somebody else has changed the desk's settings; read them again")
    if unknown := teams_named(change) - teams_named(file) - set(staff.team_names(conn)):
        raise Refusal("unknown_team", f"there is no team named {min(unknown)}")
    given = change.model_fields_set - {"revision"}
    differing = {name for name in given if getattr(change, name) != getattr(file, name)}
    kept = {name: value for name, value in changed.items() if name not in given}
    conn.execute(
        update(desk_rules).values(changed=json.dumps(kept | change.model_dump(mode="json", include=differing)))
    )
