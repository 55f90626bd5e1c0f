"""Tickets. All staff read and comment on any; changing or deciding one is for its team, and for admins."""

from bot.conversation.work import location_of, read_conversation
from bot.desk import requests, reviews, ticket_edits, ticket_lists
from bot.faults import as_error, parsed
from bot.flows import versions
from bot.http.routing import Access, Call, Routes
from bot.refusal import Refusal
from bot.wire.agent import Decide, DecisionTaken, TicketView
from bot.wire.tickets import (
    BulkChange,
    BulkResult,
    NewComment,
    NewRequest,
    NewSavedView,
    NewTicket,
    RequestResult,
    SavedView,
    SavedViewList,
    TagList,
    TicketDecision,
    TicketDetail,
    TicketEdit,
    TicketForms,
    TicketFormsQuery,
    TicketList,
    TicketQuery,
)
from graph.engine.definition import Flow

routes = Routes()


@routes.add("GET", "/tickets", Access.STAFF)
async def list_tickets(call: Call, query: TicketQuery) -> TicketList:
    """Newest first, unless `sort` says otherwise."""
    return await call.context.db.read(ticket_lists.page_of, call.staff, query)


@routes.add("POST", "/tickets", Access.STAFF)
async def open_ticket(call: Call, body: NewTicket) -> TicketView:
    """An internal one. For something that the shop is to do, start a request in the customer's conversation."""
    return await call.context.committer.commit(call.staff.id, ticket_edits.open_internal, call.staff.id, body)


@routes.add("PATCH", "/tickets", Access.STAFF)
async def change_tickets(call: Call, body: BulkChange) -> BulkResult:
    edit, changed, refused = TicketEdit(**body.model_dump(exclude_unset=True)), [], {}
    for key in dict.fromkeys(body.ticket_ids):
        try:
            await call.context.committer.commit(key, ticket_edits.change, call.staff.id, key, edit)
            changed.append(key)
        except Refusal as refusal:
            refused[key] = as_error(refusal)
    return BulkResult(changed=changed, refused=refused)


@routes.add("GET", "/tickets/{id}", Access.STAFF)
async def get_ticket(call: Call, id: str) -> TicketDetail:
    return await call.context.db.read(ticket_lists.detail, call.staff, id)


@routes.add("PATCH", "/tickets/{id}", Access.STAFF)
async def change_ticket(call: Call, id: str, body: TicketEdit) -> TicketView:
    """Refused with `wrong_team` for another team's."""
    return await call.context.committer.commit(id, ticket_edits.change, call.staff.id, id, body)


@routes.add("DELETE", "/tickets/{id}", Access.ADMIN)
async def delete_ticket(call: Call, id: str) -> None:
    """An internal one, with its timeline."""
    await call.context.committer.commit(id, ticket_edits.remove, id)


@routes.add("POST", "/tickets/{id}/comments", Access.STAFF)
async def comment_on_ticket(call: Call, id: str, body: NewComment) -> None:
    """It is read in the ticket's timeline."""
    await call.context.committer.commit(id, ticket_edits.comment, call.staff.id, id, body)


@routes.add("DELETE", "/tickets/{id}/reminder", Access.STAFF)
async def dismiss_reminder(call: Call, id: str) -> None:
    """The caller's own."""
    await call.context.committer.commit(id, ticket_edits.dismiss_reminder, call.staff.id, id)


@routes.add("POST", "/tickets/{id}/decision", Access.STAFF)
async def decide_ticket(call: Call, id: str, body: TicketDecision) -> DecisionTaken:
    """With the ticket's `pause_id`, which it has while it awaits a decision. An old one gives `stale_review`."""
    return await call.context.committer.commit(
        id, reviews.decide, call.staff.id, parsed(Decide, dict(body, ticket_id=id))
    )


@routes.add("POST", "/conversations/{id}/requests", Access.STAFF)
async def start_request(call: Call, id: str, body: NewRequest) -> RequestResult:
    """For the customer, with the flow's checks. One that fails them gives `request_refused`, and tells them nothing."""
    context = call.context
    context.check_load()
    return await requests.start(context.committer, await _flow_for(call, id), call.staff.id, id, body)


@routes.add("GET", "/ticket-forms", Access.STAFF)
async def get_ticket_forms(call: Call, query: TicketFormsQuery) -> TicketForms:
    """With `session_id`, the requests of the flow that runs where that customer is. Else the main flow's."""
    dialogues = call.context.dialogues
    flow = await _flow_for(call, query.session_id) if query.session_id else dialogues.flow
    released = await call.context.db.read(versions.lately_released, requests.LABELLED_VERSIONS)
    past = [found for version in released if (found := await dialogues.version(version))]
    return requests.forms(flow, dialogues.lineup.flows, past, checks_orders=dialogues.shop is not None)


async def _flow_for(call: Call, conversation_id: str) -> Flow:
    conversation = await call.context.db.read(read_conversation, conversation_id)
    return call.context.dialogues.lineup.at(location_of(conversation)).flow


@routes.add("GET", "/ticket-tags", Access.STAFF)
async def list_ticket_tags(call: Call) -> TagList:
    return await call.context.db.read(ticket_lists.tags_in_use)


@routes.add("GET", "/ticket-views", Access.STAFF)
async def list_ticket_views(call: Call) -> SavedViewList:
    """The caller's own, and the shared ones."""
    return await call.context.db.read(ticket_lists.saved_views, call.staff)


@routes.add("POST", "/ticket-views", Access.STAFF)
async def save_ticket_view(call: Call, body: NewSavedView) -> SavedView:
    """It replaces the caller's view of the same name."""
    return await call.context.db.write(ticket_lists.save_view, call.staff, body)


@routes.add("DELETE", "/ticket-views/{id}", Access.STAFF)
async def delete_ticket_view(call: Call, id: str) -> None:
    """One's own. An admin may also delete a shared one."""
    await call.context.db.write(ticket_lists.remove_view, call.staff, id)
