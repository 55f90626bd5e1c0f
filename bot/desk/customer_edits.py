"""What staff can do to a customer's record. Each function is a unit of work."""

import secrets

from sqlalchemy import delete, func, insert, select

from bot.conversation import holding
from bot.conversation.transcript import feed
from bot.conversation.work import Work
from bot.desk import ticket_edits
from bot.desk.access import account
from bot.desk.actions import check_may_move
from bot.desk.customer_lists import record
from bot.refusal import Refusal
from bot.store import customers
from bot.store.customers import CustomerRow, from_list
from bot.store.tables.customers import notes
from bot.wire.customers import CustomerChange, CustomerRecord
from bot.wire.staff import Staff, StaffRole
from graph.state.inputs import Released
from graph.values import Holder

MOST_NOTES = 500
MOST_IDENTITIES = 100


def change(work: Work, name: str, wanted: CustomerChange) -> CustomerRecord:
    own = customers.named(work.conn, name, lock=True)[0]
    for field, items in ("contacts", wanted.contacts), ("tags", wanted.tags):
        if items is not None:
            customers.change(work.conn, [own], **{field: from_list(items)})
    if wanted.name is not None:
        customers.change(work.conn, [own], name=wanted.name or None)
        work.follow_record(customers.record_of(work.conn, own.id))
    return record(work.conn, name)


def add_note(work: Work, staff_id: str, name: str, text: str) -> CustomerRecord:
    agent, own = account(work, staff_id), customers.named(work.conn, name, lock=True)[0]
    if work.conn.execute(select(func.count()).where(notes.c.identity_id == own.id)).scalar_one() >= MOST_NOTES:
        raise Refusal("too_many_notes", f"a record has at most {MOST_NOTES} notes; delete one first")
    note = {"id": secrets.token_hex(8), "at": work.now, "staff_id": agent.id, "author": agent.display_name}
    work.conn.execute(insert(notes), note | {"identity_id": own.id, "text": text})
    return record(work.conn, name)


def remove_note(work: Work, staff_id: str, name: str, note_id: str) -> CustomerRecord:
    agent = account(work, staff_id)
    note = next((one for one in record(work.conn, name).notes if one.id == note_id), None)
    if note is None:
        raise Refusal("not_found", "there is no such note")
    if agent.role is StaffRole.AGENT and note.staff_id != agent.id:
        raise Refusal("forbidden", "an agent deletes only their own notes")
    work.conn.execute(delete(notes).where(notes.c.id == note_id))
    return record(work.conn, name)


def block(work: Work, staff_id: str, name: str, reason: str) -> CustomerRecord:
    agent, rows = account(work, staff_id), customers.named(work.conn, name, lock=True)
    customers.change(work.conn, rows, blocked_at=work.now, blocked_by=agent.display_name, block_reason=reason)
    _apply(work, agent, rows[0])
    return record(work.conn, name)


def unblock(work: Work, name: str) -> CustomerRecord:
    rows = customers.named(work.conn, name, lock=True)
    customers.change(work.conn, rows, **customers.NOT_BLOCKED)
    work.follow_record(customers.record_of(work.conn, rows[0].id))
    return record(work.conn, name)


def merge(work: Work, staff_id: str, name: str, other: str) -> CustomerRecord:
    """No conversation changes its customer, so neither person can read what is the other's."""
    kept, others = (customers.named(work.conn, one, lock=True) for one in (name, other))
    if kept[0].id != others[0].id:
        if len(kept) + len(others) > MOST_IDENTITIES:
            raise Refusal("too_many_identities", f"a record has at most {MOST_IDENTITIES} identities")
        customers.merge(work.conn, kept, others)
        _apply(work, account(work, staff_id), kept[0])
    return record(work.conn, name)


def separate(work: Work, name: str, identity_id: str) -> CustomerRecord:
    """Returns the record that is left. If it was blocked, both are."""
    own, *merged = customers.named(work.conn, name, lock=True)
    leaving = [row for row in merged if row.id == identity_id]
    if not leaving:
        raise Refusal("not_found", "no such identity was merged into this record")
    customers.change(work.conn, leaving, merged_into=None)
    work.follow_record(leaving)
    return record(work.conn, own.id)


def _apply(work: Work, agent: Staff, own: CustomerRow) -> None:
    """A blocked customer's conversations close without a word. Their tickets stay for staff to settle."""
    for conversation in work.follow_record(customers.record_of(work.conn, own.id)):
        if conversation.blocked and conversation.position and conversation.holder is not Holder.CLOSED:
            check_may_move(work, agent, conversation)
            ticket_edits.keep_after_chat(work, conversation, agent)
            holding.move(work, conversation, Holder.CLOSED, "blocked", agent.id)
            feed(work, conversation, Released(how="closed", ask_for_rating=False))
