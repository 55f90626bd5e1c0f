"""What staff do to a ticket, short of deciding it. Each function that takes `work` is a unit of work."""

import hashlib
from typing import Any

from bot.conversation import ticketing, views
from bot.conversation.holding import DEFAULT_TEAM
from bot.conversation.transcript import check_length, notify
from bot.conversation.work import Work
from bot.desk import search_index
from bot.desk.access import account, check_team
from bot.events import Event
from bot.refusal import Refusal
from bot.staff.roles import serves
from bot.store import deadlines, staff, tickets
from bot.store.conversations import ConversationRow
from bot.store.tickets import StoredTicket
from bot.wire.agent import TicketView
from bot.wire.staff import Staff, StaffRole
from bot.wire.tickets import MOST_TAGS, NewComment, NewTicket, TicketComment, TicketEdit
from graph.state.ticket import TicketOutline, new_reference, new_ticket_id
from graph.values import OPEN_STATUSES, Kind, TicketId, TicketStatus

INTERNAL_INTENT = "internal"


def ticket_id_for(*parts: str) -> TicketId:
    """Derived from a client's own id, so that a resend finds the same ticket on any worker."""
    return TicketId(hashlib.sha256("\n".join(parts).encode()).hexdigest()[:24])


def open_internal(work: Work, staff_id: str, new: NewTicket) -> TicketView:
    staff.lock(work.conn, staff_id)
    agent = account(work, staff_id)
    check_length(work, new.description)
    conversation = work.open(new.session_id) if new.session_id else None
    key = ticket_id_for(agent.id, new.client_id) if new.client_id else new_ticket_id()
    if earlier := tickets.find(work.conn, key):
        return _view(work, earlier)
    usual = agent.teams[0] if agent.teams else DEFAULT_TEAM
    outline = TicketOutline(
        id=key,
        reference=new_reference(),
        title=new.title,
        description=new.description,
        status=TicketStatus.WITH_PERSON,
        intent=INTERNAL_INTENT,
        request=None,
        team=_team_for(work, new.team, new.assignee_id, usual),
        priority=new.priority,
        details={"order": new.order_id} if new.order_id else {},
        image_ids=(),
        amount=None,
        flow_version="",
        live=False,
        pause_id=None,
        review=None,
        wake_at=None,
    )
    stored = StoredTicket(outline, conversation.id if conversation else None, work.now, work.now, internal=True)
    stored = stored._replace(assignee_id=new.assignee_id, due_at=new.due_at, tags=tuple(dict.fromkeys(new.tags)))
    return _view(work, ticketing.save(work, stored, None, agent.name))


def change(work: Work, staff_id: str, ticket_id: str, edit: TicketEdit) -> TicketView:
    agent, stored = account(work, staff_id), ticketing.lock(work, ticket_id)
    check_team(work, agent, stored.outline.team)
    if edit.revision not in (None, stored.revision):
        raise Refusal("conflict", "this ticket has changed since; read it again")
    check_length(work, edit.description or "")
    changes = edit.model_dump(include={"priority", "title", "description"}, exclude_none=True)
    if not stored.internal and changes.keys() & {"title", "description"}:
        raise Refusal("invalid", "title, description: only an internal ticket's can be changed")
    changes |= edit.model_dump(include={"due_at", "assignee_id"}, exclude_unset=True)
    changes |= {"team": _team_for(work, edit.team, edit.assignee_id, stored.outline.team), "tags": _tags(stored, edit)}
    changes |= _status(stored, edit.open) | _snooze(work, agent, stored, edit)
    stored = ticketing.edit(work, stored, agent.name, **changes)
    return _view(work, _tell_customer(work, agent, stored, edit.message) if edit.message.strip() else stored)


def comment(work: Work, staff_id: str, ticket_id: str, new: NewComment) -> None:
    agent, stored = account(work, staff_id), ticketing.lock(work, ticket_id)
    if not new.text.strip():
        raise Refusal("empty", "the comment is empty")
    check_length(work, new.text)
    client_id = new.client_id and f"{agent.id}:{new.client_id}"
    if client_id and tickets.has_line_from(work.conn, stored.outline.id, client_id):
        return
    ticketing.record(work, stored, agent.name, {"comment": new.text, "client_id": client_id})
    about = {"ticket_id": ticket_id, "session_id": stored.conversation_id, "reference": stored.outline.reference}
    # For webhooks alone.
    work.events.append(Event("comment", (), TicketComment(**about, author=agent.name, text=new.text)))


def dismiss_reminder(work: Work, staff_id: str, ticket_id: str) -> None:
    """It is theirs even once the ticket has gone to another team."""
    stored = ticketing.lock(work, ticket_id)
    if stored.remind_id == staff_id and not stored.snoozed_until:
        ticketing.edit(work, stored, "", remind_id=None)


def remove(work: Work, ticket_id: str) -> None:
    stored = ticketing.lock(work, ticket_id)
    if not stored.internal:
        raise Refusal("in_use", "only an internal ticket can be deleted; erase its conversation instead")
    deadlines.remove_open(work.conn, ticket_id)
    tickets.remove(work.conn, stored.outline.id)
    if stored.conversation_id:
        search_index.forget(work, stored.conversation_id)
    work.erases = True
    work.events.append(ticketing.changed_event(stored._replace(remind_id=None, assignee_id=None)))


def follow_customer(work: Work, conversation: ConversationRow, giver: Staff, to: Staff | str) -> None:
    """Before a transfer to an agent or a team. A ticket that a colleague or another team has stays where it is."""
    own_teams = {DEFAULT_TEAM, conversation.team, *giver.teams}
    for stored in tickets.of_conversation(work.conn, conversation.id):
        unclaimed = not stored.assignee_id and not stored.internal and stored.outline.team in own_teams
        if stored.closed_at or not (unclaimed or stored.assignee_id in {giver.id, conversation.agent_id} - {None}):
            continue
        if isinstance(to, str):
            ticketing.edit(work, stored, giver.name, team=to, assignee_id=None)
        else:
            team = _team_for(work, None, to.id, stored.outline.team)
            ticketing.edit(work, stored, giver.name, team=team, assignee_id=to.id)


def keep_after_chat(work: Work, conversation: ConversationRow, agent: Staff) -> None:
    """Before an agent lets a customer go: the tickets that brought them to a person become that agent's."""
    for stored in tickets.of_conversation(work.conn, conversation.id) if conversation.agent_id == agent.id else ():
        if stored.outline.status is TicketStatus.WITH_PERSON and stored.outline.live and not stored.assignee_id:
            team = _team_for(work, None, agent.id, stored.outline.team)
            ticketing.edit(work, stored, agent.name, team=team, assignee_id=agent.id)


def _view(work: Work, stored: StoredTicket) -> TicketView:
    return views.ticket(stored, work.open(stored.conversation_id).name_for_staff if stored.conversation_id else None)


def _team_for(work: Work, team: str | None, assignee_id: str | None, usual: str) -> str:
    """An assignee can always work on their ticket, because it is in a team of theirs."""
    if team and team != usual and team not in staff.team_names(work.conn):
        raise Refusal("not_found", "there is no such team")
    if assignee_id is None:
        return team or usual
    assignee = staff.find(work.conn, assignee_id, work.now)
    if assignee is None or assignee.disabled:
        raise Refusal("not_found", "there is no such agent")
    if serves(assignee, team or usual) or assignee.role is StaffRole.ADMIN:
        return team or usual
    if team:
        raise Refusal("invalid", f"assignee_id: {assignee.display_name} is not in the team {team}")
    return assignee.teams[0]


def _tags(stored: StoredTicket, edit: TicketEdit) -> tuple[str, ...]:
    given = (*(stored.tags if edit.tags is None else edit.tags), *edit.add_tags)
    tags = tuple(tag for tag in dict.fromkeys(given) if tag not in edit.remove_tags)
    if len(tags) > MOST_TAGS:
        raise Refusal("too_many_tags", f"a ticket has at most {MOST_TAGS} tags")
    return tags


def _status(stored: StoredTicket, to_open: bool | None) -> dict[str, Any]:
    status = stored.outline.status
    if to_open is None or to_open == (status in OPEN_STATUSES):
        return {}
    if not to_open and status is not TicketStatus.WITH_PERSON:
        raise Refusal("in_progress", "its customer is owed an outcome: decide it, or let it finish")
    return {"status": TicketStatus.WITH_PERSON if to_open else TicketStatus.CLOSED}


def _snooze(work: Work, agent: Staff, stored: StoredTicket, edit: TicketEdit) -> dict[str, Any]:
    if "snoozed_until" not in edit.model_fields_set:
        return {}
    if edit.snoozed_until is None:
        return {"snoozed_until": None, "remind_id": None}
    if edit.snoozed_until <= work.now:
        raise Refusal("in_the_past", "snoozed_until: that time has passed")
    if stored.closed_at and not edit.open:
        raise Refusal("not_open", "only an open ticket can be snoozed")
    is_person = staff.find(work.conn, agent.id, work.now) is not None
    return {"snoozed_until": edit.snoozed_until, "remind_id": agent.id if is_person else stored.assignee_id}


def _tell_customer(work: Work, agent: Staff, stored: StoredTicket, message: str) -> StoredTicket:
    if stored.internal or not stored.conversation_id:
        raise Refusal("invalid", "message: the customer knows nothing of an internal ticket")
    check_length(work, message)
    conversation = work.open(stored.conversation_id)
    notify(work, conversation, "ticket_message", Kind.TICKET, reference=stored.outline.reference, message=message)
    return ticketing.record(work, stored, agent.name, {"note": message})
