"""Filing a conversation under its customer's record."""

from sqlalchemy import Connection, select

from bot.store import customers, threads
from bot.store.conversations import WEB, ConversationRow
from bot.store.customers import CustomerRow
from bot.store.tables.conversations import conversations
from bot.wire.customers import IdentityKind


def file(conn: Connection, conversation: ConversationRow, now: float) -> list[CustomerRow]:
    """Returns the rows of a record whose other conversations must follow a change, if there is one."""
    seen, earlier = _identity_of(conn, conversation, now), conversation.identity_id
    row = customers.record_visit(conn, seen)
    conversation.identity_id = row.id
    changed = _take_over(conn, conversation, earlier, row) if earlier and earlier != row.id else []
    if changed or row.merged_into:
        row = customers.record_of(conn, row.id)[0]
        customers.change(conn, [row], seen_at=now)
    conversation.record_name, conversation.blocked = row.name, row.blocked_at is not None
    return changed


def is_blocked(conn: Connection, conversation: ConversationRow) -> bool:
    """Also for a conversation in which they have not written yet."""
    return any(row.blocked_at for row in customers.record_of(conn, _identity_of(conn, conversation, 0).id))


def is_address_blocked(conn: Connection, channel: str, sender: str, linked_to: str | None) -> bool:
    """An unverified mail has a record of its own, but is no way round a block of the address that it bears."""
    account = linked_to and customers.identity_id(IdentityKind.ACCOUNT, linked_to)
    rows = customers.record_of(conn, account or customers.identity_id(IdentityKind.SENDER, channel, sender))
    return any(row.blocked_at for row in rows)


def _identity_of(conn: Connection, conversation: ConversationRow, now: float) -> CustomerRow:
    channel, handle = conversation.channel, conversation.customer_id
    key: str
    if handle:
        kind, key = IdentityKind.ACCOUNT, customers.identity_id(IdentityKind.ACCOUNT, handle)
    elif channel != WEB and (thread := threads.of_conversation(conn, conversation.id)):
        kind, handle = IdentityKind.SENDER if thread.verified else IdentityKind.UNVERIFIED, thread.sender
        key = customers.identity_id(kind, channel, handle)
    else:
        kind, key, handle = IdentityKind.GUEST, conversation.id, conversation.thread
    given = conversation.customer_name, conversation.contact
    return CustomerRow(key, kind.value, channel, conversation.created_at, now, handle, *given)


def _take_over(conn: Connection, conversation: ConversationRow, earlier: str, row: CustomerRow) -> list[CustomerRow]:
    """A guest or a sender has turned out to be this account. What staff noted of them, and a block, go with them."""
    kept, others = (customers.record_of(conn, key, lock=True) for key in (row.id, earlier))
    if not others:
        return []
    if others[0].id == earlier and kept[0].id != earlier:
        customers.merge(conn, kept, others)
    elif others[0].blocked_at:
        customers.change(conn, kept, **others[0].block)
    c = conversations.c
    if not conn.scalar(select(c.id).where(c.identity_id == earlier, c.id != conversation.id).limit(1)):
        if kept[0].id == earlier:
            customers.merge(conn, [row], kept)
        customers.move_notes(conn, earlier, row.id)
        customers.remove(conn, [earlier])
    return customers.record_of(conn, row.id) if others[0].name or others[0].blocked_at else []
