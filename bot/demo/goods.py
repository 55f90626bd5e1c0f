"""The demo shop's goods. Its pages, its live figures and Kefu's catalogue all come from one sheet a language."""

from functools import cache
from html import escape
from importlib.resources import files
from string import Template

from pydantic import JsonValue

from bot.demo.wording import catalogue
from graph.selling.cards import card_of
from graph.values import Tier
from kb.catalogue.product import Product

_FIGURES = {"price", "member_price", "stock"}


def sheet(language: str) -> bytes:
    return files(__package__).joinpath(f"goods.{language}.csv").read_bytes()


@cache
def goods(language: str) -> dict[str, Product]:
    from kb.files.products.read import read_products
    from kb.files.products.reading import ProductReading

    return {each.id: each for each in read_products("goods.csv", sheet(language), (), ProductReading())}


def shelf(language: str) -> list[JsonValue]:
    return [card_of(each, Tier.STANDARD, "CNY").model_dump(mode="json") for each in goods(language).values()]


def listing(product_id: str) -> JsonValue:
    """None for what the shop does not sell. The catalogue may be in either language, and so may a variant's label."""
    if product_id not in goods("zh"):
        return None
    variants: JsonValue = [
        {"id": variant.label, **variant.model_dump(mode="json", include=_FIGURES)}
        for language in ("zh", "en")
        for variant in goods(language)[product_id].variants
    ]
    return goods("zh")[product_id].model_dump(mode="json", include={"id", *_FIGURES}) | {"variants": variants}


def product_page(product: Product, language: str) -> str:
    words, card = catalogue(language)["page"], card_of(product, Tier.STANDARD, "CNY")
    facts = dict(product.attributes)
    for variant in product.variants:
        for heading, value in variant.options.items():
            facts[heading] = " / ".join(filter(None, (facts.get(heading), value)))
    values = words | dict(card) | {"lang": "zh-CN" if language == "zh" else "en", "language": language}
    values["offer"] = words["sold_out"] if product.sold_out else product.promotion
    listed = "".join(f"<dt>{escape(heading)}</dt><dd>{escape(value)}</dd>" for heading, value in facts.items())
    template = Template(files(__package__).joinpath("static", "product.html").read_text("utf-8"))
    return template.substitute({name: escape(str(value)) for name, value in values.items()}, facts=listed)
