"""What a shop's goods look like to the graph, and how a reply shows them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Protocol

from graph.values import Language, Tier, Value
from kb.catalogue.index import Catalogue
from kb.catalogue.product import Priced
from kb.catalogue.search import Search, Want

COUPON_TOOL = "shop.coupon"
"""The `Effect.tool` that issues a coupon. Its arguments are a `CouponOrder`, dumped with `mode="json"`."""
_DISCUSSED_KEPT = 6


class Quote(Priced):
    """A product's price and stock now. What it leaves out stands as the catalogue has it."""

    # Empty when a promotion has ended.
    promotion: str | None = None
    # By each variant's id, or by its label if it has none.
    variants: dict[str, Priced] = {}


class Goods(Protocol):
    @property
    def catalogue(self) -> Catalogue | None:
        """None while the shop has no products. It is read for every message, so it must cost nothing."""

    async def quotes(self, product_ids: Sequence[str]) -> Mapping[str, Quote] | None:
        """None when the shop gives no live figures. Raises `ShopUnavailable`. A product left out is not confirmed."""


class CouponOrder(Value):
    customer_id: str
    tier: Tier
    # The rule's name in the flow.
    rule: str
    amount: Decimal
    # The least that an order must come to.
    min_basket: Decimal = Decimal(0)
    currency: str = "CNY"
    # What the customer was asking about.
    product_ids: tuple[str, ...] = ()
    ticket: str = ""
    lang: Language = "zh"


class IssuedCoupon(Value):
    """The `EffectFinished.result` of a coupon that was issued."""

    # Empty when it went straight into the customer's account.
    code: str = ""
    # The shop's own words for the customer.
    message: str = ""


class ProductCard(Value):
    """A product as one customer sees it. Its texts are ready to show, in their language."""

    id: str
    name: str
    # What this customer pays, such as ¥72 or ¥72–¥99. Empty when it is not known, or could not be confirmed.
    price: str = ""
    # The ordinary price, when theirs is lower.
    list_price: str = ""
    in_stock: bool | None = None
    promotion: str = ""
    # Why it is shown, or else its description.
    note: str = ""
    link: str = ""
    picture: str = ""


class ComparisonRow(Value):
    label: str
    # One for each of the reply's cards, in their order. Empty where the catalogue does not say.
    values: tuple[str, ...]


class ProductEventKind(StrEnum):
    ASKED = "asked"
    RECOMMENDED = "recommended"
    OUT_OF_STOCK = "out_of_stock"
    MISSING_PRODUCT = "missing_product"
    MISSING_FACT = "missing_fact"


class ProductEvent(Value):
    """What a turn did with the catalogue, for reports."""

    kind: ProductEventKind
    # Empty for a missing product.
    product_id: str = ""
    # The goods or the fact that is missing, or the variant that is out of stock.
    detail: str = ""


class Fact(Value):
    """Something asked about a product."""

    # What to call it, if the catalogue does not say.
    label: str
    # Where the answer stands. Failing those, it may be in a text with one of the words, or an amount of this dimension.
    headings: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    measure: str = ""
    # Its values are what there is to choose from, as colours are.
    choice: bool = False


class Purpose(StrEnum):
    TELL = "tell"
    COMPARE = "compare"
    RECOMMEND = "recommend"
    # What the shop sells at all.
    BROWSE = "browse"
    # Goods that the catalogue does not have.
    LACKING = "lacking"
    BARGAIN = "bargain"
    BULK = "bulk"


class ProductQuery(Value):
    """A question to the catalogue. It holds no price: those come from the catalogue and the signed tier alone."""

    purpose: Purpose
    products: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    # Which of their variants are meant.
    wants: tuple[Want, ...] = ()
    search: Search | None = None
    # A new search, which may be answered with a narrowing question.
    narrows: bool = False
    missing: str = ""
    # How many they would buy, if they say.
    count: int = 0


class Shopping(Value):
    """The goods that the talk is about, by id."""

    # The last list, which "the second" counts in.
    shown: tuple[str, ...] = ()
    # What "it" or "they" means.
    focus: tuple[str, ...] = ()
    search: Search | None = None
    facts: tuple[Fact, ...] = ()
    # Oldest first.
    discussed: tuple[str, ...] = ()
    # The product on the customer's page, when it was last seen.
    page: str = ""
    # What they have asked a better price for.
    haggled: tuple[str, ...] | None = None

    def about(self, products: tuple[str, ...]) -> "Shopping":
        """A search outlives a look at one of its results."""
        discussed = (*(each for each in self.discussed if each not in products), *products)[-_DISCUSSED_KEPT:]
        listed = set(products) <= set(self.shown)
        shown = products if len(products) > 1 else self.shown
        return self.but(focus=products, discussed=discussed, shown=shown, search=self.search if listed else None)
