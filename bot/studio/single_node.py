"""Run one node of a flow, on findings that are read from a text or given outright."""

import time
from dataclasses import replace

from bot.apps.trial import TrialApps
from bot.refusal import Refusal
from bot.studio.sandbox import Sandbox
from bot.studio.talk import turn_of
from bot.wire.trials import TrialNodeRun, TrialTurn
from graph.dialogue.closing import close
from graph.dialogue.commands import Run
from graph.dialogue.runs import begin, findings_of
from graph.engine.node import DEFAULT, END
from graph.engine.turn_state import TurnState
from graph.flow.faults import unknown
from graph.interpret.interpreter import Interpretation
from graph.interpret.slots import details_in
from graph.reading import Mode
from graph.shop import Claim, Order, ShopUnavailable
from graph.state.dialogue import Dialogue
from graph.state.ticket import Origin, TicketFindings
from graph.state.turn import Customer, Turn
from graph.turn import interpret_alone
from graph.values import ConversationId, Holder


async def run_node(sandbox: Sandbox, given: TrialNodeRun) -> TrialTurn:
    flow, tables = sandbox.flow, sandbox.flow.tables
    for what, name, known in (
        ("node", given.node, flow.nodes),
        ("intent", given.intent, tables.intents),
        ("request", given.request, tables.requests),
    ):
        if name is not None and name not in known:
            raise Refusal("invalid", unknown(what, name, known))
    node = flow.nodes[given.node].but(next={DEFAULT: END}, on_failure=None)
    alone = replace(flow, tables=tables.but(start=given.node), nodes={given.node: node})
    customer = Customer(**dict(given.customer))
    turn = Turn(ConversationId("rehearsal"), time.time(), Holder.BOT, customer, Dialogue(), (), (), ())
    state = TurnState(turn, alone, {}, sandbox.with_apps(TrialApps(sandbox.dialogues.apps)).ports)
    meaning = await interpret_alone(given.text, customer, flow, replace(sandbox.ports, model=None))
    findings = await _findings(sandbox, given, meaning)
    state.intent = findings.intent
    state.language = meaning.language or state.language
    await begin(Origin(text=given.text), findings, state)
    if state.waiting:
        # A node's question is put only in answer to a message.
        state.messages = [given.text]
    return turn_of(await close(state))


async def _findings(sandbox: Sandbox, given: TrialNodeRun, meaning: Interpretation) -> TicketFindings:
    flow, reading = sandbox.flow, meaning.reading
    run = next((each for each in meaning.commands if isinstance(each, Run)), Run(question=given.text))
    found = findings_of(run)
    if row := flow.request(given.request):
        found = found.but(intent=row.intent, confidence=1, request=given.request, mode=Mode.DO, plain=False)
    if given.intent:
        found = found.but(intent=given.intent, confidence=1)
    details = (
        found.details | details_in(reading.text, reading.entities, flow.wanted(found.request), flow) | given.details
    )
    return found.but(details=details, order=await _order(sandbox, given, details))


async def _order(sandbox: Sandbox, given: TrialNodeRun, details: dict[str, str]) -> Order | None:
    """Looked up here, since the node that would have done so does not run."""
    claim = Claim(customer_id=given.customer.id, proof=details.get("proof") or details.get("phone"))
    if not (sandbox.ports.shop and details.get("order") and (claim.customer_id or claim.proof)):
        return None
    try:
        return await sandbox.ports.shop.order(details["order"], claim, given.customer.locale)
    except ShopUnavailable as error:
        raise Refusal("shop_unavailable", str(error)) from error
