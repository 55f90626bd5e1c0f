"""A conversation as it happened, cut into visits.

A customer keeps one conversation for months, so figures count visits: a visit runs from a message to the close.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection, bindparam, select

from bot.insight.turn_facts import TurnFacts, facts_of
from bot.store import log as logs
from bot.store import traces as stored_traces
from bot.store.conversations import WITH_PEOPLE
from bot.store.log import LogEntry
from bot.store.tables.conversations import conversations, log, moves, traces
from bot.store.tables.insight import digests
from graph.state.turn import Trace
from graph.values import Holder, Kind, Role

TURNS: TypeAdapter[dict[int, TurnFacts]] = TypeAdapter(dict[int, TurnFacts])


class HolderChange(NamedTuple):
    at: float
    holder: str
    cause: str
    staff_id: str | None
    team: str | None = None


@dataclass(frozen=True)
class Visit:
    entries: list[LogEntry]
    moves: list[HolderChange]
    # By the position of each turn's last input.
    turns: dict[int, TurnFacts]

    @property
    def closed_at(self) -> float | None:
        return self.moves[-1].at if self.moves and self.moves[-1].holder == Holder.CLOSED else None

    @cached_property
    def handoff(self) -> HolderChange | None:
        return next((move for move in self.moves if move.holder in WITH_PEOPLE), None)

    @cached_property
    def messages(self) -> list[LogEntry]:
        """What the customer could see."""
        return [entry for entry in self.entries if entry.seq]

    @cached_property
    def replies(self) -> dict[int, list[LogEntry]]:
        """What each turn said."""
        said = defaultdict(list)
        for entry in self.messages:
            if entry.turn:
                said[entry.turn].append(entry)
        return {turn: said[turn] for turn in self.turns}

    @cached_property
    def rating(self) -> tuple[int, LogEntry] | None:
        """The last score, tapped or typed, and the request that it answered."""
        request: LogEntry | None = None
        rated: tuple[int, LogEntry] | None = None
        for entry in self.entries:
            facts = self.turns.get(entry.position)
            if entry.kind == Kind.RATING:
                request, rated = entry, (entry.score, entry) if entry.score else rated
            elif request and facts and facts.score:
                rated = facts.score, request
                request = None
        return rated

    @cached_property
    def completions(self) -> set[int]:
        """The turns that took the shop's word that it had carried a request out."""
        given = ((entry.position, json.loads(entry.input)) for entry in self.entries if entry.input and not entry.role)
        done = [position for position, one in given if one["type"] == "effect" and one["outcome"] == "ok"]
        return {min((turn for turn in self.turns if turn >= position), default=0) for position in done}

    @property
    def has_request(self) -> bool:
        return self.handoff is not None or any(facts.ran_flow for facts in self.turns.values())

    def inputs(self, kind: str) -> list[dict[str, Any]]:
        given = (json.loads(entry.input) for entry in self.entries if entry.input and not entry.role)
        return [one for one in given if one["type"] == kind]


@dataclass(frozen=True)
class Story:
    id: str
    channel: str
    revision: int
    entries: list[LogEntry]
    moves: list[HolderChange]
    turns: dict[int, TurnFacts]
    # The customer's latest.
    page: str = ""

    @cached_property
    def visits(self) -> list[Visit]:
        """Coming back only to say thanks, or to rate, belongs to the visit before."""
        found: list[Visit] = []
        for visit in self._stretches():
            if found and not visit.has_request:
                last = found.pop()
                found.append(Visit(last.entries + visit.entries, last.moves + visit.moves, last.turns | visit.turns))
            else:
                found.append(visit)
        return found

    def until(self, moment: float) -> "Story":
        """As it stood then, without a turn that was still to be answered."""
        entries = [entry for entry in self.entries if entry.at <= moment]
        late = {entry.turn for entry in self.entries if entry.at > moment}
        turns = {turn: facts for turn, facts in self.turns.items() if turn not in late}
        return replace(self, entries=entries, moves=[move for move in self.moves if move.at <= moment], turns=turns)

    def _stretches(self) -> Iterator[Visit]:
        # A reopening and the action that caused it are written together, and so share their time.
        reopened = {move.at: index for index, move in enumerate(self.moves) if move.cause == "reopened"}
        cuts: list[tuple[int, int]] = []
        for index, entry in enumerate(self.entries):
            if _is_customers(entry) and (not cuts or entry.at in reopened):
                cuts.append((index, reopened.pop(entry.at, 0)))
        for (first, first_move), (end, end_move) in pairwise([*cuts, (len(self.entries), len(self.moves))]):
            entries = self.entries[first:end]
            turns = {entry.position: self.turns[entry.position] for entry in entries if entry.position in self.turns}
            yield Visit(entries, self.moves[first_move:end_move], turns)


def _is_customers(entry: LogEntry) -> bool:
    return entry.role == Role.CUSTOMER or (entry.client_id or "").startswith("button:")


_IDS = bindparam("ids", expanding=True, type_=conversations.c.id.type)
_HEADS = (
    select(*conversations.c["id", "channel", "revision", "context"], digests.c.turns)
    .outerjoin(digests, digests.c.conversation_id == conversations.c.id)
    .where(conversations.c.id.in_(_IDS))
)
_ENTRIES = select(*log.c[LogEntry._fields]).where(log.c.conversation_id.in_(_IDS)).order_by(*log.primary_key)
_MOVES = select(*moves.c["conversation_id", *HolderChange._fields]).where(moves.c.conversation_id.in_(_IDS))
_TRACES = select(*traces.c["turn", "body"]).where(
    traces.c.conversation_id == bindparam("id"), traces.c.turn > bindparam("known")
)


def read_stories(conn: Connection, conversation_ids: Sequence[str]) -> list[Story]:
    """Only the traces that are new since the last digest are parsed."""
    ids = {"ids": list(conversation_ids)}
    stories = {
        row.id: Story(
            row.id, row.channel, row.revision, [], [], TURNS.validate_json(row.turns or "{}"), _page(row.context)
        )
        for row in conn.execute(_HEADS, ids)
    }
    for row in conn.execute(_ENTRIES, ids):
        stories[row[0]].entries.append(LogEntry._make(row))
    for entry in logs.archived(conn, conversation_ids):
        stories[entry.conversation_id].entries.append(entry)
    for conversation_id, *move in conn.execute(_MOVES.order_by(moves.c.number), ids):
        stories[conversation_id].moves.append(HolderChange(*move))
    for story in stories.values():
        for turn, body in conn.execute(_TRACES, {"id": story.id, "known": max(story.turns, default=0)}):
            story.turns[turn] = _facts(body)
    for trace in stored_traces.archived(conn, list(conversation_ids)):
        if trace.turn > max((turns := stories[trace.conversation_id].turns), default=0):
            turns[trace.turn] = _facts(trace.body)
    return list(stories.values())


def _page(context: str | None) -> str:
    return str(json.loads(context or "{}").get("url") or "")


def _facts(body: str) -> TurnFacts:
    try:
        return facts_of(Trace.model_validate_json(body))
    except ValidationError:
        return TurnFacts()
