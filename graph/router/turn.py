"""One turn, from its inputs to its result."""

from collections.abc import Mapping

from graph.engine import runner
from graph.engine.context import Context
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.engine.scene import Scene
from graph.reading import Intent
from graph.router.closing import close, drop_questions
from graph.router.message import take_message
from graph.router.runs import begin
from graph.router.small_talk import take_rating
from graph.state.inputs import (
    ButtonPressed,
    CustomerMessage,
    Decided,
    EffectFinished,
    Input,
    Rated,
    Released,
    TimerFired,
)
from graph.state.ticket import Awaited, Cause, Findings, Origin, Ticket, new_ticket_id
from graph.state.turn import Turn, TurnResult
from graph.values import Kind


async def take_turn(turn: Turn, flow: Flow, ports: Ports, older: Mapping[str, Flow] | None = None) -> TurnResult:
    """New runs use `flow`. `older` holds the versions that paused runs began on."""
    scene = Scene(turn, flow, older or {}, ports)
    for given in turn.inputs:
        await _take(given, scene)
    return await close(scene)


async def failed_turn(turn: Turn, flow: Flow, ports: Ports, why: str) -> TurnResult:
    """What stands in for a turn that could not be taken: a person gets the customer and the tickets concerned."""
    scene = Scene(turn, flow, {}, ports)
    scene.heard = [given.text for given in turn.inputs if isinstance(given, CustomerMessage)]
    scene.trace("router", "router", f"failed: {why}")
    stranded = [_paused_for(g, scene) for g in turn.inputs if isinstance(g, Decided | TimerFired | EffectFinished)]
    for ticket in [ticket for ticket in stranded if ticket] or [Ticket(id=new_ticket_id())]:
        runner.rescue(ticket, scene, why)
    return await close(scene)


async def _take(given: Input, scene: Scene) -> None:
    match given:
        case CustomerMessage():
            await take_message(given, scene)
        case ButtonPressed():
            if not scene.with_person and not scene.transfers:
                await begin(Origin(cause=Cause.BUTTON), Findings(intent=Intent.HUMAN), scene)
        case Decided() | TimerFired() | EffectFinished():
            if ticket := _paused_for(given, scene):
                await runner.resume(ticket, scene, given)
            else:
                scene.trace("router", "router", f"ignored: {given.type} for an old pause", ticket_id=given.ticket_id)
        case Released():
            await _release(given, scene)
        case Rated():
            take_rating(given.score, scene)


def _paused_for(given: Decided | TimerFired | EffectFinished, scene: Scene) -> Ticket | None:
    ticket = scene.tickets.get(given.ticket_id)
    return ticket if ticket and ticket.control.pause and ticket.control.pause.id == given.pause_id else None


async def _release(released: Released, scene: Scene) -> None:
    await drop_questions(scene)
    if released.how != "left_queue":
        scene.remember(tried=(), loose={})
    for ticket in [ticket for ticket in scene.tickets.values() if ticket.awaited is Awaited.PERSON]:
        await runner.resume(ticket, scene, released)
    if released.how == "closed":
        scene.say(Context(scene, scene.flow).reply(Kind.RATING, "rating.ask_service"))
