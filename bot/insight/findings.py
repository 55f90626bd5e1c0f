"""Stored quality findings: making them for closed visits, listing them, and reviewing one."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, RowMapping, delete, func, select, update

from bot.insight import rules
from bot.insight.checks import LookUp, QualityFault, check
from bot.insight.names import staff_names
from bot.insight.story import Story, Visit, read_stories
from bot.refusal import Refusal
from bot.store import shared_state
from bot.store.conversations import DEMO_CHANNEL
from bot.store.database import Database
from bot.store.paging import newest_first, next_cursor
from bot.store.tables.insight import findings, visits
from bot.wire.quality import Finding, FindingAuthor, FindingKind, FindingQuery, FindingReview, Findings, FindingState
from graph.values import Language

log = logging.getLogger(__name__)

BATCH = 20
# The customer may yet rate it, and the model should read it only once.
JUDGE_AFTER_S = 60
_EXCERPT_CHARS = 500
_f, _v = findings.c, visits.c


class Due(NamedTuple):
    story: Story
    number: int
    # The value of the column that made it due.
    since: float

    @property
    def visit(self) -> Visit | None:
        """None if it has changed shape since it was digested. It will be digested, and be due, again."""
        every = self.story.visits
        return every[self.number] if self.number < len(every) and every[self.number].closed_at else None

    @property
    def row(self) -> tuple[ColumnElement[bool], ...]:
        return _v.conversation_id == self.story.id, _v.number == self.number


def due(conn: Connection, column: Column[Any], now: float, limit: int) -> list[Due]:
    """A conversation is read whole, so all of its visits that are due come together."""
    ids = list(set(conn.scalars(select(_v.conversation_id).where(column <= now).order_by(column).limit(limit))))
    if not ids:
        return []
    stories = {story.id: story for story in read_stories(conn, ids)}
    theirs = conn.execute(select(_v.conversation_id, _v.number, column).where(_v.conversation_id.in_(ids)))
    return [Due(stories[id], number, since) for id, number, since in theirs if since is not None and since <= now]


def check_some(db: Database, look_up: LookUp, now: float) -> int:
    """One short batch of closed visits. Returns their number."""
    current, checked = db.read_now(rules.current), []
    for one in db.read_now(due, _v.check_at, now, BATCH):
        try:
            checked.append((one, check(one.visit, current, look_up) if one.visit else []))
        except Exception:
            log.exception("a conversation was left unchecked", extra={"conversation_id": one.story.id})
            checked.append((one, []))
    if checked:
        db.write_now(_save_checked, checked, FindingKind.JUDGEMENT in current.checks)
    return len(checked)


def _save_checked(conn: Connection, checked: Sequence[tuple[Due, list[QualityFault]]], judged: bool) -> None:
    shared_state.lock(conn)
    for one, found in checked:
        changes: dict[str, float | None] = {"check_at": None}
        # Tokens are spent neither on the demo's history nor on checking again under new rules.
        if judged and one.visit and one.since == one.visit.closed_at and one.story.channel != DEMO_CHANNEL:
            changes["judge_at"] = one.since + JUDGE_AFTER_S
        as_read = _v.check_at == one.since, _v.last_position <= one.story.entries[-1].position
        if conn.execute(update(visits).where(*one.row, *as_read).values(changes)).rowcount:
            replace(conn, one, found, _f.kind != FindingKind.JUDGEMENT)


def replace(conn: Connection, one: Due, found: Sequence[QualityFault], which: ColumnElement[bool]) -> None:
    """A finding's id comes from what it is about, so one that has been reviewed or noted stays as it is."""
    theirs = _f.conversation_id == one.story.id, _f.visit == one.number
    conn.execute(delete(findings).where(*theirs, which, _f.state == FindingState.OPEN, _f.note == ""))
    rows = [
        {
            "id": hashlib.blake2b(
                f"{one.story.id} {entry.position} {kind} {author}".encode(), digest_size=10
            ).hexdigest(),
            "conversation_id": one.story.id,
            "visit": one.number,
            "position": entry.position,
            "at": entry.at,
            "kind": kind,
            "author": author,
            "excerpt": entry.text[:_EXCERPT_CHARS],
            "found": words,
            "amount": amount,
            "demo": one.story.channel == DEMO_CHANNEL,
            "state": FindingState.OPEN,
            "note": "",
        }
        for kind, author, entry, words, amount in found
    ]
    if rows:
        conn.execute(shared_state.upsert(conn, findings).on_conflict_do_nothing(), rows)


def listed(conn: Connection, query: FindingQuery, language: Language) -> Findings:
    names = staff_names(conn, language)
    kinds: Counter[str] = Counter()
    authors: Counter[str] = Counter()
    counts = select(_f.kind, _f.author, func.count()).where(_f.state == query.state).group_by(_f.kind, _f.author)
    for kind, author, count in conn.execute(counts):
        kinds[kind] += count
        authors[author] += count
    wanted = [_f[name] == value for name in ("state", "kind", "author") if (value := getattr(query, name))]
    rows = conn.execute(newest_first(select(findings).where(*wanted), _f.at, _f.id, query)).mappings().all()
    return Findings(
        items=[_view(row, names) for row in rows[: query.limit]],
        next=next_cursor([(row["at"], row["id"]) for row in rows], query),
        kinds=kinds,
        authors=[FindingAuthor(id=id, name=_name(id, names), count=count) for id, count in authors.most_common()],
    )


def review(conn: Connection, id: str, verdict: FindingReview, by: str, now: float, language: Language) -> Finding:
    shared_state.lock(conn)
    changes = update(findings).where(_f.id == id).values(**dict(verdict), reviewed_by=by, reviewed_at=now)
    row = conn.execute(changes.returning(findings)).mappings().first()
    if row is None:
        raise Refusal("not_found", "there is no such finding")
    return _view(row, staff_names(conn, language))


def _view(row: RowMapping, names: dict[str, tuple[str, str]]) -> Finding:
    more = {"session_id": row["conversation_id"], "author_name": _name(row["author"], names)}
    return Finding.model_validate({**row, **more})


def _name(author: str, names: dict[str, tuple[str, str]]) -> str | None:
    """An account's login may be "bot"."""
    id, name = names.get(author, (None, None))
    return name if id == author else None
