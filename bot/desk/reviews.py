"""A person's decision on a paused ticket. It is accepted once, and the ticket's next turn applies it."""

from decimal import Decimal

from bot.conversation import ticketing
from bot.conversation.transcript import check_length, feed
from bot.conversation.work import Work
from bot.desk.access import account, check_team
from bot.refusal import Refusal
from bot.store.conversations import ConversationRow
from bot.store.tickets import StoredTicket
from bot.wire.agent import Decide, DecisionTaken
from bot.wire.staff import Staff
from graph.state.inputs import Decided
from graph.state.ticket import TicketOutline
from graph.values import PauseId, Proposal, Verdict

TOP_TEAM = "management"


def decide(work: Work, staff_id: str, request: Decide) -> DecisionTaken:
    agent = account(work, staff_id)
    check_length(work, request.note)
    conversation, stored = _open_review(work, request)
    check_team(work, agent, stored.outline.team)
    if request.decision is Verdict.REQUEST_INFO and not request.note.strip():
        raise Refusal("note_needed", "say in the note what the customer should provide")
    pause_id = PauseId(request.pause_id)
    decided = Decided(
        ticket_id=stored.outline.id, pause_id=pause_id, verdict=request.decision, note=request.note, by=agent.name
    )
    if request.decision is Verdict.APPROVE:
        decided = _approval(agent, stored.outline, decided, request.amount)
    happened = {"decision": decided.verdict, "note": decided.note}
    happened |= decided.model_dump(mode="json", include={"proposal"}, exclude_none=True)
    ticketing.save(work, stored._replace(review_since=None), stored, agent.name, happened=happened)
    feed(work, conversation, decided)
    return DecisionTaken(decision=decided.verdict)


def _approval(agent: Staff, ticket: TicketOutline, decided: Decided, given: Decimal | None) -> Decided:
    if given is not None and not (ticket.moves_money or ticket.amount):
        raise Refusal("bad_amount", "this request moves no money, so it has no amount")
    if given is not None and not 0 < given <= (ticket.amount or given):
        raise Refusal("bad_amount", "the amount must be more than 0, and no more than was asked for")
    amount = given or ticket.amount
    if agent.approval_limit is not None and amount is not None and amount > agent.approval_limit:
        if ticket.team == TOP_TEAM:
            raise Refusal("above_limit", f"the amount is above your limit of {agent.approval_limit}")
        # The note was written for an approval, and would promise one now.
        proposal = Proposal(by=agent.display_name, amount=amount, note=decided.note)
        return decided.but(verdict=Verdict.ESCALATE, note="", proposal=proposal)
    if ticket.proposal and ticket.proposal.amount == amount and not decided.note.strip():
        decided = decided.but(note=ticket.proposal.note)
    return decided.but(amount=None if amount == ticket.amount else amount)


def _open_review(work: Work, request: Decide) -> tuple[ConversationRow, StoredTicket]:
    stored = ticketing.lock(work, request.ticket_id)
    too_late = stored.outline.timed_out == request.pause_id
    if stored.conversation_id and stored.review_since and stored.outline.pause_id == request.pause_id:
        conversation = work.open(stored.conversation_id)
        timer_fired = stored.wake_at is None and stored.outline.wake_at is not None
        too_late = timer_fired and conversation.last_input > conversation.handled_through
        if not too_late:
            return conversation, stored
    if too_late:
        raise Refusal("stale_review", "this review timed out before your decision, which was not taken")
    raise Refusal("stale_review", "this review has been decided, or the ticket has changed since")
