"""Open a ticket, and have a person decide it."""

from decimal import Decimal

from pydantic import Field

from graph.engine.context import Context
from graph.engine.dispatch import amount_of, dispatched, raised, summary_of
from graph.engine.node import Node
from graph.engine.steps import Answered, AskCustomer, AwaitReview, Go, Interrupted, Signal, Step
from graph.lang.catalogue import Text
from graph.state.inputs import Decided, TimerFired
from graph.state.ticket import Awaited, PausePrompt, Ticket
from graph.state.turn import Reply
from graph.values import Kind, TicketStatus, Verdict

TIMED_OUT = "timed_out"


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
    optional_outcomes = (TIMED_OUT,)
    pauses = True

    say: Text | None = None
    suggest: Text | None = None
    # How long a reviewer has. By default, the setting `review_timeout_s`.
    timeout_hours: float | None = Field(default=None, gt=0, le=24 * 365)
    # The time-out's own approval limit. With none, it approves nothing.
    timeout_approves_up_to: Decimal | None = Field(default=None, gt=0)

    async def run(self, ticket: Ticket, context: Context) -> Step:
        if not ticket.opened:
            ticket = ticket.but(outcome=dispatched(ticket, context))
        usual = "ticket.corrected" if ticket.control.amended else "ticket.opened"
        notice = self.say or ("ticket.still_waiting" if ticket.outcome.lapsed else usual)
        ticket = ticket.but(outcome=ticket.outcome.but(result=None, lapsed=False))
        return self._wait(ticket, context, context.reply(Kind.TICKET, notice, ticket))

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        match signal:
            case Decided() if ticket.awaited is Awaited.REVIEW:
                return self._decide(ticket, context, signal)
            case TimerFired() if ticket.awaited is Awaited.REVIEW:
                return self._time_out(ticket.but(outcome=ticket.outcome.but(timed_out=signal.pause_id)), context)
            case Answered():
                tried = context.staff_text("tried.informed", answer=signal.text or context.staff_text("staff.image"))
                return self._wait(ticket, context, context.reply(Kind.TICKET, "ticket.informed", ticket), tried)
            case TimerFired():
                return self._wait(ticket, context, None, context.staff_text("tried.not_informed"))
            case Interrupted():
                return self._wait(ticket, context, None, context.staff_text("tried.see_chat"))
        return None

    def _time_out(self, ticket: Ticket, context: Context) -> Step:
        outcome = ticket.outcome
        if self._may_approve(ticket, context):
            approved = outcome.but(status=TicketStatus.APPROVED, result=TicketStatus.APPROVED, note="")
            tried = context.staff_text("tried.approved_by_timeout", limit=self.timeout_approves_up_to)
            return Go("approved", outcome=approved, tried=tried, read={"timed_out": True})
        if TIMED_OUT in self.next:
            # It is in nobody's queue now. A step that waits for somebody opens it again.
            lapsed = outcome.but(status=TicketStatus.CLOSED, lapsed=True, note="")
            return Go(TIMED_OUT, outcome=lapsed, tried=context.staff_text("tried.lapsed"))
        return self._escalate(ticket, context, context.staff_text("tried.timed_out"))

    def _may_approve(self, ticket: Ticket, context: Context) -> bool:
        """Only what is priced by the shop's own order, and needs no person to carry it out."""
        limit, outcome = self.timeout_approves_up_to, ticket.outcome
        if limit is None or outcome.questioned or outcome.error or context.work(ticket) != "write":
            return False
        worth = amount_of(ticket.findings) if ticket.findings.order else None
        return worth is not None and worth <= limit

    def _decide(self, ticket: Ticket, context: Context, decision: Decided) -> Step:
        if decision.verdict is not Verdict.APPROVE:
            ticket = ticket.but(outcome=ticket.outcome.but(questioned=True))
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
            return AskCustomer(
                prompt, Awaited.INFORMATION, wake_after_s=wait, say=[question], outcome=ticket.outcome, tried=tried
            )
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
        seconds = self.timeout_hours * 3600 if self.timeout_hours else context.ports.policy.review_timeout_s
        return AwaitReview(
            summary_of(ticket, context, context.staff_text(self.suggest or usual, ticket)),
            seconds if timed or TIMED_OUT in self.next else None,
            say=[say] if say else (),
            outcome=ticket.outcome,
            tried=tried,
        )
