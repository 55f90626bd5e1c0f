"""Customers' records. An `id` is the shop's id for a customer, or that of a record or of one of its identities."""

from bot.desk import customer_edits, customer_lists
from bot.http.routing import Access, Call, Routes
from bot.wire.customers import (
    CustomerChange,
    CustomerConversations,
    CustomerList,
    CustomerMerge,
    CustomerQuery,
    CustomerRecord,
    CustomerTickets,
    NewCustomerBlock,
    NewCustomerNote,
)
from bot.wire.paging import PageQuery
from bot.wire.tickets import TagList

routes = Routes()


@routes.add("GET", "/customers", Access.STAFF)
async def list_customers(call: Call, query: CustomerQuery) -> CustomerList:
    """The latest to visit come first."""
    return await call.context.db.read(customer_lists.page_of, query)


@routes.add("GET", "/customer-tags", Access.STAFF)
async def list_customer_tags(call: Call) -> TagList:
    """The most used come first."""
    return await call.context.db.read(customer_lists.tags_in_use)


@routes.add("GET", "/customers/{id}", Access.STAFF)
async def get_customer(call: Call, id: str) -> CustomerRecord:
    return await call.context.db.read(customer_lists.record, id)


@routes.add("PATCH", "/customers/{id}", Access.STAFF)
async def change_customer(call: Call, id: str, body: CustomerChange) -> CustomerRecord:
    return await call.context.committer.commit(id, customer_edits.change, id, body)


@routes.add("GET", "/customers/{id}/conversations", Access.STAFF)
async def list_conversations_of_customer(call: Call, id: str, query: PageQuery) -> CustomerConversations:
    """On every channel, the latest first."""
    return await call.context.db.read(customer_lists.conversations_of, id, query)


@routes.add("GET", "/customers/{id}/tickets", Access.STAFF)
async def list_tickets_of_customer(call: Call, id: str, query: PageQuery) -> CustomerTickets:
    return await call.context.db.read(customer_lists.tickets_of, id, query)


@routes.add("POST", "/customers/{id}/notes", Access.STAFF)
async def add_customer_note(call: Call, id: str, body: NewCustomerNote) -> CustomerRecord:
    return await call.context.committer.commit(id, customer_edits.add_note, call.staff.id, id, body.text)


@routes.add("DELETE", "/customers/{id}/notes/{note}", Access.STAFF)
async def remove_customer_note(call: Call, id: str, note: str) -> CustomerRecord:
    """An agent deletes only their own."""
    return await call.context.committer.commit(id, customer_edits.remove_note, call.staff.id, id, note)


@routes.add("PUT", "/customers/{id}/block", Access.SUPERVISOR)
async def block_customer(call: Call, id: str, body: NewCustomerBlock) -> CustomerRecord:
    """Closes their conversations, so a supervisor is refused while another team has one."""
    return await call.context.committer.commit(id, customer_edits.block, call.staff.id, id, body.reason)


@routes.add("DELETE", "/customers/{id}/block", Access.SUPERVISOR)
async def unblock_customer(call: Call, id: str) -> CustomerRecord:
    return await call.context.committer.commit(id, customer_edits.unblock, id)


@routes.add("POST", "/customers/{id}/identities", Access.SUPERVISOR)
async def merge_customers(call: Call, id: str, body: CustomerMerge) -> CustomerRecord:
    """Staff see one record. Neither customer gets to see the other's conversations or orders."""
    return await call.context.committer.commit(id, customer_edits.merge, call.staff.id, id, body.other)


@routes.add("DELETE", "/customers/{id}/identities/{identity}", Access.SUPERVISOR)
async def separate_customers(call: Call, id: str, identity: str) -> CustomerRecord:
    """Undoes a merge."""
    return await call.context.committer.commit(id, customer_edits.separate, id, identity)
