"""Mailing agents' replies to a customer who left a message in the widget, with an address."""

from bot.conversation.contact import ContactKind, parse_contact
from bot.conversation.work import Work
from bot.store import threads
from bot.store.conversations import ConversationRow, Outbound
from bot.store.threads import Thread


def begin(work: Work, conversation: ConversationRow, channel: str) -> None:
    contact = parse_contact(conversation.contact)
    if contact is None or contact.kind is not ContactKind.EMAIL:
        conversation.outbound = None
        return
    address = contact.value.lower()
    # The customer typed it, so it proves nothing.
    thread = Thread(conversation.id, channel, f"{address} {conversation.id}", address, verified=False)
    if (earlier := threads.of_conversation(work.conn, conversation.id)) is None:
        thread.rendered_through = conversation.position
        threads.add(work.conn, thread)
    elif earlier.thread != thread.thread:
        thread.counter, thread.rendered_through = earlier.counter, earlier.rendered_through
        threads.save(work.conn, thread)
    conversation.outbound = Outbound.AGENTS


def carry_over(work: Work, merged: ConversationRow, kept: ConversationRow) -> None:
    if merged.outbound and not kept.outbound and (thread := threads.of_conversation(work.conn, merged.id)):
        begin(work, kept, thread.channel)


def customer_is_back(conversation: ConversationRow) -> None:
    """They write in the widget. Only the answer to a message that still waits is worth a mail."""
    conversation.outbound = Outbound.AGENTS if conversation.left_message else None
