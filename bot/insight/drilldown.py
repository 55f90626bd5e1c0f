"""The conversations behind a figure."""

import json
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, or_, select, true

from bot.insight import labels
from bot.insight.names import NO_TITLES, Titles
from bot.insight.period import Period
from bot.refusal import Refusal
from bot.store.paging import newest_first, next_cursor
from bot.store.tables.insight import visits
from bot.store.tables.staff import staff
from bot.wire.paging import PageQuery
from bot.wire.reports import RESOLVED, Outcome, ReportVisit, ReportVisits

FIGURES = (
    *("outcome", "resolved", "open", "hour", "intent", "reason", "first_response", "wait", "unanswered", "rating"),
    "sentiment",
    *("request", "entry", "agent", "agent_decision", "model", "model_failed", "guard_blocked", *labels.LABELS),
)
_v = visits.c


def visits_behind(
    conn: Connection, period: Period, figure: str, page: PageQuery, titles: Titles = NO_TITLES
) -> ReportVisits:
    """The newest first."""
    start, end = period.moments
    query = select(visits).where(_v.started_at >= start, _v.started_at < end, _counted_in(conn, figure))
    if period.channel:
        query = query.where(_v.channel == period.channel)
    rows = conn.execute(newest_first(query, _v.started_at, _v.conversation_id, page)).all()
    following = next_cursor([(row.started_at, row.conversation_id) for row in rows], page)
    items = [_view(row, titles) for row in rows[: page.limit]]
    return ReportVisits(items=items, next=following, time_zone=period.zone.key)


def _counted_in(conn: Connection, figure: str) -> ColumnElement[bool]:
    name, _, key = figure.partition(":")
    if not figure:
        return true()
    if name not in FIGURES:
        raise Refusal("invalid", f"figure: it must start with one of {', '.join(FIGURES)}")
    if name == "resolved":
        return _v.outcome.in_(RESOLVED)
    if name in ("outcome", "intent", "reason") and key:
        return _v[name] == key
    if name in labels.LABELS:
        return labels.was_given(name, key)
    if name == "request" and key:
        return or_(*(_marked(name, f"{key}:{outcome}") for outcome in Outcome))
    if name == "agent_decision":
        # Decisions are signed with the login.
        key = conn.scalar(select(staff.c.name).where(staff.c.id == key)) or key
    return _marked(name, key)


def _marked(name: str, key: str) -> ColumnElement[bool]:
    """Without a key, any mark of the figure will do."""
    quoted = json.dumps(f"{name}:{key}", ensure_ascii=False)
    return _v.marks.contains(quoted if key else quoted[:-1], autoescape=True)


def _view(row: Row[*tuple[Any, ...]], titles: Titles) -> ReportVisit:
    marks = [mark.partition(":") for mark in json.loads(row.marks)]
    keys = {figure: key for figure, _, key in marks}
    requests = [key.rpartition(":")[0] for figure, _, key in marks if figure == "request"]
    more = {
        "session_id": row.conversation_id,
        "requests": [titles.get(name, name) for name in requests],
        "first_response_s": keys.get("first_response"),
        "wait_s": keys.get("wait"),
    }
    return ReportVisit.model_validate({**row._mapping, **more})
