"""What a customer can do. Each function is a unit of work, and is harmless when sent again."""

from bot.conversation import holding, mail_copy, views
from bot.conversation.contact import parse_contact
from bot.conversation.transcript import Line, checked_content, feed, notify, say
from bot.conversation.work import Work, blocked
from bot.events import Event, chat_room
from bot.refusal import Refusal
from bot.store import log, product_events
from bot.store.conversations import WEB, WITH_PEOPLE, ConversationRow
from bot.texts import text
from bot.wire.base import Content
from bot.wire.chat import Action, Click, Feedback, LeaveMessage, PageContext, Rate, Send, Sent, Typing
from graph.state.inputs import ButtonPressed, CustomerMessage, Rated
from graph.values import Holder, Kind, Role

_TYPING = Typing(on=True)


def send(
    work: Work,
    conversation_id: str,
    message: Send,
    given: CustomerMessage | None = None,
    extras: dict[str, object] | None = None,
) -> Sent:
    conversation, client_id = work.open(conversation_id), f"customer:{message.client_id}"
    if sent := _sent_before(work, conversation, client_id):
        return sent
    attachments = checked_content(work, conversation, message)
    _begin_action(work, conversation)
    if conversation.outbound and conversation.channel == WEB:
        mail_copy.customer_is_back(conversation)
    for_bot = conversation.holder is Holder.BOT
    given = (given or CustomerMessage(text=message.text)).but(attachments=attachments) if for_bot else None
    say(
        work,
        conversation,
        Line(
            Role.CUSTOMER, Kind.TEXT, message.text, client_id, extras=extras or {}, input=given, attachments=attachments
        ),
    )
    if for_bot:
        work.events.append(Event("typing", (chat_room(conversation.id),), _TYPING))
    return Sent(seq=conversation.seq)


def ask_for_person(work: Work, conversation_id: str, action: Action) -> None:
    conversation, client_id = work.open(conversation_id), f"button:{action.client_id}"
    if conversation.holder not in WITH_PEOPLE and not log.by_client_id(work.conn, conversation.id, client_id):
        _begin_action(work, conversation)
        feed(work, conversation, ButtonPressed(), client_id)


def leave_queue(work: Work, conversation_id: str, action: Action) -> None:
    conversation, client_id = work.open(conversation_id), f"leave:{action.client_id}"
    if conversation.holder not in WITH_PEOPLE or log.by_client_id(work.conn, conversation.id, client_id):
        return
    if conversation.queued_at is None:
        raise Refusal("not_waiting", "a person has already replied")
    _begin_action(work, conversation)
    holding.let_go(work, conversation, "left_queue", client_id=client_id)


def leave_message(work: Work, conversation_id: str, message: LeaveMessage, mail_channel: str | None = None) -> Sent:
    conversation, client_id = work.open(conversation_id), f"customer:{message.client_id}"
    if sent := _sent_before(work, conversation, client_id):
        return sent
    checked_content(work, conversation, Content(text=message.text))
    _begin_action(work, conversation)
    say(work, conversation, Line(Role.CUSTOMER, Kind.TEXT, message.text, client_id))
    sent = Sent(seq=conversation.seq)
    if conversation.holder is Holder.BOT:
        holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "left_message"))
    conversation.left_message = conversation.offered = True
    if conversation.holder is Holder.QUEUED:
        # The message waits on the desk, and its customer need not.
        holding.move(work, conversation, Holder.BOT, "left_message")
    notify(work, conversation, "message_left" if conversation.holder is Holder.BOT else "message_left_for_agent")
    _keep_contact(work, conversation, message.contact.strip())
    if mail_channel:
        mail_copy.begin(work, conversation, mail_channel)
    return sent


def _keep_contact(work: Work, conversation: ConversationRow, typed: str) -> None:
    """Refusing a bad one would refuse its message too."""
    if contact := parse_contact(typed):
        conversation.contact = contact.value
    elif typed:
        notify(work, conversation, "bad_contact", contact=typed)


def give_feedback(work: Work, conversation_id: str, feedback: Feedback) -> None:
    # A vote changes only the log, and reports must notice it.
    work.open(conversation_id).revision += 1
    if not log.mark(work.conn, conversation_id, feedback.seq, Kind.ANSWER, helpful=feedback.helpful):
        raise Refusal("not_found", "there is no answer with this seq")


def open_product(work: Work, conversation_id: str, click: Click) -> None:
    conversation = work.open(conversation_id)
    entry = next(iter(log.after_seq(work.conn, conversation.id, click.seq - 1, 1)), None)
    if entry is None or click.product_id not in (card.id for card in views.message(entry).products or ()):
        raise Refusal("not_found", "the message with this seq has no such product")
    clicked = product_events.CLICKED, click.product_id, ""
    product_events.record(work.conn, conversation, entry.position, work.now, [clicked])


def rate(work: Work, conversation_id: str, rating: Rate) -> None:
    conversation, client_id = work.open(conversation_id), f"rating:{rating.seq}"
    if conversation.blocked:
        raise blocked()
    if log.by_client_id(work.conn, conversation.id, client_id):
        return
    if not log.mark(work.conn, conversation.id, rating.seq, Kind.RATING, score=rating.score):
        raise Refusal("not_found", "there is no request to rate with this seq")
    conversation.rating = rating.score
    if rating.comment.strip():
        note = text(work.settings.language, "rating_comment", score=rating.score, comment=rating.comment)
        say(work, conversation, Line(Role.SYSTEM, Kind.NOTE, note))
    feed(work, conversation, Rated(score=rating.score, comment=rating.comment), client_id)


def set_context(work: Work, conversation_id: str, context: PageContext) -> None:
    work.open_row(conversation_id).context = context.model_dump_json(exclude_none=True)


def _sent_before(work: Work, conversation: ConversationRow, client_id: str) -> Sent | None:
    earlier = log.by_client_id(work.conn, conversation.id, client_id)
    return Sent(seq=earlier.seq) if earlier and earlier.seq else None


def _begin_action(work: Work, conversation: ConversationRow) -> None:
    """Count it against the rate, and reopen a closed conversation."""
    if work.is_blocked(conversation):
        raise blocked()
    limits = work.settings.limits
    if limits.rate_enabled:
        minute = int(work.now // 60)
        conversation.minute_messages = conversation.minute_messages + 1 if minute == conversation.minute else 1
        conversation.minute = minute
        if conversation.minute_messages > limits.messages_per_minute:
            raise Refusal("rate_limited", f"more than {limits.messages_per_minute} messages a minute; wait a moment")
    if conversation.holder is Holder.CLOSED:
        holding.move(work, conversation, Holder.BOT, "reopened")
