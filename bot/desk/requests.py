"""An agent starts one of the flow's requests for a customer. It is an input like any other, and a turn runs it."""

import asyncio
import time
from collections.abc import Sequence

from sqlalchemy import Connection, select

from bot.conversation import views
from bot.conversation.transcript import check_length, feed
from bot.conversation.work import Work, read_conversation
from bot.desk.access import account
from bot.desk.actions import check_may_move
from bot.desk.ticket_edits import ticket_id_for
from bot.refusal import Refusal
from bot.store import log, tickets
from bot.store.tables.conversations import traces
from bot.turns.committer import Committer
from bot.wire.tickets import NewRequest, RequestForm, RequestResult, TicketForms
from graph.dialogue.agent_requests import REQUEST_STEP
from graph.engine.tables import Rules
from graph.interpret.details.entities import half_width
from graph.lang.catalogue import capitalised
from graph.state.inputs import RequestStarted
from graph.state.turn import Trace
from graph.values import LANGUAGES, TicketId

# Longer than the shop may take to answer a turn's reads.
WAIT_S = 25
_LOOK_EVERY_S = 0.05
# A detail that has left the flow keeps its label for this many versions.
LABELLED_VERSIONS = 30


def forms(flow: Rules, every: Sequence[Rules], past: Sequence[Rules], *, checks_orders: bool) -> TicketForms:
    """The labels are those of `every` flow, and of `past` versions, since a ticket may come from any."""
    requests = [
        RequestForm(
            name=name,
            title={language: capitalised(flow.title(row.intent, name, language)) for language in LANGUAGES},
            needs=[list(flow.holders(detail)) for detail in row.needs],
            optional=[holder for detail in row.optional for holder in flow.holders(detail)],
        )
        for name, row in flow.tables.requests.items()
    ]
    labels = {
        name: {language: capitalised(one.label(name, language)) for language in LANGUAGES}
        for one in (*reversed(past), *reversed(every), flow)
        for name in one.tables.details
    }
    others = {
        name: {language: capitalised(one.title(row.intent, name, language)) for language in LANGUAGES}
        for one in every
        for name, row in one.tables.requests.items()
        if name not in flow.tables.requests
    }
    return TicketForms(requests=requests, others=others, labels=labels, checks_orders=checks_orders)


async def start(
    committer: Committer, flow: Rules, staff_id: str, conversation_id: str, new: NewRequest
) -> RequestResult:
    new = new.model_copy(update={"details": _checked_details(flow, new)})
    ticket_id = ticket_id_for(staff_id, conversation_id, new.client_id)
    position = await committer.commit(conversation_id, _feed, staff_id, conversation_id, ticket_id, new)
    # It watches the store, since the turn may be another worker's.
    deadline = time.monotonic() + WAIT_S
    while not (result := await committer.db.read(_result, conversation_id, ticket_id, position)):
        if time.monotonic() > deadline:
            raise Refusal("overloaded", "the request is still being checked; send it again with the same client_id")
        await asyncio.sleep(_LOOK_EVERY_S)
    return result


def _checked_details(flow: Rules, new: NewRequest) -> dict[str, str]:
    if new.request not in flow.tables.requests:
        raise Refusal("invalid", f"request: the flow has {', '.join(flow.tables.requests)}")
    details = {}
    for name, typed in new.details.items():
        if (spec := flow.tables.details.get(name)) is None or spec.any_of:
            raise Refusal("invalid", f"details: the flow stores no detail named {name}")
        value = typed.strip() if spec.free_text else half_width(typed).strip()
        if value and spec.valid and not spec.valid.fullmatch(value):
            raise Refusal("bad_detail", f"{name}: the flow does not take this value")
        details[name] = value
    return {name: value for name, value in details.items() if value}


def _feed(work: Work, staff_id: str, conversation_id: str, ticket_id: TicketId, new: NewRequest) -> int:
    agent, conversation = account(work, staff_id), work.open(conversation_id)
    client_id = f"request:{ticket_id}"
    if earlier := log.by_client_id(work.conn, conversation.id, client_id):
        return earlier.position
    check_may_move(work, agent, conversation)
    check_length(work, new.text)
    asked = new.model_dump(exclude={"client_id"})
    feed(work, conversation, RequestStarted(**asked, ticket_id=ticket_id, by=agent.name, staff_id=agent.id), client_id)
    return conversation.position


def _result(conn: Connection, conversation_id: str, ticket_id: TicketId, position: int) -> RequestResult | None:
    conversation, c = read_conversation(conn, conversation_id), traces.c
    if conversation.handled_through < position:
        return None
    body = conn.scalar(select(c.body).where(c.conversation_id == conversation.id, c.turn >= position).order_by(c.turn))
    steps = Trace.model_validate_json(body).steps if body else ()
    read = next((step.read for step in steps if step.type == REQUEST_STEP and step.ticket_id == ticket_id), {})
    if stored := tickets.find(conn, ticket_id):
        return RequestResult(ticket=views.ticket(stored, conversation.customer_name), told=str(read.get("told", "")))
    if "told" not in read:
        raise Refusal("request_refused", str(read.get("refused", "the flow failed, and nothing was started")))
    return RequestResult(told=str(read["told"]))
