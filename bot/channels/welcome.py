"""A customer opens the chat. The welcome is not in the log, since it is never held and no agent needs it."""

from bot.channels import allowance, delivery, plain_text, rendering, senders
from bot.channels.adapter import Capabilities, Entered, Option
from bot.channels.receiving import take_context
from bot.channels.registry import Channels
from bot.channels.rendering import ReplyPart
from bot.conversation.transcript import queue_replies
from bot.conversation.work import Work
from bot.store import reply_parts, threads
from bot.store.conversations import ConversationRow
from bot.store.tokens import DAY_S
from kb.where import Location

QUIET_FOR_S = DAY_S


def enter(work: Work, channel: str, can: Capabilities, entered: Entered, channels: Channels) -> None:
    conversation, thread = senders.open_thread(work, channel, can, entered)
    if conversation.blocked or threads.conversation_that_got(work.conn, channel, entered.id):
        return
    threads.add_receipt(work.conn, thread, entered.id, work.now)
    take_context(conversation, thread, entered.context, entered.fields)
    if entered.allowance:
        allowance.grant(thread, entered.allowance, work.now, work.now)
    is_quiet = max(thread.welcomed_at or 0, conversation.updated_at or 0) < work.now - QUIET_FOR_S
    is_busy = conversation.on_the_desk or reply_parts.unsent(work.conn, conversation.id)
    if (entered.welcome_code or (entered.allowance and is_quiet)) and not is_busy:
        thread.welcomed_at = work.now
        delivery.add_parts(work, thread, None, _welcome(work, conversation, can, entered.welcome_code, channels))
    threads.save(work.conn, thread)
    queue_replies(work, conversation)


def _welcome(
    work: Work, conversation: ConversationRow, can: Capabilities, code: str | None, channels: Channels
) -> list[ReplyPart]:
    """The widget's greeting and suggestions, as far as one send holds them."""
    widget, language, location = work.settings.widget, conversation.language, Location(conversation.channel)
    greeting = plain_text.without_markdown(channels.greeting(language, location))
    parts = rendering.text_parts(greeting, can)
    if suggestions := channels.starters(widget.suggestions.get(language, []), location):
        # An id that names no reply, so that a click says its label.
        options = [Option(f"0{number}", label) for number, label in enumerate(suggestions, 1)]
        parts += rendering.menu_parts("\n".join(f"· {label}" for label in suggestions), options, can)
    return [part.model_copy(update={"welcome_code": code}) for part in parts[: rendering.how_many_fit(parts, can)]]
