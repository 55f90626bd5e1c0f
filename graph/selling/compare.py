"""Setting a few products side by side, by what differs."""

from collections.abc import Iterator, Sequence

import numpy as np

from graph.goods import ComparisonRow, ProductEventKind, ProductQuery
from graph.selling.counter import ProductAnswer, SalesCounter
from graph.selling.facts import passages
from kb.catalogue.product import Product
from kb.catalogue.search import PRICE, Ranking, Search, figures_of, meeting

_MOST_ROWS = 12


async def compare(query: ProductQuery, counter: SalesCounter, answer: ProductAnswer) -> None:
    products = await counter.current(query.products)
    answer.shopping = answer.shopping.about(query.products).but(facts=query.facts)
    answer.cards = cards = [counter.card(product) for product in products]
    for product in products:
        answer.note(ProductEventKind.ASKED, product.id)
    stock = {True: counter.say("in_stock"), False: counter.say("sold_out"), None: ""}
    facts = [product.specifications() for product in products]
    rows = {
        counter.say("label_price"): [counter.price(card) for card in cards],
        **{heading: [each.get(heading, "") for each in facts] for own in facts for heading in own},
        counter.say("label_promotion"): [card.promotion for card in cards],
        counter.say("label_stock"): [stock[card.in_stock] for card in cards],
        counter.say("label_description"): [card.note for card in cards],
    }
    asked: dict[str, list[str]] = {}
    for fact in query.facts:
        own = fact.headings[0][1:] if fact.headings and fact.headings[0].startswith("@") else ""
        found = [] if own else [passages(product, fact) for product in products]
        if own in ("price", "promotion", "stock"):
            asked[counter.say(f"label_{own}")] = rows[counter.say(f"label_{own}")]
        elif any(found):
            label = next((heading for each in found for heading, _ in each if heading), fact.label)
            asked[label] = rows.get(label) or [counter.listed(text for _, text in each) for each in found]
        elif not own:
            answer.lines.append(counter.say("not_stated", name=counter.listed(c.name for c in cards), facts=fact.label))
            answer.note(ProductEventKind.MISSING_FACT, products[0].id, fact.label)
    differing = {label: values for label, values in rows.items() if len(set(values)) > 1}
    sold_out = {label: values for label, values in rows.items() if stock[False] in values}
    shown = list((asked | sold_out if asked else differing).items())[:_MOST_ROWS]
    answer.comparison = [ComparisonRow(label=label, values=tuple(values)) for label, values in shown]
    answer.lines += _verdict(query.search or Search(), products, counter)
    answer.lines += [counter.say("differences" if differing else "no_difference")] * (not asked)
    for at, card in enumerate(cards):
        said = (
            counter.say("fact", heading=label, value=values[at] or counter.say("unknown"))
            for label, values in shown
            if values[at] or asked
        )
        facts_of_one = counter.listed(said, "clause")
        answer.lines.append(
            "- " + (counter.say("line", name=card.name, facts=facts_of_one) if facts_of_one else card.name)
        )


def _verdict(search: Search, products: Sequence[Product], counter: SalesCounter) -> Iterator[str]:
    """Only where the catalogue settles it."""
    places = [counter.catalogue.places[product.id] for product in products]
    if ranking := search.ranking:
        figures = _figures(ranking, products, places, counter)
        best = np.flatnonzero(figures == (figures.max() if ranking.descending else figures.min()))
        if len(best) == 1 and ranking.heading:
            heading = counter.say("label_price") if ranking.heading == PRICE else ranking.heading
            yield counter.say(
                "highest" if ranking.descending else "lowest", name=products[best[0]].name, heading=heading
            )
    for want in search.wants:
        met = meeting(counter.catalogue, want, counter.member)[places]
        if met.any() and not met.all():
            names = counter.listed(product.name for product, fits in zip(products, met, strict=True) if fits)
            yield counter.say("suits", name=names, wanted=want.said)


def _figures(ranking: Ranking, products: Sequence[Product], places: list[int], counter: SalesCounter) -> np.ndarray:
    if ranking.heading != PRICE:
        return figures_of(counter.catalogue, ranking, counter.member)[places]
    prices = ([form.price_for(counter.member) for form in product.forms()] for product in products)
    return np.array([min((float(price) for price in each if price is not None), default=np.nan) for each in prices])
