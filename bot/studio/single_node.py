"""Run one node of a flow, on findings that are read from a text or given outright."""

import time
from dataclasses import replace

from bot.refusal import Refusal
from bot.studio.bench import Bench
from bot.studio.talk import turn_of
from bot.wire.trials import TrialNodeRun, TrialTurn
from graph.engine.node import DEFAULT, END
from graph.engine.scene import Scene
from graph.flow.check import unknown
from graph.reading import Mode
from graph.router.closing import close
from graph.router.details import details_in, wanted_by
from graph.router.runs import begin, request_of
from graph.shop import Claim, Order, ShopUnavailable
from graph.state.dialogue import Dialogue
from graph.state.ticket import Findings, Origin
from graph.state.turn import Customer, Turn
from graph.values import ConversationId, Holder


async def run_node(bench: Bench, given: TrialNodeRun) -> TrialTurn:
    flow, tables = bench.flow, bench.flow.tables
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
    scene = Scene(turn, alone, {}, bench.ports)
    findings = await _findings(bench, given)
    scene.intent = findings.intent
    scene.language = (await bench.ports.comprehension.read(given.text)).language or scene.language
    await begin(Origin(text=given.text), findings, scene)
    if scene.waiting:
        # A node's question is put only in answer to a message.
        scene.heard = [given.text]
    return turn_of(await close(scene))


async def _findings(bench: Bench, given: TrialNodeRun) -> Findings:
    flow, comprehension = bench.flow, bench.ports.comprehension
    reading, match = await comprehension.read(given.text), await comprehension.match(given.text)
    request, mode = request_of(reading.parts[0], flow) if reading.parts else (None, None)
    found = Findings(
        intent=reading.intent,
        confidence=reading.confidence,
        request=request,
        mode=mode,
        urgency=reading.urgency,
        question=given.text,
        plain=match.plain,
    )
    if row := flow.request(given.request):
        found = found.but(intent=row.intent, confidence=1, request=given.request, mode=Mode.DO, plain=False)
    if given.intent:
        found = found.but(intent=given.intent, confidence=1)
    details = details_in(given.text, reading.entities, wanted_by(found.request, flow), flow) | given.details
    return found.but(details=details, order=await _order(bench, given, details))


async def _order(bench: Bench, given: TrialNodeRun, details: dict[str, str]) -> Order | None:
    """Looked up here, since the node that would have done so does not run."""
    claim = Claim(customer_id=given.customer.id, proof=details.get("proof") or details.get("phone"))
    if not (bench.ports.shop and details.get("order") and (claim.customer_id or claim.proof)):
        return None
    try:
        return await bench.ports.shop.order(details["order"], claim, given.customer.locale)
    except ShopUnavailable as error:
        raise Refusal("shop_unavailable", str(error)) from error
