"""Commands that ask for nothing: a verdict, a rating, small talk."""

from graph.dialogue import commands as c
from graph.dialogue.closing import PROMPTS
from graph.dialogue.runs import begin, fetch_person
from graph.engine import runner
from graph.engine.context import Context
from graph.engine.offers import person_offer
from graph.engine.steps import Answered
from graph.engine.turn_state import TurnState
from graph.reading import Act, Intent
from graph.state.ticket import Cause, Origin, TicketFindings
from graph.values import Kind

_POOR_RATING = 2
_WITH_A_REPLY = (Act.GREETING, Act.THANKS, Act.ACKNOWLEDGE, Act.GOODBYE, Act.SMALL_TALK, Act.YES, Act.CANCEL, Act.LINK)


async def feedback(command: c.GiveFeedback, message: Origin, state: TurnState) -> None:
    context, dialogue = Context(state, state.flow), state.dialogue
    if command.ticket:
        state.solved, ticket = command.solved, state.tickets[command.ticket]
        ticket = ticket.with_words(message.text) if command.remark else ticket
        await runner.resume(ticket, state, Answered(yes=command.solved))
    elif command.solved:
        judge_answer(True, state)
        state.say(context.reply(Kind.RATING, "rating.ask"))
    elif dialogue.answered is None and state.focus is None and not dialogue.fruitless and not dialogue.subject.fault:
        state.solved = False
        state.remember(fruitless=1)
        state.say(context.reply(Kind.TEXT, "talk.what_failed"), [person_offer(context)])
    else:
        judge_answer(False, state)
        cause = Cause.NONE_OF_THESE if command.misunderstood else Cause.NOT_HELPED
        intent = Intent.CONSULT if command.misunderstood else Intent.HUMAN
        findings = TicketFindings(intent=intent, fault=bool(dialogue.subject.fault) and not command.misunderstood)
        await begin(Origin(cause=cause, text=message.text), findings, state)


def judge_answer(solved: bool, state: TurnState) -> None:
    """One that failed is not given again."""
    state.solved = solved
    if not solved and state.dialogue.answered:
        state.remember(unhelpful=state.dialogue.answered)


async def rate(command: c.GiveRating, message: Origin, state: TurnState) -> None:
    take_rating(command.score, state)


def take_rating(score: int, state: TurnState) -> None:
    state.rating = score
    state.remember(rating_asked=False)
    key = "rating.sorry" if score <= _POOR_RATING else "rating.thanks"
    state.say(Context(state, state.flow).reply(Kind.TEXT, key).but(lasting=True))


async def chitchat(command: c.Chitchat, message: Origin, state: TurnState) -> None:
    context, dialogue, focus = Context(state, state.flow), state.dialogue, state.focus
    pause = next((ticket.control.pause for ticket in state.waiting), None)
    if pause and pause.since == state.turn.now:
        # The question that this turn is about to put is reply enough.
        return
    if pause and command.act is Act.ACKNOWLEDGE and dialogue.prompted == pause.id and dialogue.just_prompted:
        state.say(context.reply(Kind.TEXT, "talk.waiting"))
        state.still_asking = True
    elif command.act is Act.YES and focus and focus.undecided:
        state.say(context.reply(Kind.TEXT, "ticket.kept"))
    elif command.act in _WITH_A_REPLY:
        state.say(context.reply(Kind.TEXT, f"talk.{command.act}"))
        if pause and command.act is Act.GOODBYE:
            state.remember(prompted=pause.id, prompts=PROMPTS)
    elif (fruitless := state.turn.dialogue.fruitless + 1) < state.flow.tables.limits.fruitless:
        # An answer to a question that nobody asked, or a sign that the last reply was off.
        state.remember(fruitless=fruitless)
        state.say(context.reply(Kind.TEXT, "talk.say_more"), [person_offer(context)])
    else:
        await fetch_person(Cause.NOT_HELPED, message.text, state)
