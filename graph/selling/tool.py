"""The catalogue as the language model may read it: at this customer's prices, and with no other."""

from collections.abc import Iterable, Mapping

from pydantic import JsonValue

from graph.model.product_figures import CATALOGUE_TOOL
from graph.model.values import ReadTool
from graph.selling.counter import SalesCounter
from graph.tools import ToolSpec
from kb.catalogue.index import DESCRIPTION_READ
from kb.catalogue.product import Product

_MOST_RESULTS = 4
_MOST_VARIANTS = 12
_LONGEST_WORDS = 100
_SPEC = ToolSpec(
    name=CATALOGUE_TOOL,
    description="The products that have all these words, at this customer's price. Recommend none that is sold out.",
    parameters={"type": "object", "properties": {"words": {"type": "string", "description": "a few, with spaces"}}},
)


def catalogue_tool(counter: SalesCounter) -> ReadTool:
    async def call(arguments: Mapping[str, JsonValue]) -> JsonValue:
        words = str(arguments.get("words") or "")[:_LONGEST_WORDS]
        return await described((each.id for each in counter.catalogue.search(words, _MOST_RESULTS)), counter)

    return ReadTool(_SPEC, call)


async def described(product_ids: Iterable[str], counter: SalesCounter) -> JsonValue:
    return [_described(product, counter) for product in await counter.current(product_ids)]


def _described(product: Product, counter: SalesCounter) -> JsonValue:
    card, stock = counter.card(product), {True: counter.say("in_stock"), False: counter.say("sold_out"), None: ""}
    cards = ((form.label, counter.card(product, [form])) for form in product.forms()[:_MOST_VARIANTS] if form.options)
    fields: dict[str, JsonValue] = {
        "id": product.id,
        "name": product.name,
        "price": counter.price(card),
        "stock": stock[card.in_stock],
        "promotion": product.promotion,
        # A heading goes with its value, so that the guards read 不支持 as being about something.
        "facts": [f"{heading} {' / '.join(values)}" for heading, values in product.facts().items()],
        "variants": [f"{label} {counter.price(each)} {stock[each.in_stock]}" for label, each in cards],
        "description": product.description[:DESCRIPTION_READ],
        "link": product.link,
    }
    return {name: value for name, value in fields.items() if value}
