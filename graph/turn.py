"""One turn, from its inputs to its result."""

from collections.abc import Mapping
from time import perf_counter, time

from graph.dialogue.agent_requests import start_for_customer
from graph.dialogue.apply import apply, forget_the_stale
from graph.dialogue.closing import close, drop_questions
from graph.dialogue.commands import Run
from graph.dialogue.mood import mood_after
from graph.dialogue.runs import fetch_person
from graph.dialogue.talk import take_rating
from graph.dialogue.view import View
from graph.engine import runner
from graph.engine.context import Context
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.engine.turn_state import TurnState
from graph.interpret.interpreter import Interpretation, interpret
from graph.interpret.sentiment import sentiment_of
from graph.state.dialogue import Dialogue, Mood
from graph.state.inputs import (
    ButtonPressed,
    CustomerMessage,
    Decided,
    EffectFinished,
    Input,
    Rated,
    Released,
    RequestStarted,
    TimerFired,
)
from graph.state.ticket import Awaited, Cause, Origin, Ticket, new_ticket_id
from graph.state.turn import Customer, Turn, TurnResult
from graph.values import ConversationId, Holder, Kind, Sentiment


async def take_turn(turn: Turn, flow: Flow, ports: Ports, older: Mapping[str, Flow] | None = None) -> TurnResult:
    """New runs use `flow`. `older` holds the versions that paused runs began on."""
    state = TurnState(turn, flow, older or {}, ports)
    for given in turn.inputs:
        await _take(given, state)
    return await close(state)


async def failed_turn(turn: Turn, flow: Flow, ports: Ports, why: str) -> TurnResult:
    """What stands in for a turn that could not be taken: a person gets the customer and the tickets concerned."""
    state = TurnState(turn, flow, {}, ports)
    state.messages = [given.text for given in turn.inputs if isinstance(given, CustomerMessage)]
    state.trace("router", "router", f"failed: {why}")
    stranded = [_paused_for(g, state) for g in turn.inputs if isinstance(g, Decided | TimerFired | EffectFinished)]
    for ticket in [ticket for ticket in stranded if ticket] or [Ticket(id=new_ticket_id())]:
        runner.rescue(ticket, state, why)
    return await close(state)


async def interpret_alone(text: str, customer: Customer, flow: Flow, ports: Ports) -> Interpretation:
    """As the first message of a conversation. Nothing is applied."""
    turn = Turn(ConversationId("rehearsal"), time(), Holder.BOT, customer, Dialogue(), (), (), ())
    state = TurnState(turn, flow, {}, ports)
    return await interpret(CustomerMessage(text=text), View(state), state.ports.comprehension, state.model)


async def _take(given: Input, state: TurnState) -> None:
    match given:
        case CustomerMessage():
            await _take_message(given, state)
        case ButtonPressed():
            if not state.with_person and not state.transfers:
                await fetch_person(Cause.BUTTON, "", state)
        case Decided() | TimerFired() | EffectFinished():
            if ticket := _paused_for(given, state):
                await runner.resume(ticket, state, given)
            else:
                state.trace("router", "router", f"ignored: {given.type} for an old pause", ticket_id=given.ticket_id)
        case RequestStarted():
            await start_for_customer(given, state)
        case Released():
            await _release(given, state)
        case Rated():
            take_rating(given.score, state)


async def _take_message(message: CustomerMessage, state: TurnState) -> None:
    forget_the_stale(state)
    began, tokens = perf_counter(), state.tokens
    meaning = await interpret(message, View(state), state.ports.comprehension, state.model)
    reading, text = meaning.summary(), message.text.strip()
    state.messages.append(text)
    state.language = meaning.language or state.language
    state.intent = next((each.intent for each in meaning.commands if isinstance(each, Run)), state.intent)
    state.layer = meaning.layer
    state.flags += ["model_failed"] * bool(meaning.failure)
    found = reading.model_dump(mode="json", exclude_defaults=True, exclude={"text"})
    heard = sentiment_of(text, meaning.reading)
    if (mood := mood_after(state.dialogue.mood, heard, meaning.commands)) is not state.dialogue.mood:
        state.remember(mood=mood)
    if heard is not Sentiment.NEUTRAL or mood.sentiment is not Sentiment.NEUTRAL:
        found |= {"sentiment": mood.sentiment.value, "message_sentiment": heard.value}
    state.trace("understand", "understand", reading.intent, read={"text": text}, changed=found)
    decided = ", ".join(each.command for each in meaning.commands)
    state.trace("interpret", "interpret", decided, began, read=meaning.traced(), tokens=state.tokens - tokens)
    origin = Origin(text=text, image_ids=message.image_ids, files=message.files)
    await apply(meaning.commands, origin, state)


def _paused_for(given: Decided | TimerFired | EffectFinished, state: TurnState) -> Ticket | None:
    ticket = state.tickets.get(given.ticket_id)
    return ticket if ticket and ticket.control.pause and ticket.control.pause.id == given.pause_id else None


async def _release(released: Released, state: TurnState) -> None:
    await drop_questions(state)
    if released.how != "left_queue":
        state.remember(tried=(), loose={}, mood=Mood())
    for ticket in [ticket for ticket in state.tickets.values() if ticket.awaited is Awaited.PERSON]:
        await runner.resume(ticket, state, released)
    if released.how == "closed" and released.ask_for_rating:
        state.say(Context(state, state.flow).reply(Kind.RATING, "rating.ask_service"))
