"""What helps an agent beside a conversation: FAQ answers, and the orders that it is about."""

from datetime import datetime

from sqlalchemy import Connection

from bot.conversation.work import location_of, read_conversation
from bot.dialogue.service import DialogueService
from bot.refusal import Refusal
from bot.shop.views import order_views
from bot.store import log, tickets
from bot.store.conversations import ConversationRow
from bot.wire.agent import Orders, Suggestion, Suggestions
from bot.wire.chat import PageContext
from graph.interpret.details.entities import EntityFinder, half_width
from graph.reading import EntityKind
from graph.shop import ShopUnavailable
from graph.state.dialogue import Dialogue
from graph.values import Language, Role, Summary
from kb.match import Decision

SUGGESTED = 3
# "转人工" matches nothing, so the messages before it are tried too.
QUESTIONS_TRIED = 3
LINES_READ = 30
TYPED_NUMBERS = 2
RECENT_ORDERS = 3


async def suggestions(dialogues: DialogueService, conversation_id: str) -> Suggestions:
    conversation, questions = await dialogues.db.read(_last_questions, conversation_id)
    today = datetime.now(dialogues.settings.timezone).date()
    for question in questions:
        match = await dialogues.match(question, location_of(conversation))
        if match.decision is not Decision.NONE:
            return Suggestions(
                suggestions=[
                    Suggestion(
                        question=entry.label(conversation.language),
                        answer=entry.answer_in(conversation.language, conversation.tier),
                        stale=entry.is_stale(today),
                    )
                    for entry in (candidate.entry for candidate in match.candidates[:SUGGESTED])
                ]
            )
    return Suggestions(suggestions=[])


async def orders(dialogues: DialogueService, conversation_id: str, language: Language | None = None) -> Orders:
    """The orders that the conversation names, or else a signed-in customer's latest."""
    shop, language = dialogues.shop, language or dialogues.settings.language
    finder = EntityFinder(dialogues.settings.understanding.patterns)
    conversation, named, proved = await dialogues.db.read(_named_orders, conversation_id, finder)
    views = await order_views(shop, named, conversation.customer_id, language, proved)
    if shop and conversation.customer_id and not views:
        try:
            recent = await shop.recent_orders(conversation.customer_id, language)
        except ShopUnavailable as error:
            raise Refusal("shop_unavailable", str(error)) from None
        views = await order_views(
            shop, [order.id for order in recent[:RECENT_ORDERS]], conversation.customer_id, language
        )
    return Orders(orders=views)


def _latest_texts(conn: Connection, conversation_id: str) -> list[str]:
    """The customer's, newest first."""
    recent = reversed(log.before_seq(conn, conversation_id, log.END, LINES_READ))
    return [entry.text for entry in recent if entry.role == Role.CUSTOMER and entry.text]


def _last_questions(conn: Connection, conversation_id: str) -> tuple[ConversationRow, list[str]]:
    conversation = read_conversation(conn, conversation_id)
    return conversation, _latest_texts(conn, conversation.id)[:QUESTIONS_TRIED]


def _named_orders(
    conn: Connection, conversation_id: str, finder: EntityFinder
) -> tuple[ConversationRow, list[str], set[str]]:
    conversation = read_conversation(conn, conversation_id)
    dialogue = Dialogue.model_validate_json(conversation.dialogue or "{}")
    # What is written to a person never reaches the graph, so it is in no ticket.
    typed = [found.entity for text in _latest_texts(conn, conversation.id) for found in finder.find(half_width(text))]
    numbers = [entity.value for entity in typed if entity.kind in (EntityKind.ORDER, EntityKind.NUMBER)]
    # Dashes may be the shop's or the typist's.
    named: list[str | None] = [form for number in numbers[:TYPED_NUMBERS] for form in (number, number.replace("-", ""))]
    named += [stored.outline.details.get(EntityKind.ORDER) for stored in tickets.of_conversation(conn, conversation.id)]
    if conversation.summary:
        named.append(Summary.model_validate_json(conversation.summary).entities.get(EntityKind.ORDER))
    named += [*dialogue.proofs, dialogue.loose.get(EntityKind.ORDER)]
    named.append(PageContext.model_validate_json(conversation.context or "{}").order_id)
    return conversation, [order_id for order_id in named if order_id], set(dialogue.proofs)
