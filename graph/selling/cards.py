"""A product as a card, at one customer's price."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from graph.goods import ProductCard, Quote
from graph.values import Tier
from kb.catalogue.product import Priced, Product, Variant

_SIGNS = {"CNY": "¥", "USD": "$", "EUR": "€", "GBP": "£"}
_NOTE_LENGTH = 80


def is_member(tier: Tier) -> bool:
    return tier != Tier.STANDARD


def money(amount: Decimal, currency: str) -> str:
    return _SIGNS.get(currency, f"{currency} ") + f"{amount:.2f}".removesuffix(".00")


def price_range(prices: Iterable[Decimal | None], currency: str) -> str:
    known = [price for price in prices if price is not None]
    return "–".join(dict.fromkeys(money(end(known), currency) for end in (min, max))) if known else ""


def card_of(product: Product, tier: Tier, currency: str, forms: Sequence[Variant] = ()) -> ProductCard:
    """With `forms`, of those variants alone."""
    forms = forms or product.forms()
    price = price_range((form.price_for(is_member(tier)) for form in forms), currency)
    ordinary = price_range((form.price for form in forms), currency)
    stock = {form.available for form in forms}
    only = forms[0] if len(forms) == 1 else product
    return ProductCard(
        id=product.id,
        name=product.name,
        price=price,
        list_price=ordinary if ordinary != price else "",
        in_stock=True if True in stock else None if None in stock else False,
        promotion=product.promotion,
        note=shortened(product.description),
        link=only.link or product.link,
        picture=only.picture or product.picture,
    )


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _NOTE_LENGTH else text[:_NOTE_LENGTH].rstrip("0123456789.") + "…"


def quoted(product: Product, quote: Quote | None) -> Product:
    """With the shop's figures of this moment. With no quote it has none, since the sheet's may be old."""
    if quote is None:
        blank = vars(Priced())
        variants = tuple(variant.model_copy(update=blank) for variant in product.variants)
        return product.model_copy(update=blank | {"promotion": "", "variants": variants})
    # A variant that the shop does not quote cannot keep figures that the product's own have overtaken.
    stale: dict[str, object] = {}
    if quote.price not in (None, product.price):
        stale |= {"price": None, "member_price": None}
    if quote.available is False:
        stale |= {"stock": None, "in_stock": None}
    variants = tuple(
        each.model_copy(update=_changes(each, own) if (own := quote.variants.get(each.id or each.label)) else stale)
        for each in product.variants
    )
    promotion = product.promotion if quote.promotion is None else quote.promotion
    return product.model_copy(update=_changes(product, quote) | {"promotion": promotion, "variants": variants})


def _changes(old: Priced, now: Priced) -> dict[str, object]:
    changes: dict[str, object] = {}
    if now.price not in (None, old.price):
        changes |= {"price": now.price, "member_price": None}
    if now.member_price is not None:
        changes["member_price"] = now.member_price
    if now.available is not None:
        changes |= {"stock": now.stock, "in_stock": now.in_stock}
    return changes
