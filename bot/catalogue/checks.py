"""Products that come as JSON are held to what a sheet is."""

from collections.abc import Iterator

from bot.refusal import Refusal
from kb.catalogue.product import Product, Variant
from kb.files.notes import FileNote
from kb.files.products.cells import MOST, web_address
from kb.files.products.rows import LONGEST, LONGEST_TEXT


def check_product(product: Product) -> None:
    if fault := next(_faults(product), None):
        raise Refusal("invalid", FileNote("of_product", id=product.id[:60], fault=fault))


def _faults(product: Product) -> Iterator[FileNote]:
    if not (product.id.strip() and product.name.strip()):
        yield FileNote("no_id_or_name")
    labels = [variant.label for variant in product.variants]
    if not all(labels) or len(set(labels)) < len(labels):
        yield FileNote("same_options")
    parts: list[Product | Variant] = [product, *product.variants]
    for part in parts:
        for name, value in part:
            texts = [*value, *value.values()] if isinstance(value, dict) else [value] if isinstance(value, str) else []
            most = LONGEST.get(name, LONGEST_TEXT)
            if any(len(text) > most or "\0" in text for text in texts):
                yield FileNote("bad_text", name=name, most=most)
        if any(address and web_address(address) != address for address in (part.link, part.picture)):
            yield FileNote("bad_address")
        if any(price is not None and not 0 < price < MOST for price in (part.price, part.member_price)):
            yield FileNote("bad_price", most=MOST)
        if not 0 <= (part.stock or 0) < MOST:
            yield FileNote("bad_stock", most=MOST)
