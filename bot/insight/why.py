"""A turn's trace, with what the turn heard and said."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection

from bot.conversation.work import read_conversation
from bot.insight.turn_facts import confidence_of
from bot.knowledge.live import LiveKnowledge
from bot.refusal import Refusal
from bot.store import log, tickets, traces
from bot.store.log import LogEntry
from bot.store.paging import number_in
from bot.store.traces import StoredTrace
from bot.wire.paging import PageQuery
from bot.wire.traces import TurnBlock, TurnCandidate, TurnLookup, TurnMeaning, TurnReply, TurnRun, TurnTrace, TurnTraces
from graph.engine.definition import Flow
from graph.state.turn import Trace
from graph.values import Language, Role
from kb.text import has_chinese

M = TypeVar("M", bound=BaseModel)


def one_trace(conn: Connection, conversation_id: str, turn: int) -> TurnTrace:
    row = next(iter(traces.after(conn, conversation_id, turn - 1, 1)), None)
    if row is None or row.turn != turn:
        raise Refusal("not_found", "there is no such trace; old traces are deleted")
    return _view(conn, row, log.whole(conn, conversation_id))


def traces_of(conn: Connection, conversation_id: str, query: PageQuery) -> TurnTraces:
    read_conversation(conn, conversation_id)
    after = number_in(query.cursor, "invalid") if query.cursor else 0
    rows, entries = traces.after(conn, conversation_id, after, query.limit + 1), log.whole(conn, conversation_id)
    items = [_view(conn, row, entries) for row in rows[: query.limit]]
    return TurnTraces(items=items, next=str(items[-1].turn) if rows[query.limit :] else None)


def _view(conn: Connection, row: StoredTrace, entries: list[LogEntry]) -> TurnTrace:
    trace = Trace.model_validate_json(row.body)
    # The turn before may have said nothing, or its trace may be gone, so both are asked.
    spoke = (one.turn for one in entries if one.turn and one.turn < row.turn)
    before = max([traces.last_turn_before(conn, row.conversation_id, row.turn), *spoke])
    inputs = [one for one in entries if one.input and before < one.position <= row.turn]
    said = [one for one in entries if one.turn == row.turn and one.position > row.turn]
    runs = _runs(conn, trace)
    own = {"runs": runs, "flow_version": runs[0].flow_version if runs else trace.flow_version}
    return TurnTrace(
        session_id=row.conversation_id,
        turn=row.turn,
        at=row.at,
        heard=[given.text for given in inputs if given.role == Role.CUSTOMER],
        inputs=[json.loads(given.input or "")["type"] for given in inputs if given.role is None],
        replies=[TurnReply(kind=one.kind, text=one.text, entry_id=one.entry_id) for one in said],
        confidence=confidence_of(trace),
        meanings=list(_shaped(TurnMeaning, list(_interpreted(trace)))),
        lookups=list(_shaped(TurnLookup, [step.read for step in trace.steps if "candidates" in step.read])),
        blocks=list(_shaped(TurnBlock, [block for step in trace.steps for block in _listed(step.read.get("blocks"))])),
        blocked_drafts=[str(step.read["draft"]) for step in trace.steps if "draft" in step.read],
        ms=round(sum(step.ms for step in trace.steps), 1),
        tokens=sum(step.tokens for step in trace.steps),
        **{name: value for name, value in trace if name in TurnTrace.model_fields} | own,
    )


def _runs(conn: Connection, trace: Trace) -> list[TurnRun]:
    if trace.runs:
        return [TurnRun(**dict(run)) for run in trace.runs]
    # 0.1.0 traced none, but a ticket knows its own.
    runs = []
    for ticket_id in dict.fromkeys(step.ticket_id for step in trace.steps if step.ticket_id):
        stored = tickets.find(conn, ticket_id)
        version = stored.outline.flow_version if stored else trace.flow_version
        runs.append(
            TurnRun(ticket_id=ticket_id, flow_version=version, request=stored.outline.request if stored else None)
        )
    return runs


def in_customers_language(trace: TurnTrace, knowledge: LiveKnowledge) -> TurnTrace:
    """Names each candidate as the customer would have seen it, unless its question has been edited since."""

    def named(candidate: TurnCandidate, asked: str) -> TurnCandidate:
        entry = knowledge.entry(candidate.id)
        if entry is None or entry.question != candidate.question:
            return candidate
        return candidate.model_copy(update={"question": entry.label("zh" if has_chinese(asked) else "en")})

    lookups = [
        lookup.model_copy(update={"candidates": [named(one, lookup.question) for one in lookup.candidates]})
        for lookup in trace.lookups
    ]
    return trace.model_copy(update={"lookups": lookups})


def with_request_titles(trace: TurnTrace, *flows: Flow) -> TurnTrace:
    """The first of the flows that has a request names it."""
    named = {command.request for meaning in trace.meanings for command in meaning.commands}
    named |= {run.request for run in trace.runs}
    titles = {
        name: {language: flow.title(row.intent, name, language) for language in get_args(Language)}
        for flow in reversed(flows)
        for name, row in flow.tables.requests.items()
        if name in named
    }
    return trace.model_copy(update={"request_titles": titles})


def _interpreted(trace: Trace) -> Iterator[dict[str, Any]]:
    text = None
    for step in trace.steps:
        if step.type == "understand":
            text = step.read.get("text", text)
        elif step.type == "interpret":
            yield {"text": text or "", **step.read}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _shaped(model: type[M], found: list[Any]) -> Iterator[M]:
    """A plugin's node may use the same key for something else."""
    for one in found:
        with contextlib.suppress(ValidationError):
            yield model.model_validate(one)
