"""Products that come as JSON are held to what a sheet is."""

from collections.abc import Iterator

from bot.refusal import Refusal
from kb.catalogue.product import Product, Variant
from kb.files.products.cells import MOST, web_address
from kb.files.products.rows import LONGEST, LONGEST_TEXT


def check_product(product: Product) -> None:
    if fault := next(_faults(product), ""):
        raise Refusal("invalid", f'product "{product.id[:60]}": {fault}')


def _faults(product: Product) -> Iterator[str]:
    if not (product.id.strip() and product.name.strip()):
        yield "it needs an id and a name"
    labels = [variant.label for variant in product.variants]
    if not all(labels) or len(set(labels)) < len(labels):
        yield "each variant needs options of its own"
    parts: list[Product | Variant] = [product, *product.variants]
    for part in parts:
        for name, value in part:
            texts = [*value, *value.values()] if isinstance(value, dict) else [value] if isinstance(value, str) else []
            most = LONGEST.get(name, LONGEST_TEXT)
            if any(len(text) > most or "\0" in text for text in texts):
                yield f"{name} is longer than {most} characters, or holds NUL"
        if any(address and web_address(address) != address for address in (part.link, part.picture)):
            yield "a link or a picture must be an http(s) address, or a path from the root"
        if any(price is not None and not 0 < price < MOST for price in (part.price, part.member_price)):
            yield f"a price must be above 0 and below {MOST:,}"
        if not 0 <= (part.stock or 0) < MOST:
            yield f"stock must be from 0 to {MOST:,}"
