"""Carries commands out: one short handler each."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from graph.dialogue import answers, changes, runs, talk
from graph.dialogue import commands as c
from graph.engine import runner
from graph.engine.turn_state import TurnState
from graph.goods import Shopping
from graph.state.dialogue import Mood, Subject
from graph.state.ticket import Origin
from graph.values import TicketStatus

_HANDLERS: Mapping[type, Callable[[Any, Origin, TurnState], Awaitable[None]]] = {
    c.StartRequest: runs.start_request,
    c.AskStatus: runs.start_request,
    c.AskKnowledge: runs.ask_knowledge,
    c.AskProducts: runs.ask_products,
    c.Bargain: runs.ask_products,
    c.RequestHandoff: runs.hand_off,
    c.Pick: answers.pick,
    c.SetDetail: answers.set_detail,
    c.Confirm: answers.confirm,
    c.Decline: answers.confirm,
    c.CannotAnswer: answers.cannot_answer,
    c.AnswerReviewer: answers.answer_reviewer,
    c.CorrectDetail: changes.correct_detail,
    c.NameOrder: changes.name_order,
    c.SwitchRequest: changes.switch_request,
    c.Withdraw: changes.withdraw,
    c.AddNote: changes.add_note,
    c.GiveFeedback: talk.feedback,
    c.GiveRating: talk.rate,
    c.Chitchat: talk.chitchat,
}


async def apply(commands: Sequence[c.Command], message: Origin, state: TurnState) -> None:
    """`message` is what the customer sent. It is kept for staff, and never read here."""
    starts = any(isinstance(command, c.Run) for command in commands)
    if (dialogue := state.dialogue).rating_asked or dialogue.correcting or dialogue.pictured:
        state.remember(rating_asked=dialogue.rating_asked and not starts, correcting=None, pictured=None)
    for command in commands:
        if isinstance(command, c.GiveFeedback) and starts and not command.ticket:
            # What the message goes on to ask gets the reply.
            talk.judge_answer(command.solved, state)
        elif (ticket := vars(command).get("ticket")) is None or ticket in state.tickets:
            await _HANDLERS[type(command)](command, message, state)


def forget_the_stale(state: TurnState) -> None:
    now, dialogue, policy = state.turn.now, state.dialogue, state.ports.policy
    after_s = policy.forget_mail_after_s if state.turn.customer.by_mail else policy.forget_after_s
    if dialogue.heard_at and now - dialogue.heard_at > after_s:
        for draft in state.waiting:
            if not draft.opened:
                state.put(runner.ended(draft, TicketStatus.CANCELLED))
        state.remember(loose={}, loose_images=(), loose_files=(), unplaced=(), offers=(), tried=(), subject=Subject())
        state.remember(misses=0, fruitless=0, answered=None, correcting=None, pictured=None, shopping=Shopping())
        state.remember(mood=Mood())
    state.remember(heard_at=now)
