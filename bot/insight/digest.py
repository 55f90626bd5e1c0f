"""Turning conversations that have changed into visits, tallies and unsettled questions.

A conversation is always derived whole and replaces what it gave before, so reading it twice is harmless.
"""

import json
import secrets
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, bindparam, case, delete, select, union, update

from bot.insight import state
from bot.insight.marks import intent_of, marks_of, reason_of
from bot.insight.outcomes import outcome_of
from bot.insight.story import DEMO_CHANNEL, TURNS, Story, Visit, read_stories
from bot.insight.tallies import replace_visits
from bot.insight.unsettled import unsettled_in
from bot.settings import Settings
from bot.store.database import Database
from bot.store.tables.conversations import conversations, moves
from bot.store.tables.insight import digests, questions, visits
from bot.wire.gaps import GapKind, GapState
from graph.values import Holder, Role

BATCH = 20
# A change may be committed this long after its own time, or be stamped by a worker whose clock is behind.
OVERLAP_S = 60
_OPENING_CHARS = 120
_c, _d, _q = conversations.c, digests.c, questions.c


class Digest(NamedTuple):
    story: Story
    turns: str
    visits: list[dict[str, Any]]
    questions: list[dict[str, Any]]


def nudge(conn: Connection, conversation_id: str) -> None:
    """Have a conversation read again after a change that leaves its own row as it was."""
    token = secrets.token_hex(4)
    statement = state.upsert(conn, digests).values(conversation_id=conversation_id, revision=0, nudge=token, turns="{}")
    conn.execute(statement.on_conflict_do_update(index_elements=[_d.conversation_id], set_={"nudge": token}))


def digest_now(db: Database, settings: Settings) -> None:
    for _ in digest_changes(db, settings.timezone):
        pass


def digest_changes(db: Database, zone: ZoneInfo) -> Iterator[None]:
    """Pauses before each short batch, so that the caller sets the pace. With nothing to do it writes nothing."""
    began = time.time()
    changed = db.read_now(_changed, zone)
    for start in range(0, len(changed), BATCH):
        yield
        stories = db.read_now(read_stories, changed[start : start + BATCH])
        db.write_now(save, [derive(story, zone) for story in stories])
    if changed:
        db.write_now(state.put, "digested", f"{zone.key} {began}")


def _changed(conn: Connection, zone: ZoneInfo) -> list[str]:
    zone_then, _, through = (state.get(conn, "digested") or f"{zone.key} 0").partition(" ")
    if zone_then != zone.key:
        # Every visit may belong to another day now.
        return list(conn.scalars(select(_c.id).where(_c.position > 0)))
    since = float(through) - OVERLAP_S
    unread = select(_c.id).where(
        ~select(_d.revision).where(_d.conversation_id == _c.id, _d.revision == _c.revision).exists()
    )
    # Naming every holder lets the desk's index on (holder, updated_at) serve.
    spoken = unread.where(_c.holder.in_(list(Holder)), _c.updated_at > since)
    moved = unread.where(_c.id.in_(select(moves.c.conversation_id).where(moves.c.at > since)))
    return list(conn.scalars(union(spoken, moved, select(_d.conversation_id).where(_d.nudge.is_not(None)))))


def derive(story: Story, zone: ZoneInfo) -> Digest:
    shared = {"conversation_id": story.id, "demo": story.channel == DEMO_CHANNEL}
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
        "marks": json.dumps(marks_of(visit, outcome, began), ensure_ascii=False, separators=(",", ":")),
        "check_at": visit.closed_at,
        "judge_at": None,
    }


def save(conn: Connection, made: Sequence[Digest]) -> None:
    """Leaves out what has been erased meanwhile, or saved from a later reading by another worker."""
    state.lock(conn)
    stored = select(_c.id, _d.revision).outerjoin(digests, _d.conversation_id == _c.id)
    known = {id: revision or 0 for id, revision in conn.execute(stored.where(_c.id.in_([m.story.id for m in made])))}
    made = [one for one in made if one.story.id in known and known[one.story.id] <= one.story.revision]
    if not made:
        return
    ids = [one.story.id for one in made]
    replace_visits(conn, ids, _with_checks_kept(conn, ids, [row for one in made for row in one.visits]))
    _replace_questions(conn, ids, [row for one in made for row in one.questions])
    statement = state.upsert(conn, digests)
    new = statement.excluded
    changes = {"revision": new.revision, "turns": new.turns}
    rows = [{"conversation_id": one.story.id, "revision": one.story.revision, "turns": one.turns} for one in made]
    conn.execute(statement.on_conflict_do_update(index_elements=[_d.conversation_id], set_=changes), rows)
    if heeded := [{"id": one.story.id, "seen": one.story.nudge} for one in made if one.story.nudge]:
        # A nudge that came after the reading stays.
        cleared = case((_d.nudge == bindparam("seen"), None), else_=_d.nudge)
        conn.execute(update(digests).where(_d.conversation_id == bindparam("id")).values(nudge=cleared), heeded)


def _with_checks_kept(conn: Connection, ids: list[str], rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A visit that has not changed is not checked again each time that its customer comes back."""
    same = ("conversation_id", "number", "closed_at", "last_position", "rating")
    query = select(visits.c[*same, "check_at", "judge_at"]).where(visits.c.conversation_id.in_(ids))
    was = {row[: len(same)]: {"check_at": row.check_at, "judge_at": row.judge_at} for row in conn.execute(query)}
    return [row | was.get(tuple(row[name] for name in same), {}) for row in rows]


def _replace_questions(conn: Connection, ids: list[str], rows: list[dict[str, Any]]) -> None:
    """A question keeps what the support lead decided about it, and its group unless a pick now says better."""
    key = ("conversation_id", "position", "part")
    theirs = delete(questions).where(_q.conversation_id.in_(ids)).returning(*_q[*key, "kind", "gap_id", "state"])
    was = {row[: len(key)]: row for row in conn.execute(theirs)}
    kept = []
    for row in rows:
        old = was.get(tuple(row[name] for name in key))
        stays = old and (old.kind == row["kind"] or row["kind"] != GapKind.PICKED)
        kept.append(
            row | {"gap_id": old.gap_id if old and stays else None, "state": old.state if old else GapState.OPEN}
        )
    if kept:
        conn.execute(questions.insert(), kept)
