"""A person's decision on a paused ticket. It is accepted once, and the ticket's next turn applies it."""

from bot.conversation import views
from bot.conversation.transcript import check_length, feed
from bot.conversation.work import Work
from bot.desk.access import account, check_team
from bot.events import ALL_STAFF, Event
from bot.refusal import Refusal
from bot.store import tickets
from bot.store.conversations import ConversationRow
from bot.store.tickets import StoredTicket
from bot.wire.agent import Decide, DecisionTaken
from bot.wire.staff import Staff
from graph.state.inputs import Decided
from graph.values import PauseId, Verdict

TOP_TEAM = "management"


def decide(work: Work, staff_id: str, request: Decide) -> DecisionTaken:
    agent = account(work, staff_id)
    check_length(work, request.note)
    conversation, stored = _open_review(work, request)
    check_team(agent, stored.outline.team)
    if request.decision is Verdict.REQUEST_INFO and not request.note.strip():
        raise Refusal("note_needed", "say in the note what the customer should provide")
    verdict, note = request.decision, request.note
    if verdict is Verdict.APPROVE and _is_above_limit(agent, stored):
        if stored.outline.team == TOP_TEAM:
            raise Refusal("above_limit", f"the amount is above your limit of {agent.approval_limit}")
        # The note was written for an approval, and would promise one.
        verdict, note = Verdict.ESCALATE, ""
    tickets.close_review(work.conn, stored, work.now, agent.name, {"decision": verdict, "note": note})
    work.events.append(Event("review_closed", (ALL_STAFF,), views.review_closed(stored)))
    pause_id = PauseId(request.pause_id)
    feed(
        work,
        conversation,
        Decided(ticket_id=stored.outline.id, pause_id=pause_id, verdict=verdict, note=note, by=agent.name),
    )
    return DecisionTaken(decision=verdict)


def _open_review(work: Work, request: Decide) -> tuple[ConversationRow, StoredTicket]:
    unlocked = tickets.find(work.conn, request.ticket_id)
    if unlocked is None:
        raise Refusal("not_found", "there is no such ticket")
    conversation = work.open(unlocked.conversation_id)
    stored = tickets.find(work.conn, request.ticket_id) or unlocked
    timer_fired = stored.wake_at is None and stored.outline.wake_at is not None
    about_to_escalate = timer_fired and conversation.last_input > conversation.handled_through
    moved = stored.conversation_id != conversation.id
    if stored.review_since is None or stored.outline.pause_id != request.pause_id or about_to_escalate or moved:
        raise Refusal("stale_review", "this review has been decided, or the ticket has changed since")
    return conversation, stored


def _is_above_limit(agent: Staff, stored: StoredTicket) -> bool:
    amount = stored.outline.amount
    return agent.approval_limit is not None and amount is not None and amount > agent.approval_limit
