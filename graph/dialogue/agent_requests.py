"""A request that an agent makes for the customer. It runs the same flow, and the agent's form is its confirmation."""

from dataclasses import replace

from graph.engine import runner
from graph.engine.context import Context
from graph.engine.steps import Answered
from graph.engine.tables import PROOF
from graph.engine.turn_state import TurnState
from graph.reading import Mode
from graph.state.inputs import RequestStarted
from graph.state.ticket import Awaited, Cause, Control, Origin, Ticket, TicketFindings
from graph.values import Kind

# The type of the trace's step that says how it went. Its `read` has `told`, or else `refused` and why.
REQUEST_STEP = "agent_request"


async def start_for_customer(given: RequestStarted, state: TurnState) -> None:
    """Nobody can answer the flow's questions, so a run that opens no ticket leaves nothing behind but its reason."""
    trial = await _try(given, state)
    ticket = trial.tickets.get(given.ticket_id)
    answers = [reply for reply in trial.replies if reply.kind in (Kind.ANSWER, Kind.TICKET)]
    goes_on = ticket.opened if ticket else bool(answers) and not _repeated(given, trial)
    if not goes_on or "shop_failed" in trial.flags:
        read = {"refused": _why_not(given, trial)}
        state.trace(REQUEST_STEP, REQUEST_STEP, "refused", ticket_id=given.ticket_id, read=read)
        return
    for changed in trial.changed & trial.tickets.keys():
        state.put(trial.tickets[changed])
    for reply in answers:
        state.say(reply.but(choices=(), lasting=True))
    state.remember(proofs=trial.dialogue.proofs)
    state.effects += trial.effects
    state.transfers += trial.transfers
    state.steps += trial.steps
    state.flags += trial.flags
    told = "\n".join(reply.text for reply in answers)
    state.trace(REQUEST_STEP, REQUEST_STEP, "started", ticket_id=given.ticket_id, read={"told": told})


async def _try(given: RequestStarted, state: TurnState) -> TurnState:
    opened = tuple(ticket for ticket in state.tickets.values() if ticket.opened)
    dialogue = state.dialogue.but(drafts=(), tried=(), focus=None, wrong_proofs=0, language=state.language)
    trial = state.branch(replace(state.turn, dialogue=dialogue, tickets=opened))
    if row := state.flow.request(given.request):
        ticket = Ticket(
            id=given.ticket_id,
            input=Origin(cause=Cause.AGENT, text=given.text, at=state.turn.now, staff_id=given.staff_id),
            findings=TicketFindings(intent=row.intent, request=given.request, mode=Mode.DO, details=given.details),
            control=Control(flow_version=state.flow.version),
        )
        await runner.start(ticket, trial)
    for _ in range(state.flow.tables.limits.steps):
        if not (paused := trial.tickets.get(given.ticket_id)) or paused.awaited is not Awaited.CONFIRMATION:
            break
        await runner.resume(paused, trial, Answered())
    return trial


def _repeated(given: RequestStarted, trial: TurnState) -> list[str]:
    """The references of the open tickets that the flow reported on, in place of opening another."""
    reported = (reply.ticket.reference for reply in trial.replies if reply.ticket)
    return [] if trial.flow.only_asks(given.request) else list(reported)


def _why_not(given: RequestStarted, trial: TurnState) -> str:
    context, ticket = Context(trial, trial.flow), trial.tickets.get(given.ticket_id)
    wanted = ticket.control.pause.detail if ticket and ticket.control.pause else None
    if trial.dialogue.wrong_proofs:
        return context.staff_text("staff.wrong_proof")
    if wanted == PROOF:
        return context.staff_text("staff.needs_proof")
    if references := _repeated(given, trial):
        return context.staff_text("staff.has_ticket", references=", ".join(references))
    # A detail that was given and is wanted again was turned down, and the last thing tried says why.
    if wanted and not given.details.keys() & trial.flow.holders(wanted):
        return context.staff_text("staff.needs", label=trial.flow.label(wanted, context.staff_language))
    return trial.dialogue.tried[-1] if trial.dialogue.tried else context.staff_text("staff.not_started")
