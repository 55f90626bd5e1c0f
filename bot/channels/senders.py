"""Which conversation a sender is in, and which of the shop's customers they are."""

from collections.abc import Iterable

from sqlalchemy.exc import IntegrityError

from bot.channels.adapter import Capabilities, Entered, Incoming
from bot.conversation import admission, identities
from bot.conversation.work import Work
from bot.store import conversations, links, reply_parts, threads
from bot.store.conversations import ConversationRow
from bot.store.threads import Thread
from bot.wire.integrations import ChannelCustomer
from graph.values import ConversationId


def open_thread(
    work: Work, channel: str, can: Capabilities, arrival: Incoming | Entered
) -> tuple[ConversationRow, Thread]:
    """A thread keeps its conversation for good, closed or not, so that agents and the bot have its history.

    Another sender never joins it, and an unverified one joins only a guest's that was begun unverified, or
    the widget's conversation whose mailed reply it answers.
    """
    verified = isinstance(arrival, Entered) or arrival.verified
    referred = _referred(work, channel, arrival) if isinstance(arrival, Incoming) else None
    name = referred or arrival.thread
    while True:
        found = threads.find(work.conn, channel, name) or _start(work, channel, can, name, arrival, verified)
        conversation = work.open(found.conversation_id) if found else None
        # Read again under the lock. It is gone if the sender was unlinked meanwhile.
        if not (conversation and (thread := threads.of_conversation(work.conn, conversation.id)) and thread.thread):
            continue
        is_trusted = conversation.channel == channel and (thread.verified or conversation.customer_id is not None)
        if thread.sender != arrival.sender:
            name += f" {arrival.sender}"
        elif is_trusted and not verified:
            name += " unverified"
        else:
            break
    if thread.verified and conversation.customer_id is None and (who := links.find(work.conn, channel, thread.sender)):
        sign_in(conversation, who)
    return conversation, thread


def is_for_people_only(conversation: ConversationRow, thread: Thread) -> bool:
    """An address that a signed-in customer typed in the widget may be mistyped, so its mail opens no order."""
    return conversation.customer_id is not None and not thread.verified


def is_blocked(work: Work, conversation: ConversationRow, thread: Thread) -> bool:
    """What a blocked sender writes is dropped unanswered, since an answer spurs an abuser on."""
    if work.is_blocked(conversation):
        return True
    if thread.verified:
        return False
    who = links.find(work.conn, thread.channel, thread.sender)
    return identities.is_address_blocked(work.conn, thread.channel, thread.sender, who.id if who else None)


def _referred(work: Work, channel: str, message: Incoming) -> str | None:
    for conversation_id in _conversations_with(work, channel, message.refers_to):
        thread = threads.of_conversation(work.conn, conversation_id)
        if thread and thread.thread and thread.sender == message.sender:
            return thread.thread
    return None


def _conversations_with(work: Work, channel: str, message_ids: Iterable[str]) -> Iterable[ConversationId]:
    for message_id in message_ids:
        if theirs := threads.conversation_that_got(work.conn, channel, message_id):
            yield theirs
        elif ours := reply_parts.of_send(work.conn, channel, message_id):
            yield ours[0].conversation_id


def _start(
    work: Work, channel: str, can: Capabilities, name: str, arrival: Incoming | Entered, verified: bool
) -> Thread | None:
    """None when another worker was quicker."""
    language = (arrival.language if isinstance(arrival, Incoming) else None) or work.settings.language
    conversation = ConversationRow(admission.new_id(), channel, language, created_at=work.now, thread=arrival.thread)
    thread = Thread(conversation.id, channel, name, arrival.sender, verified, sends_left=0 if can.allowance else None)
    try:
        with work.conn.begin_nested():
            threads.add(work.conn, thread)
    except IntegrityError:
        return None
    conversations.add(work.conn, conversation)
    return thread


def sign_in(conversation: ConversationRow, who: ChannelCustomer) -> None:
    admission.identify(conversation, admission.Identity(sub=who.id, name=who.name, tier=who.tier))


def link(work: Work, channel: str, sender: str, who: ChannelCustomer | None) -> None:
    """A guest's conversation becomes the customer's. Another customer's is left behind, and gets no more sends."""
    links.replace(work.conn, channel, sender, who)
    for found in threads.of_sender(work.conn, channel, sender):
        conversation = work.open(found.conversation_id)
        thread = threads.of_conversation(work.conn, conversation.id)
        if thread is None or conversation.channel != channel:
            continue
        if conversation.customer_id not in (None, who.id if who else None):
            thread.thread = None
            threads.save(work.conn, thread)
        elif who and thread.verified:
            sign_in(conversation, who)
