"""What helps an agent beside a conversation: FAQ answers, and the orders that it is about."""

from datetime import datetime

from sqlalchemy import Connection

from bot.conversation.work import read_conversation
from bot.hub import Hub
from bot.shop.views import order_views
from bot.store import log, tickets
from bot.store.conversations import Conversation
from bot.wire.agent import Orders, Suggestion, Suggestions
from bot.wire.chat import PageContext
from graph.dialogue import Dialogue
from graph.values import Role, Summary
from kb.match import Decision

SUGGESTED = 3
# "转人工" matches nothing, so the messages before it are tried too.
QUESTIONS_TRIED = 3
_ORDER = "order"


async def suggestions(hub: Hub, conversation_id: str) -> Suggestions:
    conversation, questions = await hub.db.read(_last_questions, conversation_id)
    today = datetime.now(hub.settings.timezone).date()
    for question in questions:
        match = await hub.brain.match(question)
        if match.decision is not Decision.NONE:
            return Suggestions(
                suggestions=[
                    Suggestion(
                        question=entry.question,
                        answer=(conversation.language == "en" and entry.answer_en) or entry.answer,
                        stale=entry.is_stale(today),
                    )
                    for entry in (candidate.entry for candidate in match.candidates[:SUGGESTED])
                ]
            )
    return Suggestions(suggestions=[])


async def orders(hub: Hub, conversation_id: str) -> Orders:
    conversation, named, proved = await hub.db.read(_named_orders, conversation_id)
    return Orders(
        orders=await order_views(hub.brain.shop, named, conversation.customer_id, hub.settings.language, proved)
    )


def _last_questions(conn: Connection, conversation_id: str) -> tuple[Conversation, list[str]]:
    conversation = read_conversation(conn, conversation_id)
    recent = reversed(log.before_seq(conn, conversation.id, log.END, 30))
    return conversation, [entry.text for entry in recent if entry.role == Role.CUSTOMER and entry.text][
        :QUESTIONS_TRIED
    ]


def _named_orders(conn: Connection, conversation_id: str) -> tuple[Conversation, list[str], set[str]]:
    conversation = read_conversation(conn, conversation_id)
    dialogue = Dialogue.model_validate_json(conversation.dialogue or "{}")
    named = [stored.outline.details.get(_ORDER) for stored in tickets.of_conversation(conn, conversation.id)]
    if conversation.summary:
        named.append(Summary.model_validate_json(conversation.summary).entities.get(_ORDER))
    named += [*dialogue.proofs, dialogue.loose.get(_ORDER)]
    named.append(PageContext.model_validate_json(conversation.context or "{}").order_id)
    return conversation, [order_id for order_id in named if order_id], set(dialogue.proofs)
