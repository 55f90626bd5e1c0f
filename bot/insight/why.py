"""A turn's trace, with what the turn heard and said."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, Row, func, select

from bot.conversation.work import read_conversation
from bot.insight.turn_facts import confidence_of
from bot.knowledge.live import LiveKnowledge
from bot.refusal import Refusal
from bot.store.paging import number_in
from bot.store.tables.conversations import log, traces
from bot.wire.paging import PageQuery
from bot.wire.traces import TurnBlock, TurnCandidate, TurnLookup, TurnMeaning, TurnReply, TurnTrace, TurnTraces
from graph.engine.definition import Flow
from graph.state.turn import Trace
from graph.values import Language, Role
from kb.text import has_chinese

M = TypeVar("M", bound=BaseModel)

_t, _l = traces.c, log.c


def one_trace(conn: Connection, conversation_id: str, turn: int) -> TurnTrace:
    row = conn.execute(select(traces).where(_t.conversation_id == conversation_id, _t.turn == turn)).first()
    if row is None:
        raise Refusal("not_found", "there is no such trace; old traces are deleted")
    return _view(conn, row)


def traces_of(conn: Connection, conversation_id: str, query: PageQuery) -> TurnTraces:
    read_conversation(conn, conversation_id)
    later = _t.turn > (number_in(query.cursor, "invalid") if query.cursor else 0)
    page = select(traces).where(_t.conversation_id == conversation_id, later).order_by(_t.turn).limit(query.limit + 1)
    rows = conn.execute(page).all()
    items = [_view(conn, row) for row in rows[: query.limit]]
    return TurnTraces(items=items, next=str(items[-1].turn) if rows[query.limit :] else None)


def _view(conn: Connection, row: Row[*tuple[Any, ...]]) -> TurnTrace:
    trace, theirs = Trace.model_validate_json(row.body), _l.conversation_id == row.conversation_id
    # The turn before may have said nothing, or its trace may be gone, so both are asked.
    traced = select(func.max(_t.turn)).where(_t.conversation_id == row.conversation_id, _t.turn < row.turn)
    before = max(
        conn.scalar(traced) or 0, conn.scalar(select(func.max(_l.turn)).where(theirs, _l.turn < row.turn)) or 0
    )
    handled = _l.position.between(before + 1, row.turn), _l.input.is_not(None)
    inputs = conn.execute(select(*_l["role", "text", "input"]).where(theirs, *handled).order_by(_l.position)).all()
    said = select(*_l["kind", "text", "entry_id"]).where(theirs, _l.position > row.turn, _l.turn == row.turn)
    return TurnTrace(
        session_id=row.conversation_id,
        turn=row.turn,
        at=row.at,
        heard=[given.text for given in inputs if given.role == Role.CUSTOMER],
        inputs=[json.loads(given.input)["type"] for given in inputs if given.role is None],
        replies=[TurnReply(**reply) for reply in conn.execute(said.order_by(_l.position)).mappings()],
        confidence=confidence_of(trace),
        meanings=list(_shaped(TurnMeaning, list(_interpreted(trace)))),
        lookups=list(_shaped(TurnLookup, [step.read for step in trace.steps if "candidates" in step.read])),
        blocks=list(_shaped(TurnBlock, [block for step in trace.steps for block in _listed(step.read.get("blocks"))])),
        blocked_drafts=[str(step.read["draft"]) for step in trace.steps if "draft" in step.read],
        ms=round(sum(step.ms for step in trace.steps), 1),
        tokens=sum(step.tokens for step in trace.steps),
        **{name: value for name, value in trace if name in TurnTrace.model_fields},
    )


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


def with_request_titles(trace: TurnTrace, flow: Flow) -> TurnTrace:
    named = {command.request for meaning in trace.meanings for command in meaning.commands}
    titles = {
        name: {language: flow.title(row.intent, name, language) for language in get_args(Language)}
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
