"""The end of a turn: at most one handoff or one question, whatever its runs have asked for."""

from graph.engine import runner
from graph.engine.context import Context
from graph.engine.dispatch import entities_of
from graph.engine.steps import Interrupted
from graph.engine.tables import ORDER, PROOF
from graph.engine.turn_state import TurnState
from graph.state.dialogue import Subject
from graph.state.inputs import ButtonPressed
from graph.state.ticket import Awaited, Ticket, new_ticket_id
from graph.state.turn import Handoff, Reply, Trace, TurnResult
from graph.values import LANGUAGES, Kind, Role, Summary, TicketStatus

# A question is put again once after a side question. After that it only stays open.
PROMPTS = 2
_MESSAGES_QUOTED = 4
_QUOTE_LENGTH = 300
# Choices that say nothing when quoted.
_TAPS = ("confirm.go_ahead", "confirm.leave_it", "offer.none", "offer.not_this", "follow_up.solved")


async def close(state: TurnState) -> TurnResult:
    spoke = bool(state.messages) or any(isinstance(given, ButtonPressed) for given in state.turn.inputs)
    _drop_repeated_guesses(state)
    if not state.transfers and not state.with_person:
        _prompt(state)
        if spoke and not state.replies:
            runner.rescue(Ticket(id=new_ticket_id()), state, "the flow ended without a reply")
    handoff = await _hand_over(state) if state.transfers else None
    last = state.replies[-1] if state.replies else None
    if state.messages or state.offers:
        state.remember(offers=state.offers, offers_asked=bool(state.offers and last and last.kind is Kind.CHOICES))
        offered = [offer.findings.request for offer in state.offers if offer.findings and offer.findings.request]
        state.remember(offered_by=state.flow_with(offered[0]).version if offered else None)
    dialogue = state.dialogue.but(
        language=state.language,
        drafts=tuple(ticket for ticket in state.tickets.values() if not ticket.opened),
        tokens=state.dialogue.tokens + state.tokens,
    )
    trace = Trace(
        steps=tuple(state.steps),
        flow_version=state.flow.version,
        knowledge_version=state.knowledge_version,
        intent=state.intent,
        layer=state.layer,
        flags=tuple(dict.fromkeys(state.flags)),
        solved=state.solved,
        products=tuple(state.product_events),
        runs=tuple(state.runs.values()),
    )
    return TurnResult(
        dialogue=dialogue,
        language=state.language,
        trace=trace,
        replies=tuple(state.replies),
        tickets=tuple(ticket for ticket in state.tickets.values() if ticket.opened and ticket.id in state.changed),
        handoff=handoff,
        effects=tuple(state.effects),
        rating=state.rating,
    )


async def drop_questions(state: TurnState) -> None:
    """A person has, or has had, the conversation: nothing that the bot asked before is waited for any longer."""
    for ticket in state.waiting:
        if ticket.awaited is Awaited.INFORMATION:
            await runner.resume(ticket, state, Interrupted())
        else:
            state.put(runner.ended(ticket, TicketStatus.CLOSED))
    state.offers = ()
    state.remember(unplaced=(), subject=Subject(), correcting=None, pictured=None)
    state.remember(
        offers=(), prompted=None, just_prompted=False, misses=0, fruitless=0, answered=None, unhelpful=None, focus=None
    )


def _drop_repeated_guesses(state: TurnState) -> None:
    """In a mail, one question's likely answer may be another's answer."""
    given = {reply.entry_id for reply in state.replies if reply.kind is Kind.ANSWER}
    kept = []
    for reply in state.replies:
        if reply.kind is Kind.ANSWER or reply.entry_id is None or reply.entry_id not in given:
            kept.append(reply)
        given.add(reply.entry_id)
    state.replies = kept


def _prompt(state: TurnState) -> None:
    """Put the prompting run's question, unless the bot has just asked something else."""
    if state.still_asking and len(state.messages) == 1:
        return
    last = state.replies[-1] if state.replies else None
    for ticket in state.tickets.values():
        # These are put by their own nodes, since they must outlast a takeover.
        pause = ticket.control.pause
        if last and pause and pause.prompt and pause.prompt.text == last.text and pause.since == state.turn.now:
            state.remember(prompted=pause.id, prompts=1, just_prompted=True)
            return
    if last:
        state.remember(just_prompted=False)
    prompting = next(iter(state.waiting), None)
    if not state.messages or not prompting or not (pause := prompting.control.pause) or not pause.prompt:
        return
    times = state.dialogue.prompts if state.dialogue.prompted == pause.id else 0
    # Under two sets of choices, nobody could tell which a yes is for.
    competes = times or pause.prompt.kind is Kind.CHOICES
    if last and (times >= PROMPTS or (competes and last.kind in (Kind.CHOICES, Kind.RATING))):
        return
    text = pause.prompt.text
    context = runner.context_of(prompting, state)
    # An order is asked for at once, so one still wanted from an earlier turn has been asked for before.
    wants_order = ORDER in context.flow.holders(pause.detail or "")
    if (times or (wants_order and pause.since < state.turn.now)) and pause.awaited is Awaited.DETAIL and pause.detail:
        cards = any(choice.order for choice in pause.prompt.choices)
        key = "ask.reminder_to_pick" if cards else "ask.reminder"
        text = context.text(key, prompting, label=context.flow.label(pause.detail, state.language))
    state.say(Reply(kind=pause.prompt.kind, text=text, choices=pause.prompt.choices))
    state.remember(prompted=pause.id, prompts=times + 1, just_prompted=True)


async def _hand_over(state: TurnState) -> Handoff:
    transfer, _ = max(state.transfers, key=lambda wish: wish[0].priority)
    handoff = Handoff(
        reason=transfer.reason,
        team=transfer.team,
        priority=transfer.priority,
        summary=_summary(transfer.suggestion, state),
    )
    # Nobody is left to read a pick, or the answer to "did you mean".
    kept = [reply for reply in state.replies if reply.kind not in (Kind.CHOICES, Kind.MISS)]
    state.replies = [reply.but(choices=()) if reply.choices else reply for reply in kept]
    await drop_questions(state)
    if not state.with_person:
        state.say(Reply(kind=Kind.HANDOFF, text=transfer.notice))
    return handoff


def _summary(suggestion: str, state: TurnState) -> Summary:
    context = Context(state, state.flow)
    wishing = [ticket for _, ticket in state.transfers]
    unfinished = [ticket for ticket in state.waiting if not ticket.opened]
    tickets = [ticket for ticket in context.tickets if ticket.control.pause]
    said = [said.text for said in state.turn.history if said.role is Role.CUSTOMER] + state.messages
    taps = {state.flow.words(key, language) for key in _TAPS for language in LANGUAGES}
    said = [text for text in said if text not in taps]
    if undecided := [ticket for ticket in tickets if ticket.undecided]:
        suggestion += "\n" + context.staff_text("suggest.open_review", undecided[-1])
    # A request's own words are quoted even when they have left the history.
    quotes = [
        ticket.input.text for ticket in (*unfinished, *wishing) if ticket.input.text not in said[-_MESSAGES_QUOTED:]
    ]
    quotes += said[-_MESSAGES_QUOTED:]
    words = "\n".join(dict.fromkeys(quote[:_QUOTE_LENGTH] for quote in quotes if quote))
    titles = [str(context.staff_text("{ticket.title}", ticket)) for ticket in (*unfinished, *wishing)]
    entities = dict(state.dialogue.loose)
    for ticket in (*tickets, *unfinished, *wishing):
        entities |= entities_of(ticket, context)
    entities.pop(PROOF, None)
    tried = [
        *_products_line(state, context),
        *state.dialogue.tried,
        *(context.staff_text("tried.unfinished", ticket) for ticket in unfinished),
        *(_ticket_line(ticket, context) for ticket in tickets),
    ]
    request = context.staff_text("staff.handoff", titles=" / ".join(dict.fromkeys(titles)), words=words)
    return Summary(
        request=request,
        entities=entities,
        tried=tuple(tried),
        suggested_action=suggestion,
        sentiment=state.dialogue.mood.sentiment,
    )


def _products_line(state: TurnState, context: Context) -> list[str]:
    catalogue, discussed = state.catalogue, state.dialogue.shopping.discussed
    page = catalogue.at(state.turn.customer.context_product or "") if catalogue and not discussed else None
    products = filter(None, (*map(catalogue.get, reversed(discussed)), page)) if catalogue else ()
    names = " / ".join(each.name if each.id in each.name else f"{each.name} ({each.id})" for each in products)
    return [context.staff_text("tried.products", products=names)] if names else []


def _ticket_line(ticket: Ticket, context: Context) -> str:
    status = context.staff_text(f"status.{ticket.outcome.result or ticket.outcome.status}")
    return context.staff_text("tried.ticket", ticket, status=status)
