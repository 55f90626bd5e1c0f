"""A product's card, sent by an agent."""

from collections.abc import Mapping

from bot.conversation.transcript import Line, say
from bot.conversation.work import Work
from bot.desk.access import account
from bot.refusal import Refusal
from bot.store import log, product_events
from bot.texts import text
from bot.wire.agent import StaffSent
from bot.wire.products import CardToSend
from graph.goods import ProductCard, Quote
from graph.selling.cards import card_of, quoted
from graph.values import Kind, Language, Role, Tier
from kb.catalogue.product import Product


def send_card(
    work: Work,
    staff_id: str,
    conversation_id: str,
    asked: CardToSend,
    product: Product,
    currency: str,
    quotes: Mapping[str, Quote] | None,
) -> StaffSent:
    """At this customer's own price. `quotes` is None for a shop that gives no live figures."""
    agent, conversation = account(work, staff_id), work.open(conversation_id)
    client_id = f"{agent.id}:{asked.client_id}"
    entry = log.by_client_id(work.conn, conversation.id, client_id)
    if entry is None:
        if conversation.agent_id != agent.id:
            raise Refusal("not_yours", "claim the conversation before you reply")
        card = card_of(
            product if quotes is None else quoted(product, quotes.get(product.id)), Tier(conversation.tier), currency
        )
        extras: dict[str, object] = {"sender": agent.display_name, "products": (card,)}
        words = _in_words(card, conversation.language)
        entry = say(work, conversation, Line(Role.AGENT, Kind.TEXT, words, client_id, staff_id=agent.id, extras=extras))
        product_events.record(work.conn, conversation, entry.position, work.now, [(product_events.SENT, card.id, "")])
    return StaffSent(position=entry.position, seq=entry.seq)


def _in_words(card: ProductCard, language: Language) -> str:
    price = (
        text(language, "products.member_price", price=card.price, usual=card.list_price)
        if card.list_price
        else card.price
    )
    sold_out = text(language, "products.sold_out") if card.in_stock is False else ""
    return "\n".join(filter(None, (" · ".join(filter(None, (card.name, price, card.promotion, sold_out))), card.note)))
