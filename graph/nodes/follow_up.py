"""After an outcome, ask whether it solved the problem."""

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.steps import Answered, AskCustomer, Go, Signal, Step
from graph.lang.catalogue import Text
from graph.state.inputs import TimerFired
from graph.state.ticket import Awaited, PausePrompt, Ticket
from graph.state.turn import Reply
from graph.values import Choice, Kind, TicketStatus


class FollowUp(Node):
    name = "follow_up"
    outcomes = ("solved", "unsolved", "silence")
    pauses = True

    say: Text = "follow_up.ask"

    async def run(self, ticket: Ticket, context: Context) -> Step:
        choices = (Choice(text=context.text("follow_up.solved")), Choice(text=context.text("follow_up.unsolved")))
        prompt = PausePrompt(kind=Kind.CHOICES, text=context.text(self.say, ticket), choices=choices)
        question = Reply(kind=prompt.kind, text=prompt.text, choices=choices, lasting=True)
        return AskCustomer(
            prompt,
            Awaited.FEEDBACK,
            wake_after_s=context.ports.policy.follow_up_close_s,
            # The bot does not break into a talk with a person.
            say=() if context.with_person else [question],
        )

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        closed = ticket.outcome.but(status=TicketStatus.CLOSED)
        match signal:
            case Answered(yes=True):
                return Go("solved", outcome=closed)
            case Answered():
                return Go("unsolved", tried=context.staff_text("tried.unsolved"))
            case TimerFired():
                return Go("silence", outcome=closed)
        return None
