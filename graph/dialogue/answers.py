"""Commands that answer what the bot or a reviewer has asked."""

from graph.dialogue import commands as c
from graph.dialogue.changes import drop, rerun
from graph.dialogue.runs import begin, fetch_person, talk_about
from graph.engine import runner
from graph.engine.context import Context
from graph.engine.offers import request_offer
from graph.engine.steps import Answered, Unanswered
from graph.engine.tables import ORDER, PROOF, TRACKING, DetailSpec
from graph.engine.turn_state import TurnState
from graph.state.dialogue import Meaning
from graph.state.ticket import Awaited, Cause, Origin, Ticket, TicketFindings, new_ticket_id
from graph.values import Kind


async def pick(command: c.Pick, message: Origin, state: TurnState) -> None:
    offer = next(offer for offer in state.turn.dialogue.offers if offer.text == command.choice)
    state.trace("router", "router", f"picked: {offer.text}")
    ticket, fault = state.tickets.get(offer.ticket_id) if offer.ticket_id else None, state.dialogue.subject.fault
    if offer.meaning is Meaning.CORRECT and ticket and offer.findings:
        await rerun(ticket.with_words(offer.words), offer.findings.details, state)
    elif offer.findings:
        state.intent = offer.findings.intent
        state.flags.append("picked")
        if offer.findings.entry_id:
            fault = fault or offer.text * command.fault
            await talk_about(offer.findings.question, fault, state)
        findings = offer.findings.but(details=offer.findings.details | command.details, fault=bool(fault))
        await begin(Origin(cause=Cause.PICK, text=offer.words or offer.text), findings, state)
    elif offer.meaning is Meaning.NONE_OF_THESE:
        await begin(Origin(cause=Cause.NONE_OF_THESE, text=offer.words), TicketFindings(fault=bool(fault)), state)
    elif offer.meaning is Meaning.KEEP or ticket is None:
        state.say(Context(state, state.flow).reply(Kind.TEXT, "ticket.kept"))
    elif ticket.undecided:
        drop(ticket, state)
    else:
        await fetch_person(Cause.TOO_LATE, offer.text, state)


async def set_detail(command: c.SetDetail, message: Origin, state: TurnState) -> None:
    if command.ticket is None:
        return _remember(command.details, state)
    ticket = state.tickets[command.ticket]
    ticket = ticket.with_words(message.text if command.remark else "", message)
    ticket = ticket.with_details(command.details, command.unchecked)
    pause, context = ticket.control.pause, runner.context_of(ticket, state)
    if pause and pause.detail and command.details.keys() & context.flow.holders(pause.detail):
        await runner.resume(ticket, state, Answered())
        await _share(ticket, command.details, state)
    elif not pause or pause.since == state.turn.now:
        state.put(ticket)
    elif pause.awaited is Awaited.CONFIRMATION:
        # It is shown again with the new detail, which uses up no ask.
        await runner.resume(ticket.but(control=ticket.control.but(pause=pause.but(asks=0))), state, Unanswered())
    else:
        # Details come in any order.
        state.put(ticket)
        label = context.flow.label(min(command.details), state.language)
        state.say(context.reply(Kind.TEXT, "talk.noted_detail", label=label))
        state.remember(prompted=pause.id, prompts=1)
    return None


async def _share(ticket: Ticket, details: c.Details, state: TurnState) -> None:
    """Requests made in one breath are about one order, and one proof of it serves them all."""
    for other in state.waiting:
        held, pause = other.findings.details, other.control.pause
        if other.id == ticket.id or other.input.at != ticket.input.at or not pause or pause.awaited != Awaited.DETAIL:
            continue
        if ORDER in details and ORDER not in held:
            await runner.resume(other.with_details({ORDER: details[ORDER]}), state, Answered())
        elif pause.detail == PROOF and held.get(ORDER) in state.dialogue.proofs:
            await runner.resume(other, state, Answered())


def _remember(details: c.Details, state: TurnState) -> None:
    """A number alone opens nothing."""
    context, flow = Context(state, state.flow), state.flow
    state.remember(loose=state.dialogue.loose | details)
    about = Ticket(id=new_ticket_id(), findings=TicketFindings(details=details))
    numbers = [details[name] for name in (ORDER, TRACKING) if name in details]
    offered = [offer.findings.request for offer in state.dialogue.offers if offer.findings]
    menu = (*offered, *flow.tables.menu) if numbers else ()
    # An address is good for only one thing.
    menu = (flow.needing("address"),) if "address" in details else menu
    offers = [request_offer(name, about, context) for name in dict.fromkeys(menu) if name in flow.tables.requests]
    state.say(context.reply(Kind.TEXT, "talk.noted", value=[*numbers, *details.values()][0]), offers)


async def confirm(command: c.Confirm | c.Decline, message: Origin, state: TurnState) -> None:
    await runner.resume(state.tickets[command.ticket], state, Answered(yes=isinstance(command, c.Confirm)))


async def cannot_answer(command: c.CannotAnswer, message: Origin, state: TurnState) -> None:
    ticket = state.tickets[command.ticket].with_words(message.text if command.remark else "", message)
    if command.invalid:
        context = runner.context_of(ticket, state)
        key, limits = _why_invalid(context.flow.tables.details.get(command.invalid))
        label = context.flow.label(command.invalid, state.language)
        state.say(context.reply(Kind.TEXT, key, None, label=label, **limits))
    await runner.resume(ticket, state, Unanswered())


def _why_invalid(row: DetailSpec | None) -> tuple[str, dict[str, str]]:
    if row and row.number and (bounds := row.number.model_dump(mode="json", exclude_none=True)):
        return f"talk.{'_'.join(bounds)}", bounds
    if row and row.max_length and not (row.valid or row.like):
        return "talk.too_long", {"most": str(row.max_length)}
    return "talk.invalid", {}


async def answer_reviewer(command: c.AnswerReviewer, message: Origin, state: TurnState) -> None:
    ticket = state.tickets[command.ticket].with_words(message.text, message)
    await runner.resume(ticket, state, Answered(message.text))
    state.remember(pictured=None if message.text else ticket.id)
