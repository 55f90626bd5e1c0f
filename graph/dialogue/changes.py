"""Commands that change a request that has been made: a correction, an addition, or taking it back."""

from graph.dialogue import commands as c
from graph.dialogue.runs import fetch_person
from graph.engine import runner
from graph.engine.context import Context
from graph.engine.offers import request_offer
from graph.engine.tables import ORDER, TRACKING
from graph.engine.turn_state import TurnState
from graph.state.dialogue import Meaning, Offer
from graph.state.ticket import Awaited, Cause, Origin, Ticket, TicketFindings
from graph.values import AttachmentKind, Kind, TicketStatus

_WITHDRAWALS_OFFERED = 3
_BEING_MADE = (Awaited.DETAIL, Awaited.CONFIRMATION)


async def correct_detail(command: c.CorrectDetail, message: Origin, state: TurnState) -> None:
    ticket = state.tickets[command.ticket]
    if not command.details and not command.wrong:
        state.remember(correcting=ticket.id)
        state.say(runner.context_of(ticket, state).reply(Kind.TEXT, "ticket.correct_what", ticket))
        return
    findings = ticket.findings
    ruled_out = [findings.details[ORDER]] if ORDER in command.wrong else []
    findings = findings.but(
        details={name: value for name, value in findings.details.items() if name not in command.wrong},
        ruled_out=(*findings.ruled_out, *ruled_out),
    )
    state.remember(loose={name: value for name, value in state.dialogue.loose.items() if name not in command.wrong})
    await rerun(ticket.but(findings=findings).with_words(message.text), command.details, state, command.unchecked)


async def switch_request(command: c.SwitchRequest, message: Origin, state: TurnState) -> None:
    ticket = state.tickets[command.ticket]
    flow = state.flow_of(ticket)
    # An amount that was asked for as a refund means nothing to an exchange.
    stale = set(flow.wanted(ticket.findings.request)) - {ORDER, *flow.wanted(command.request)}
    findings = ticket.findings.but(
        request=command.request,
        intent=flow.tables.requests[command.request].intent,
        details={name: value for name, value in ticket.findings.details.items() if name not in stale},
    )
    await rerun(ticket.but(findings=findings).with_words(message.text), {}, state)


async def rerun(ticket: Ticket, details: c.Details, state: TurnState, unchecked: tuple[str, ...] = ()) -> None:
    """From the start, so that the new details are checked like the first. It keeps its reference."""
    context, held = runner.context_of(ticket, state), ticket.findings.details
    corrections = ticket.control.corrections + 1
    decided = ticket.outcome.decided_by or ticket.outcome.status in (TicketStatus.WORKING, TicketStatus.DONE)
    if decided or not ticket.control.pause or corrections > context.flow.tables.limits.corrections:
        await fetch_person(Cause.TOO_LATE, state.messages[-1], state, held | details)
        return
    lines = [
        context.staff_text("tried.corrected", label=context.flow.label(name, context.staff_language), old=old, new=new)
        for name, new in details.items()
        if (old := held.get(name, new)) != new
    ]
    state.remember(loose={name: value for name, value in state.dialogue.loose.items() if value not in held.values()})
    state.replies = [r for r in state.replies if not r.ticket or r.ticket.reference != ticket.outcome.reference]
    if TRACKING in details and ORDER not in details and ticket.findings.order:
        # The order was found by the tracking number that is being replaced.
        held = {name: value for name, value in held.items() if name != ORDER}
    ticket = ticket.but(findings=ticket.findings.but(details=held, order=None, results={}))
    again = ticket.but(
        control=ticket.control.but(pause=None, visits={}, corrections=corrections, amended=ticket.opened),
        outcome=ticket.outcome.but(status=TicketStatus.ASKING, lapsed=False, tried=(*ticket.outcome.tried, *lines)),
    )
    await runner.start(again.with_details(details, unchecked), state)


async def name_order(command: c.NameOrder, message: Origin, state: TurnState) -> None:
    ticket = state.tickets[command.ticket]
    context, findings = runner.context_of(ticket, state), TicketFindings(details=command.details)
    mend = Offer(text=context.text("offer.correct"), meaning=Meaning.CORRECT, findings=findings, ticket_id=ticket.id)
    more = request_offer(ticket.findings.request or "", ticket.but(findings=findings), context)
    state.remember(loose=state.dialogue.loose | command.details)
    question = context.reply(Kind.TEXT, "ticket.which_number", ticket, value=command.details.get(ORDER))
    state.say(question, [mend, more.but(text=context.text("offer.one_more"), words=message.text)])


def _receipt(message: Origin, outcome: str) -> str:
    """The text that acknowledges attachments. The bot cannot listen, so for a voice message it asks for words."""
    kinds = {each.kind for each in message.files}
    if kinds == {AttachmentKind.AUDIO} and not message.text:
        return "file.voice"
    if kinds == {AttachmentKind.VIDEO}:
        return f"video.{outcome}"
    return f"{'file' if kinds else 'image'}.{outcome}"


async def add_note(command: c.AddNote, message: Origin, state: TurnState) -> None:
    context = Context(state, state.flow)
    if command.ticket is None:
        loose = Origin(image_ids=state.dialogue.loose_images, files=state.dialogue.loose_files)
        loose = loose.with_attachments(message)
        state.remember(loose_images=loose.image_ids, loose_files=loose.files)
        attached = message.image_ids or message.files
        state.say(context.reply(Kind.TEXT, _receipt(message, "received") if attached else "talk.say_more"))
        return
    ticket = state.tickets[command.ticket].with_words(message.text, message).with_details(command.details)
    state.put(ticket)
    pause = ticket.control.pause
    if not message.text:
        state.say(context.reply(Kind.TEXT, _receipt(message, "attached" if ticket.opened else "kept"), ticket))
        state.remember(prompts=1, pictured=ticket.id)
    elif not pause or pause.awaited not in _BEING_MADE:
        added = state.flow_of(ticket).listed(command.details, state.language)
        state.say(context.reply(Kind.TEXT, "ticket.added", ticket, added=added))
        state.remember(focus=ticket.id, answered=None)
    elif pause.since < state.turn.now:
        state.say(context.reply(Kind.TEXT, "talk.noted_words"))
        state.remember(prompted=pause.id, prompts=1)


async def withdraw(command: c.Withdraw, message: Origin, state: TurnState) -> None:
    """It must never seem to be taken back while the ticket goes on."""
    tickets = [state.tickets[each] for each in command.tickets if each in state.tickets]
    if len(tickets) == 1 and tickets[0].awaited in _BEING_MADE:
        drop(tickets[0], state)
    elif undecided := [ticket for ticket in tickets if ticket.undecided]:
        _offer_withdrawal(undecided[-_WITHDRAWALS_OFFERED:], state)
    else:
        await fetch_person(Cause.TOO_LATE, message.text, state)


def _offer_withdrawal(tickets: list[Ticket], state: TurnState) -> None:
    context, alone = Context(state, state.flow), len(tickets) == 1
    key = "offer.withdraw" if alone else "offer.withdraw_this"
    offers = [Offer(text=context.text(key, each), meaning=Meaning.WITHDRAW, ticket_id=each.id) for each in tickets]
    keep = Offer(text=context.text("offer.keep"), meaning=Meaning.KEEP)
    question = context.reply(Kind.CHOICES, "ticket.withdraw" if alone else "ticket.withdraw_which", tickets[0])
    state.say(question, [*offers, keep])


def drop(ticket: Ticket, state: TurnState) -> None:
    context = Context(state, state.flow)
    ticket = runner.ended(ticket, TicketStatus.CANCELLED)
    state.put(ticket)
    state.trace("router", "router", "cancelled", ticket_id=ticket.id)
    if ticket.opened:
        state.say(context.reply(Kind.TICKET, "ticket.withdrawn", ticket).but(ticket=context.card(ticket)))
    else:
        state.say(context.reply(Kind.TEXT, "talk.cancelled"))
