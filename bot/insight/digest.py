"""Turning conversations that have changed into visits, tallies and unsettled questions.

A conversation is always derived whole and replaces what it gave before, so reading it twice is harmless.
"""

import json
import logging
import time
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, bindparam, case, delete, select, update

from bot.insight import experiment_outcomes
from bot.insight.outcomes import outcome_of
from bot.insight.story import TURNS, Story, Visit, read_stories
from bot.insight.tallies import replace_visits
from bot.insight.unsettled import unsettled_in
from bot.insight.visit_counts import counts_of, intent_of, reason_of
from bot.store import shared_state
from bot.store.conversations import DEMO_CHANNEL, DIGEST_DELAY_S
from bot.store.database import Database
from bot.store.tables.conversations import conversations
from bot.store.tables.insight import digests, questions, visits
from bot.wire.gaps import GapKind, GapState
from graph.values import Role

log = logging.getLogger(__name__)

# A batch ends at either limit, and has at least one conversation.
BATCH, BATCH_ROWS = 25, 250
_MARKED_AT_ONCE = 1000
_OPENING_CHARS = 120
_c, _d, _q = conversations.c, digests.c, questions.c
_QUESTION_KEY = ("conversation_id", "position", "part")
# One that has changed since it was read waits again.
_MARK_AS_READ = (
    update(conversations)
    .where(_c.id == bindparam("key"))
    .values(digest_at=case((_c.revision != bindparam("seen"), bindparam("again", type_=_c.digest_at.type))))
)


class Digest(NamedTuple):
    story: Story
    turns: str
    visits: list[dict[str, Any]]
    questions: list[dict[str, Any]]


def digest_some(db: Database, zone: ZoneInfo, now: float) -> int:
    """One short batch of those that are due. Returns their number."""
    made = []
    for story in db.read_now(_due, now):
        try:
            made.append(derive(story, zone))
        except Exception:
            # Or it would stay at the head of the line, and hold up all the others.
            log.exception("a conversation was left out of the reports", extra={"conversation_id": story.id})
            made.append(Digest(story, "{}", [], []))
    if made:
        db.write_now(save, made)
    return len(made)


def _due(conn: Connection, now: float) -> list[Story]:
    rows = conn.execute(select(_c.id, _c.position).where(_c.digest_at <= now).order_by(_c.digest_at).limit(BATCH)).all()
    totals = accumulate(row.position for row in rows)
    ids = [row.id for row, total in zip(rows, totals, strict=True) if total <= BATCH_ROWS or row is rows[0]]
    return read_stories(conn, ids) if ids else []


async def follow_zone(db: Database, zone: ZoneInfo) -> None:
    """In another time zone any visit may belong to another day, so all are derived again."""
    if await db.read(shared_state.get, "zone") != zone.key:
        last: str | None = ""
        while last is not None:
            last = await db.write(_mark_some_as_due, last)
        await db.write(shared_state.put, "zone", zone.key)


def _mark_some_as_due(conn: Connection, after: str) -> str | None:
    some = select(_c.id).where(_c.id > after, _c.position > 0).order_by(_c.id).limit(_MARKED_AT_ONCE)
    ids = conn.scalars(some).all()
    conn.execute(update(conversations).where(_c.id.in_(ids)).values(digest_at=time.time()))
    return ids[-1] if ids else None


def derive(story: Story, zone: ZoneInfo) -> Digest:
    shared = {"conversation_id": story.id, "demo": story.channel == DEMO_CHANNEL}
    shared |= {"channel": story.channel, "page": story.page}
    return Digest(
        story,
        TURNS.dump_json(story.turns, exclude_defaults=True).decode(),
        [_visit_row(story, number, visit, zone) for number, visit in enumerate(story.visits)],
        [one._asdict() | shared for visit in story.visits for one in unsettled_in(visit)],
    )


def _visit_row(story: Story, number: int, visit: Visit, zone: ZoneInfo) -> dict[str, Any]:
    first, outcome = visit.entries[0], outcome_of(visit)
    began = datetime.fromtimestamp(first.at, zone)
    said = [entry for entry in visit.messages if entry.role == Role.CUSTOMER and entry.text]
    requests = (entry for entry in said if entry.position in visit.turns and visit.turns[entry.position].ran_flow)
    return {
        "conversation_id": story.id,
        "number": number,
        "started_at": first.at,
        "closed_at": visit.closed_at,
        "day": began.date().isoformat(),
        "channel": story.channel,
        "flow_version": next((facts.flow_version for facts in visit.turns.values()), None),
        "outcome": outcome,
        "intent": intent_of(visit),
        "reason": reason_of(visit),
        "rating": visit.rating[0] if visit.rating else None,
        "opening": next(requests, said[0] if said else first).text[:_OPENING_CHARS],
        "first_position": first.position,
        "last_position": visit.entries[-1].position,
        "marks": json.dumps(counts_of(visit, outcome, began), ensure_ascii=False, separators=(",", ":")),
        "check_at": visit.closed_at,
        "judge_at": None,
    }


def save(conn: Connection, made: Sequence[Digest]) -> None:
    """Leaves out what has been erased meanwhile, or saved from a later reading by another worker."""
    shared_state.lock(conn)
    stored = select(_c.id, _d.revision).outerjoin(digests, _d.conversation_id == _c.id)
    known = {id: revision or 0 for id, revision in conn.execute(stored.where(_c.id.in_([m.story.id for m in made])))}
    made = [one for one in made if one.story.id in known and known[one.story.id] <= one.story.revision]
    if not made:
        return
    ids = [one.story.id for one in made]
    replace_visits(conn, ids, _with_checks_kept(conn, ids, [row for one in made for row in one.visits]))
    _replace_questions(conn, ids, [row for one in made for row in one.questions])
    experiment_outcomes.record(conn, [one.story for one in made if one.visits])
    statement = shared_state.upsert(conn, digests)
    new = statement.excluded
    changes = {"revision": new.revision, "turns": new.turns}
    rows = [{"conversation_id": one.story.id, "revision": one.story.revision, "turns": one.turns} for one in made]
    conn.execute(statement.on_conflict_do_update(index_elements=[_d.conversation_id], set_=changes), rows)
    now = time.time()
    read = [
        {"key": story.id, "seen": story.revision, "again": now + len(story.entries) * DIGEST_DELAY_S}
        for story, *_ in made
    ]
    conn.execute(_MARK_AS_READ, read)


def _with_checks_kept(conn: Connection, ids: list[str], rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A visit that has not changed is not checked again each time that its customer comes back."""
    same = ("conversation_id", "number", "closed_at", "last_position", "rating")
    query = select(*visits.c[*same, "check_at", "judge_at"]).where(visits.c.conversation_id.in_(ids))
    was = {row[: len(same)]: {"check_at": row.check_at, "judge_at": row.judge_at} for row in conn.execute(query)}
    return [row | was.get(tuple(row[name] for name in same), {}) for row in rows]


def _replace_questions(conn: Connection, ids: list[str], rows: list[dict[str, Any]]) -> None:
    """A question keeps what the support lead decided about it, and its group unless a pick now says better."""
    theirs = conn.execute(select(questions).where(_q.conversation_id.in_(ids))).mappings()
    stale = {tuple(row[name] for name in _QUESTION_KEY): row for row in theirs}
    fresh = []
    for row in rows:
        old = stale.get(key := tuple(row[name] for name in _QUESTION_KEY))
        # The customer may have gone on to another page since.
        row = row | {"page": old["page"]} if old else row
        if old and row.items() <= dict(old).items():
            del stale[key]
            continue
        same_kind = old and old["kind"] == row["kind"]
        grouped = same_kind or row["kind"] != GapKind.PICKED
        kept = {name: old[name] if old and grouped else None for name in ("gap_id", "own_gap_id")}
        kept["refused_answer"] = old["refused_answer"] if old and same_kind else None
        fresh.append(row | kept | {"state": old["state"] if old else GapState.OPEN})
    if stale:
        one = delete(questions).where(*(_q[name] == bindparam(name) for name in _QUESTION_KEY))
        conn.execute(one, [dict(zip(_QUESTION_KEY, key, strict=True)) for key in stale])
    if fresh:
        conn.execute(questions.insert(), fresh)
