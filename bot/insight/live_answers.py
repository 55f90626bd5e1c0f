"""Putting the gaps' questions to the live bot. One is fixed while it gets an answer that nobody has turned down.

Each change to the knowledge, the flow or the catalogue begins a round, in which every question is put again.
"""

import hashlib
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, bindparam, case, func, select, update

from bot.dialogue.service import DialogueService
from bot.store import shared_state
from bot.store.tables.insight import questions
from bot.wire.gaps import GapKind, GapState
from graph.dialogue import commands as c
from graph.engine.context import Context
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.engine.turn_state import TurnState
from graph.selling.answer import answer_query
from graph.selling.counter import SalesCounter
from graph.state.dialogue import Dialogue
from graph.state.turn import Customer, Turn
from graph.turn import interpret_alone
from graph.values import ConversationId, Holder
from kb.catalogue.index import Catalogue
from kb.match import Decision
from kb.where import Location

BATCH = 8
_ROUND = "gap_round"
# The bot may have answered these, to no avail.
_MAY_HAVE_HAD_ONE = (GapKind.UNHELPFUL, GapKind.HANDOFF)
_q = questions.c
_KEY = (*questions.primary_key, _q.text, _q.kind, _q.channel, _q.page)


def state_by(answer: ColumnElement[str], refused: ColumnElement[str]) -> ColumnElement[str]:
    return case((and_(answer != "", answer != refused), GapState.FIXED.value), else_=GapState.OPEN.value)


_ANSWER = bindparam("given", type_=_q.answer.type)
_REFUSED = func.coalesce(_q.refused_answer, bindparam("refused", type_=_q.answer.type))
_SAVE = (
    update(questions)
    .where(*(column == bindparam(f"its_{column.name}") for column in _KEY))
    .values(
        answer=_ANSWER,
        refused_answer=_REFUSED,
        state=case((_q.state == GapState.IGNORED.value, _q.state), else_=state_by(_ANSWER, _REFUSED)),
    )
)


def edition_of(dialogues: DialogueService) -> str:
    """The day is part of it because an entry may have an end."""
    knowledge, flows = dialogues.knowledge, f"{dialogues.flow.version} {dialogues.sides_number}"
    return f"{knowledge.version} {flows} {dialogues.goods.version} {knowledge.today()}"


def is_behind(conn: Connection, edition: str) -> bool:
    number, known = _round(conn)
    return bool(conn.scalar(select(select(_q.at).where(_q.round < number + (known != edition)).exists())))


async def ask_some(dialogues: DialogueService, most: int = BATCH, gap_ids: Collection[str] | None = None) -> int:
    """Of those that have not been put in this round, or only of those in these gaps. Returns their number."""
    db, edition = dialogues.db, edition_of(dialogues)
    number, known = await db.read(_round)
    if known != edition:
        number = await db.write(_begin_round, edition)
    if waiting := await db.read(_not_asked, number, most, gap_ids):
        answers = {asked: await _answer_to(*asked, dialogues) for asked in set(map(_as_asked, waiting))}
        await db.write(_save, waiting, answers, number)
    return len(waiting)


def _as_asked(row: Row[*tuple[Any, ...]]) -> tuple[str, Location]:
    return row.text, Location(row.channel, row.page)


async def _answer_to(text: str, location: Location, dialogues: DialogueService) -> str:
    """As a guest's first message. Neither the model nor the shop is asked, so it costs nothing outside."""
    ready, guest = dialogues.lineup.at(location), Customer(channel=location.channel, page=location.url)
    ports = replace(ready.ports, model=None, shop=None, goods=_Unquoted(dialogues.goods.catalogue))
    found = []
    for command in (await interpret_alone(text, guest, ready.flow, ports)).commands:
        if isinstance(command, c.StartRequest | c.AskStatus):
            found.append(f"request {command.request}")
        elif isinstance(command, c.AskProducts | c.Bargain):
            if not (products := await _from_the_catalogue(command, ready.flow, ports)):
                return ""
            found.append(products)
        elif isinstance(command, c.AskKnowledge):
            match = await ports.comprehension.at(location).match(command.question)
            if match.decision is not Decision.ANSWER:
                return ""
            entry = match.candidates[0].entry
            found.append(f"entry {entry.id} {entry.answer} {entry.answer_en}")
        else:
            return ""
    return hashlib.sha256("\n".join(found).encode()).hexdigest()[:16]


async def _from_the_catalogue(command: c.AskProducts | c.Bargain, flow: Flow, ports: Ports) -> str:
    turn = Turn(ConversationId("gap"), time.time(), Holder.BOT, Customer(), Dialogue(), (), (), ())
    counter = SalesCounter.of(Context(TurnState(turn, flow, {}, ports), flow))
    answer = await answer_query(command.query, counter) if counter else None
    return f"goods {sorted(card.id for card in answer.cards)}" if answer and answer.answers else ""


@dataclass(frozen=True)
class _Unquoted:
    """The catalogue, without the shop's live figures."""

    catalogue: Catalogue | None

    async def quotes(self, product_ids: Sequence[str]) -> None:
        return None


def _round(conn: Connection) -> tuple[int, str]:
    number, _, edition = (shared_state.get(conn, _ROUND) or "0").partition(" ")
    return int(number), edition


def _begin_round(conn: Connection, edition: str) -> int:
    shared_state.lock(conn)
    number, known = _round(conn)
    if known != edition:
        number += 1
        shared_state.put(conn, _ROUND, f"{number} {edition}")
    return number


def _not_asked(
    conn: Connection, number: int, most: int, gap_ids: Collection[str] | None
) -> Sequence[Row[*tuple[Any, ...]]]:
    behind = select(*_KEY).where(_q.round < number).limit(most)
    if gap_ids is None:
        # New ones first, and by the index alone.
        return conn.execute(behind.order_by(_q.round)).all()
    return conn.execute(behind.where(_q.gap_id.in_(gap_ids)).order_by(_q.at.desc())).all()


def _save(
    conn: Connection, asked: Sequence[Row[*tuple[Any, ...]]], answers: dict[tuple[str, Location], str], number: int
) -> None:
    """One that has been erased or derived again meanwhile is passed over."""
    shared_state.lock(conn)
    rows = [
        {f"its_{name}": value for name, value in row._asdict().items()}
        | {
            "given": answers[_as_asked(row)],
            "refused": answers[_as_asked(row)] if row.kind in _MAY_HAVE_HAD_ONE else "",
        }
        for row in asked
    ]
    conn.execute(_SAVE.where(_q.round < number).values(round=number), rows)
