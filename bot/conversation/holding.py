"""Who holds a conversation: the bot, a queue, an agent, or nobody once it is closed."""

from typing import Literal

from bot.conversation.ticketing import team_rooms
from bot.conversation.transcript import feed, notify
from bot.conversation.work import Work
from bot.events import Event
from bot.store import conversations, staff
from bot.store.conversations import ConversationRow
from bot.texts import text
from bot.wire.agent import HandoffEvent
from bot.wire.staff import Staff
from graph.state.inputs import Released
from graph.state.turn import Handoff
from graph.values import Holder, Summary

DEFAULT_TEAM = "frontline"
DEFAULT_PRIORITY = 50


def move(work: Work, conversation: ConversationRow, holder: Holder, cause: str, staff_id: str | None = None) -> None:
    conversation.holder = holder
    conversation.holds += 1
    conversation.agent_id = conversation.agent_name = None
    # A message that was left still waits for a person while its customer talks to the bot.
    if holder in (Holder.BOT, Holder.CLOSED) and not (
        conversation.left_message and cause in ("left_queue", "left_message")
    ):
        conversation.queued_at = conversation.unanswered_since = None
        conversation.left_message = False
        if conversation.channel == conversations.WEB:
            # A later chat in the widget is not mailed.
            conversation.outbound = None
    conversations.record_move(work.conn, conversation, work.now, cause, staff_id)


def to_queue(work: Work, conversation: ConversationRow, handoff: Handoff, staff_id: str | None = None) -> None:
    conversation.team, conversation.priority = handoff.team, handoff.priority
    conversation.reason, conversation.summary = handoff.reason, handoff.summary.model_dump_json()
    # Somebody who has already waited keeps that wait.
    conversation.queued_at = conversation.queued_at or conversation.unanswered_since or work.now
    conversation.unanswered_since = conversation.unanswered_since or work.now
    conversation.offered = conversation.left_message and conversation.holder in conversations.WITH_PEOPLE
    move(work, conversation, Holder.QUEUED, handoff.reason, staff_id)
    event = HandoffEvent(session_id=conversation.id, **dict(handoff))
    work.events.append(Event("handoff", team_rooms(work, handoff.team), event))


def desk_handoff(work: Work, conversation: ConversationRow, reason: str, team: str | None = None) -> Handoff:
    """A handoff that the graph did not make. While people hold the conversation, its story is kept."""
    if conversation.holder in conversations.WITH_PEOPLE and conversation.summary:
        summary = Summary.model_validate_json(conversation.summary)
        team = team or conversation.team or DEFAULT_TEAM
        return Handoff(reason=reason, team=team, priority=conversation.priority, summary=summary)
    action = text(work.settings.language, "read_transcript")
    summary = Summary(request=conversation.preview, entities={}, tried=(), suggested_action=action)
    return Handoff(reason=reason, team=team or DEFAULT_TEAM, priority=DEFAULT_PRIORITY, summary=summary)


def to_agent(work: Work, conversation: ConversationRow, agent: Staff, cause: str) -> None:
    if not conversation.on_the_desk:
        # What a handoff was about no longer applies, unless the agent reopens the visit that it was in.
        visit = conversations.moves_of_this_visit(work.conn, conversation.id)
        if conversation.holder is not Holder.CLOSED or all(holder != Holder.QUEUED for holder, _ in visit):
            conversation.summary = conversation.reason = None
        conversation.team, conversation.priority = None, DEFAULT_PRIORITY
    move(work, conversation, Holder.AGENT, cause, agent.id)
    conversation.agent_id, conversation.agent_name = agent.id, agent.display_name
    staff.change(work.conn, agent.id, assigned_at=work.now)
    notify(work, conversation, "joined", name=agent.display_name)


def let_go(
    work: Work,
    conversation: ConversationRow,
    how: Literal["released", "closed", "left_queue"],
    staff_id: str | None = None,
    client_id: str | None = None,
) -> None:
    # A visit is rated once, however often staff reopen it.
    asked = any(cause == "closed" for _, cause in conversations.moves_of_this_visit(work.conn, conversation.id))
    move(work, conversation, Holder.CLOSED if how == "closed" else Holder.BOT, how, staff_id)
    notify(work, conversation, how)
    feed(work, conversation, Released(how=how, ask_for_rating=not asked), client_id)
