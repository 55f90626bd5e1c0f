"""Write products so that a spreadsheet shows them as text, and an import gives them back."""

from collections.abc import Sequence

from kb.catalogue.product import Product
from kb.files.products.offers import OfferRow, rows_of
from kb.files.write import csv_bytes, workbook_bytes

# The Chinese heading, the English heading, and the width in a workbook.
_COLUMNS = {
    "id": ("商品ID", "Product ID", 14),
    "sku": ("规格编码", "Variant SKU", 14),
    "name": ("名称", "Name", 30),
    "category": ("分类", "Category", 14),
    "price": ("价格({currency})", "Price ({currency})", 12),
    "member_price": ("会员价", "Member price", 12),
    "stock": ("库存", "Stock", 10),
    "promotion": ("优惠", "Promotion", 20),
    "description": ("描述", "Description", 40),
    "link": ("链接", "Link", 24),
    "picture": ("图片", "Picture", 24),
}
_STOCK_WORDS = {"zh": ("缺货", "有货"), "en": ("out of stock", "in stock")}
_ATTRIBUTE_WIDTH = 14


def write_products(products: Sequence[Product], currency: str, form: str, language: str) -> bytes:
    if form == "jsonl":
        return "".join(f"{product.model_dump_json(exclude_defaults=True)}\n" for product in products).encode()
    offers = [(product.id, offer) for product in products for offer in rows_of(product)]
    attributes = list(dict.fromkeys(heading for _, offer in offers for heading in offer.attributes))
    header = [(zh if language == "zh" else en).format(currency=currency or "CNY") for zh, en, _ in _COLUMNS.values()]
    rows = [
        [product_id, *(_cell(offer, name, language) for name in list(_COLUMNS)[1:])]
        + [offer.attributes.get(heading, "") for heading in attributes]
        for product_id, offer in offers
    ]
    if form == "csv":
        return csv_bytes(header + attributes, rows)
    widths = [width for *_, width in _COLUMNS.values()] + [_ATTRIBUTE_WIDTH] * len(attributes)
    return workbook_bytes("Products", header + attributes, rows, widths)


def _cell(offer: OfferRow, name: str, language: str) -> str:
    value = offer.fields[name]
    if name == "stock":
        value = (
            value.stock if value.stock is not None or value.in_stock is None else _STOCK_WORDS[language][value.in_stock]
        )
    elif name.endswith("price") and value is not None and value.as_tuple().exponent == -3:
        # Three decimals could be read back as thousands.
        value = f"{value}0"
    return "" if value is None else str(value)
