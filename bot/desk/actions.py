"""What an agent can do to a conversation. Each function is a unit of work."""

from bot.conversation import holding
from bot.conversation.transcript import Line, check_length, checked_content, notify, say
from bot.conversation.work import Work
from bot.desk import tagging, ticket_edits
from bot.desk.access import account, check_team, has_room, may_steer
from bot.refusal import Refusal
from bot.store import conversations, log, staff
from bot.store.conversations import WITH_PEOPLE, ConversationRow
from bot.wire.agent import StaffSend, StaffSent, Transfer
from bot.wire.staff import Staff
from graph.values import Holder, Kind, Role


def claim(work: Work, staff_id: str, conversation_id: str) -> None:
    staff.lock(work.conn, staff_id)
    agent, conversation = account(work, staff_id), work.open(conversation_id)
    if conversation.agent_id == agent.id:
        return
    if conversation.holder is Holder.AGENT:
        raise Refusal("already_claimed", f"{conversation.agent_name} already has this conversation")
    check_may_move(work, agent, conversation)
    _check_room(work, agent)
    holding.to_agent(work, conversation, agent, "claimed")


def release(work: Work, staff_id: str, conversation_id: str) -> None:
    agent, conversation = account(work, staff_id), work.open(conversation_id)
    check_may_move(work, agent, conversation)
    if conversation.holder in WITH_PEOPLE:
        ticket_edits.keep_after_chat(work, conversation, agent)
        holding.let_go(work, conversation, "released", agent.id)


def close(work: Work, staff_id: str, conversation_id: str, reason: str | None = None) -> None:
    agent, conversation = account(work, staff_id), work.open(conversation_id)
    check_may_move(work, agent, conversation)
    if reason:
        tagging.wrap_up(work, conversation, reason, agent.id)
    if conversation.holder is not Holder.CLOSED:
        ticket_edits.keep_after_chat(work, conversation, agent)
        holding.let_go(work, conversation, "closed", agent.id)


def transfer(work: Work, staff_id: str, request: Transfer) -> None:
    if (request.agent_id is None) == (request.team is None):
        raise Refusal("invalid", "give either agent_id or team")
    check_length(work, request.note)
    receiver = _receiver(work, request.agent_id) if request.agent_id else None
    agent, conversation = account(work, staff_id), work.open(request.session_id)
    check_may_move(work, agent, conversation)
    if receiver is None:
        if not request.team or request.team not in staff.team_names(work.conn):
            raise Refusal("not_found", "there is no such team")
        ticket_edits.follow_customer(work, conversation, agent, request.team)
        notify(work, conversation, "transferred", Kind.HANDOFF)
        holding.to_queue(
            work, conversation, holding.desk_handoff(work, conversation, "transfer", request.team), agent.id
        )
    elif receiver.id != conversation.agent_id:
        _check_room(work, receiver)
        ticket_edits.follow_customer(work, conversation, agent, receiver)
        holding.to_agent(work, conversation, receiver, "transfer")
    if request.note.strip():
        say(
            work,
            conversation,
            Line(Role.AGENT, Kind.NOTE, request.note, staff_id=agent.id, extras={"sender": agent.display_name}),
        )


def send(work: Work, staff_id: str, message: StaffSend) -> StaffSent:
    agent, conversation = account(work, staff_id), work.open(message.session_id)
    client_id = f"{agent.id}:{message.client_id}"
    entry = log.by_client_id(work.conn, conversation.id, client_id)
    if entry is None:
        if not message.note and conversation.agent_id != agent.id:
            raise Refusal("not_yours", "claim the conversation before you reply")
        attachments = checked_content(work, conversation, message)
        kind = Kind.NOTE if message.note else Kind.TEXT
        line = Line(
            Role.AGENT,
            kind,
            message.text,
            client_id,
            staff_id=agent.id,
            extras={"sender": agent.display_name},
            attachments=attachments,
        )
        entry = say(work, conversation, line)
    return StaffSent(position=entry.position, seq=entry.seq)


def _receiver(work: Work, staff_id: str) -> Staff:
    staff.lock(work.conn, staff_id)
    receiver = staff.find(work.conn, staff_id, work.now)
    if receiver is None or receiver.disabled:
        raise Refusal("not_found", "there is no such agent")
    if not receiver.connected:
        raise Refusal("agent_offline", f"{receiver.display_name} is offline")
    return receiver


def check_may_move(work: Work, agent: Staff, conversation: ConversationRow) -> None:
    if conversation.awaits_agent and conversation.team:
        check_team(work, agent, conversation.team)
    holder_id = conversation.agent_id
    if holder_id not in (None, agent.id) and not may_steer(work, agent, conversation.team, holder_id):
        raise Refusal("not_yours", f"{conversation.agent_name} has this conversation")


def _check_room(work: Work, agent: Staff) -> None:
    if agent.capacity and not has_room(agent, conversations.loads(work.conn)):
        raise Refusal("at_capacity", f"{agent.display_name} already has {agent.capacity} conversations")
