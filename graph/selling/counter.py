"""What every answer about goods is made with: the products as they stand now, and this customer's prices and words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from graph.engine.context import Context
from graph.goods import ComparisonRow, Goods, ProductCard, ProductEvent, ProductEventKind, ProductQuery, Shopping
from graph.selling.cards import card_of, is_member, quoted
from graph.shop import ShopUnavailable
from graph.state.dialogue import Offer
from graph.state.ticket import TicketFindings
from kb.catalogue.index import Catalogue
from kb.catalogue.product import Product, Variant


@dataclass
class ProductAnswer:
    shopping: Shopping
    lines: list[str] = field(default_factory=list)
    cards: list[ProductCard] = field(default_factory=list)
    comparison: list[ComparisonRow] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    events: list[ProductEvent] = field(default_factory=list)
    # False when it only says that the catalogue lacks what was asked.
    answers: bool = True

    def note(self, kind: ProductEventKind, product_id: str = "", detail: str = "") -> None:
        self.events.append(ProductEvent(kind=kind, product_id=product_id, detail=detail))


class SalesCounter:
    def __init__(self, context: Context, goods: Goods, catalogue: Catalogue) -> None:
        self.context, self.catalogue, self._goods = context, catalogue, goods
        self.member = is_member(context.customer.tier)
        # The products whose price and stock the shop should have confirmed, and did not.
        self.unconfirmed: set[str] = set()
        self.failure = ""

    @staticmethod
    def of(context: Context) -> "SalesCounter | None":
        goods, catalogue = context.ports.goods, context.catalogue
        return SalesCounter(context, goods, catalogue) if goods and catalogue else None

    async def current(self, product_ids: Iterable[str]) -> list[Product]:
        products = list(filter(None, map(self.catalogue.get, product_ids)))
        try:
            quotes = {} if self.failure or not products else await self._goods.quotes([each.id for each in products])
        except ShopUnavailable as error:
            quotes, self.failure = {}, str(error) or "unavailable"
        if quotes is None:
            return products
        self.unconfirmed |= {each.id for each in products if each.id not in quotes}
        return [quoted(each, quotes.get(each.id)) for each in products]

    def say(self, key: str, **values: object) -> str:
        return self.context.text(f"product.{key}", **values)

    def listed(self, words: Iterable[str], key: str = "list") -> str:
        return self.context.flow.words(f"product.{key}_separator", self.context.language).join(dict.fromkeys(words))

    def card(self, product: Product, forms: Sequence[Variant] = (), note: str = "") -> ProductCard:
        card = card_of(product, self.context.customer.tier, self.catalogue.currency, forms)
        return card.but(note=note) if note else card

    def price(self, card: ProductCard) -> str:
        return self.say("member_price", price=card.price, list_price=card.list_price) if card.list_price else card.price

    def line(self, card: ProductCard, number: int | None = None) -> str:
        """All that the card shows."""
        stock = self.say("sold_out") if card.in_stock is False else ""
        parts = self.listed(filter(None, (self.price(card), stock, card.promotion, card.note)), "clause")
        line = self.say("line", name=card.name, facts=parts) if parts else card.name
        return f"{number}. {line}" if number else line

    def lines(self, cards: Sequence[ProductCard]) -> list[str]:
        return [self.line(card, number if len(cards) > 1 else None) for number, card in enumerate(cards, 1)]

    def offer(self, text: str, query: ProductQuery) -> Offer:
        return Offer(text=text, findings=TicketFindings(question=text, query=query))

    def caveat(self, answer: ProductAnswer) -> list[str]:
        return [self.say("unconfirmed")] if self.unconfirmed & {card.id for card in answer.cards} else []
