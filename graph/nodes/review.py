"""Open a ticket, and have a person decide it."""

from graph.engine.context import Context
from graph.engine.dispatch import dispatched, raised, summary_of
from graph.engine.node import Node
from graph.engine.steps import Answered, AskCustomer, AwaitReview, Go, Interrupted, Signal, Step
from graph.lang.catalogue import Text
from graph.state.inputs import Decided, TimerFired
from graph.state.ticket import Awaited, PausePrompt, Ticket
from graph.state.turn import Reply
from graph.values import Kind, TicketStatus, Verdict


class Dispatch(Node):
    name = "dispatch"

    async def run(self, ticket: Ticket, context: Context) -> Step:
        return Go(outcome=dispatched(ticket, context))


class Approval(Node):
    """The request's row says whether a person must approve. A model has no say."""

    name = "approval"
    outcomes = ("needed", "not_needed")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        row = context.flow.request(ticket.findings.request)
        if row is None or context.work(ticket) != "write":
            return Go("needed", read={"tool": None})
        waived = not row.approval or bool(row.approval_unless and context.holds(row.approval_unless, ticket))
        return Go("not_needed" if waived else "needed")


class StaffReview(Node):
    """Escalating and asking the customer for more both come back here, each as a new pause."""

    name = "review"
    outcomes = ("approved", "rejected")
    pauses = True

    say: Text | None = None
    suggest: Text | None = None

    async def run(self, ticket: Ticket, context: Context) -> Step:
        if not ticket.opened:
            ticket = ticket.but(outcome=dispatched(ticket, context))
        notice = self.say or ("ticket.corrected" if ticket.control.amended else "ticket.opened")
        ticket = ticket.but(outcome=ticket.outcome.but(result=None))
        return self._wait(ticket, context, context.reply(Kind.TICKET, notice, ticket))

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        match signal:
            case Decided() if ticket.awaited is Awaited.REVIEW:
                return self._decide(ticket, context, signal)
            case TimerFired() if ticket.awaited is Awaited.REVIEW:
                return self._escalate(ticket, context, context.staff_text("tried.timed_out"))
            case Answered():
                tried = context.staff_text("tried.informed", answer=signal.text or context.staff_text("staff.image"))
                return self._wait(ticket, context, context.reply(Kind.TICKET, "ticket.informed", ticket), tried)
            case TimerFired():
                return self._wait(ticket, context, None, context.staff_text("tried.not_informed"))
            case Interrupted():
                return self._wait(ticket, context, None, context.staff_text("tried.see_chat"))
        return None

    def _decide(self, ticket: Ticket, context: Context, decision: Decided) -> Step:
        if proposal := decision.proposal:
            tried = context.staff_text("tried.proposed", by=decision.by, amount=proposal.amount, note=proposal.note)
            return self._escalate(ticket.but(outcome=ticket.outcome.but(proposal=proposal)), context, tried)
        tried = context.staff_text(f"tried.{decision.verdict}", by=decision.by, note=decision.note)
        if decision.verdict is Verdict.ESCALATE:
            return self._escalate(ticket, context, tried, decision.note)
        if decision.verdict is Verdict.REQUEST_INFO:
            note = decision.note or context.text("ticket.more_detail")
            question = context.reply(Kind.ASK, "ticket.need_information", ticket, note=note).but(lasting=True)
            if context.with_person:
                # The answer will go to whoever has the conversation, so there is nothing to wait for here.
                return self._wait(ticket, context, question, tried)
            prompt, wait = PausePrompt(kind=Kind.ASK, text=question.text), context.ports.policy.review_timeout_s
            return AskCustomer(prompt, Awaited.INFORMATION, wake_after_s=wait, say=[question], tried=tried)
        status = TicketStatus.APPROVED if decision.verdict is Verdict.APPROVE else TicketStatus.REJECTED
        outcome = ticket.outcome.but(status=status, result=status, note=decision.note, decided_by=decision.by)
        if decision.amount is None:
            return Go(status.value, outcome=outcome, tried=tried)
        outcome = outcome.but(amount=decision.amount, asked_amount=outcome.asked_amount or outcome.amount, reduced=True)
        order = ticket.findings.order
        amount = order.but(amount=decision.amount).price if order else f"{decision.amount:,.2f}"
        return Go(
            status.value,
            say=[context.reply(Kind.TICKET, "ticket.approved_amount", ticket, amount=amount)],
            outcome=outcome,
            tried=context.staff_text("tried.approved_amount", by=decision.by, amount=amount, note=decision.note),
        )

    def _escalate(self, ticket: Ticket, context: Context, tried: str, note: str = "") -> Step:
        teams, outcome = context.flow.tables.teams, raised(ticket.outcome)
        above = teams[teams.index(outcome.team) + 1 :] if outcome.team in teams else teams[-1:]
        if not above:
            word = context.reply(Kind.TICKET, "ticket.note", ticket, note=note) if note.strip() else None
            return self._wait(ticket.but(outcome=outcome), context, word, tried, timed=False)
        ticket = ticket.but(outcome=outcome.but(team=above[0]))
        word = context.reply(Kind.TICKET, "ticket.escalated", ticket)
        return self._wait(ticket, context, word.but(text=f"{word.text}\n{note}".strip()), tried)

    def _wait(self, ticket: Ticket, context: Context, say: Reply | None, tried: str = "", timed: bool = True) -> Step:
        usual = "suggest.review_then_act" if context.work(ticket) == "write" else "suggest.review"
        return AwaitReview(
            summary_of(ticket, context, context.staff_text(self.suggest or usual, ticket)),
            context.ports.policy.review_timeout_s if timed else None,
            say=[say] if say else (),
            outcome=ticket.outcome,
            tried=tried,
        )
