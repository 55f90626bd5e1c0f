"""Who changed what in a ticket."""

import json
from typing import Any

from sqlalchemy import Connection, select

from bot.insight.names import staff_names
from bot.refusal import Refusal
from bot.store.paging import page_of
from bot.store.tables.conversations import ticket_changes
from bot.wire.paging import PageQuery
from bot.wire.traces import Timeline, TimelineChange, TimelineEvent
from graph.values import Language

_HAPPENINGS = ("decision", "note", "comment", "proposal", "event")


def timeline(conn: Connection, ticket_id: str, query: PageQuery, language: Language) -> Timeline:
    c, names = ticket_changes.c, staff_names(conn, language)
    fields: dict[str, Any] = {}
    events: list[TimelineEvent] = []
    for row in conn.execute(select(ticket_changes).where(c.ticket_id == ticket_id).order_by(c.revision)):
        changed = json.loads(row.changed)
        changed.pop("client_id", None)
        happened = {name: value for name in _HAPPENINGS if (value := changed.pop(name, None))}
        if "details" in changed:
            dropped = {name: None for name in fields if name.startswith("details.")}
            changed |= dropped | {f"details.{name}": value for name, value in changed.pop("details").items()}
        changes = [
            TimelineChange(field=name, before=fields.get(name), after=value)
            for name, value in changed.items()
            if fields.get(name) != value and (value != [] or name in fields)
        ]
        fields |= {change.field: change.after for change in changes}
        author = names.get(row.author, (None, row.author))[1] or None
        if events and events[-1].decision and not events[-1].changes and not happened and author == events[-1].author:
            # A decision is applied by the turn after it.
            events[-1] = events[-1].model_copy(update={"changes": changes})
            continue
        events.append(TimelineEvent(revision=row.revision, at=row.at, author=author, changes=changes, **happened))
    if not events:
        raise Refusal("not_found", "there is no such ticket")
    page, cursor = page_of(events, query)
    return Timeline(items=list(page), next=cursor)
