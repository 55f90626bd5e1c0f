"""Finding what fits, saying why, and what to offer when nothing does. Nothing sold out is recommended."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from graph.goods import Fact, ProductCard, ProductEventKind, ProductQuery, Purpose
from graph.selling.cards import shortened
from graph.selling.counter import ProductAnswer, SalesCounter
from graph.selling.facts import fitting_forms, passages
from graph.selling.narrowing import narrowing_question
from kb.catalogue.index import levels_of
from kb.catalogue.product import Product, Variant
from kb.catalogue.search import PRICE, Ranking, Search, Want, figures_of, find, kind_of, of_kind

MOST_SHOWN = 3
# The shop is asked for the price and stock of this many.
_QUOTED = 12
# This many are looked at for a variant that fits every condition at once.
_EXAMINED = 100
_ALTERNATIVES = 2
_CATEGORIES_SHOWN = 6

Fitting = list[tuple[Product, list[Variant]]]


async def recommend(query: ProductQuery, counter: SalesCounter, answer: ProductAnswer) -> None:
    search, catalogue = query.search or Search(), counter.catalogue
    found = find(catalogue, search, counter.member)
    fitting, gone = await _fitting(found.places, search, counter)
    answer.shopping = answer.shopping.but(search=None if search.among else search, facts=query.facts)
    if found.unmet and not search.goods and len(found.unmet) == len(search.wants) and not search.ranking:
        # With no kind of goods, nothing is left of the question.
        _none_fits(search, counter, answer)
        return browse(ProductQuery(purpose=Purpose.BROWSE), counter, answer)
    if not fitting:
        return await _sold_out(gone, search, counter, answer) if gone else _none_fits(search, counter, answer)
    if ranking := search.ranking:
        # Those beyond what they have seen are all what they asked for.
        fitting = fitting if search.without and not ranking.top else _the_best(fitting, ranking, counter)
    shown = fitting[:MOST_SHOWN]
    answer.cards = [
        counter.card(each, forms, _reasons(each, forms, search, query.facts, counter)) for each, forms in shown
    ]
    unmet = counter.listed(want.said for want in found.unmet)
    more = len(fitting) > MOST_SHOWN
    if unmet:
        answer.note(ProductEventKind.MISSING_FACT, detail=unmet)
        answer.lines.append(counter.say("unmet", wanted=unmet))
    elif ranking and ranking.top and ranking.heading and not counter.failure:
        heading = counter.say("label_price") if ranking.heading == PRICE else ranking.heading
        answer.lines.append(counter.say("top_highest" if ranking.descending else "top_lowest", heading=heading))
    else:
        answer.lines.append(counter.say("some_fit" if more else "one_fits" if len(shown) == 1 else "these_fit"))
    answer.lines += counter.lines(answer.cards)
    _recommended(answer.cards, answer)
    answer.shopping = answer.shopping.but(search=None if search.among else search)
    if more and query.narrows and not ranking:
        question, answer.offers = narrowing_question(found.places[catalogue.available[found.places]], search, counter)
        answer.lines += filter(None, [question])
    return None


async def add_alternatives(product: Product, counter: SalesCounter, answer: ProductAnswer) -> None:
    """Of its kind, and nearest in price. Their cards take the place of one that cannot be bought."""
    catalogue, place = counter.catalogue, counter.catalogue.places[product.id]
    labels = levels_of(product.category)
    kin = catalogue.mask(catalogue.categories[labels[-1]]) if labels else of_kind(catalogue, kind_of(product))
    kin[place] = False
    places, prices = np.flatnonzero(kin & catalogue.available), catalogue.prices(counter.member)
    fitting, _ = await _fitting(
        places[np.argsort(abs(prices[places] - prices[place]), kind="stable")], Search(), counter
    )
    if fitting:
        answer.cards = [counter.card(each, forms) for each, forms in fitting[:_ALTERNATIVES]]
        answer.lines += [counter.say("instead"), *counter.lines(answer.cards)]
        _recommended(answer.cards, answer)


def browse(query: ProductQuery, counter: SalesCounter, answer: ProductAnswer) -> None:
    """What the shop has, for whoever names no goods, or goods that it lacks."""
    catalogue = counter.catalogue
    if query.purpose is Purpose.LACKING:
        answer.answers = False
        answer.note(ProductEventKind.MISSING_PRODUCT, detail=query.missing)
        answer.lines.append(counter.say("lacking", goods=query.missing))
        answer.shopping = answer.shopping.but(focus=(), search=None)
    sizes = Counter({label: int(catalogue.available[places].sum()) for label, places in catalogue.categories.items()})
    kinds = (
        query.search.goods[:1] if query.search else [label for label, n in sizes.most_common(_CATEGORIES_SHOWN) if n]
    )
    searches = [query.search or Search(goods=(kind,)) for kind in kinds] or [Search()]
    texts = [counter.say("see_kind", goods=kind) for kind in kinds] or [counter.say("see_any")]
    queries = (ProductQuery(purpose=Purpose.RECOMMEND, search=search, narrows=True) for search in searches)
    answer.offers = [counter.offer(text, each) for text, each in zip(texts, queries, strict=True)]
    if query.purpose is Purpose.BROWSE:
        answer.lines.append(counter.say("kinds", kinds=counter.listed(kinds)) if kinds else counter.say("which_goods"))


async def _fitting(places: np.ndarray, search: Search, counter: SalesCounter) -> tuple[Fitting, list[Product]]:
    """Those that fit at the shop's figures of this moment, and those that would if they were in stock."""
    listed = (counter.catalogue.products[place] for place in places[:_EXAMINED])
    strict = [want for want in search.wants if want.strict]
    likely: list[str] = []
    short: list[str] = []
    for product in listed:
        if not product.variants:
            (short if product.sold_out else likely).append(product.id)
        elif forms := fitting_forms(product, strict, counter.member):
            (likely if any(form.available is not False for form in forms) else short).append(product.id)
        if len(likely) == _QUOTED:
            break
    fitting: Fitting = []
    gone = []
    for product in await counter.current([*likely, *short][:_QUOTED]):
        forms = fitting_forms(product, search.wants, counter.member) or fitting_forms(product, strict, counter.member)
        # What the shop could not confirm is not offered, if it was last known to be sold out.
        doubtful = product.id in counter.unconfirmed and product.id in short
        if (offered := [form for form in forms if form.available is not False]) and not doubtful:
            fitting.append((product, offered))
        elif forms and not doubtful:
            gone.append(product)
    if (ranking := search.ranking) and ranking.heading == PRICE:
        fitting.sort(key=lambda each: np.nan_to_num(_figure(each, ranking, counter), nan=np.inf))
    return fitting, gone


def _figure(each: tuple[Product, list[Variant]], ranking: Ranking, counter: SalesCounter) -> float:
    """The less, the better."""
    prices = [float(price) for form in each[1] if (price := form.price_for(counter.member)) is not None]
    return min(prices, default=np.nan) * (-1 if ranking.descending else 1)


def _the_best(fitting: Fitting, ranking: Ranking, counter: SalesCounter) -> Fitting:
    """The very first, or else the better half: the loudest of three is no quiet one."""
    if ranking.heading == PRICE:
        figures = [_figure(each, ranking, counter) for each in fitting]
    else:
        every = figures_of(counter.catalogue, ranking, counter.member)
        figures = [every[counter.catalogue.places[product.id]] for product, _ in fitting]
    half = 0 if ranking.top else len(figures) // 2
    good = {figures[0], *figures[:half]} - ({figures[half]} - {figures[0]})
    return [
        each for each, figure in zip(fitting, figures, strict=True) if figure in good and not np.isnan(figure)
    ] or fitting


def _recommended(cards: Sequence[ProductCard], answer: ProductAnswer) -> None:
    ids = tuple(card.id for card in cards)
    answer.shopping = answer.shopping.about(ids).but(shown=ids)
    for card in cards:
        answer.note(ProductEventKind.RECOMMENDED, card.id)


def _reasons(
    product: Product, forms: Sequence[Variant], search: Search, facts: Sequence[Fact], counter: SalesCounter
) -> str:
    """What the catalogue says of it on each point that was asked for."""
    points = [*_points(search), *facts]
    if len(forms) < len(product.variants):
        product = product.model_copy(update={"variants": tuple(forms)})
    found = (each for point in points for each in passages(product, point)[:2] if each[1] != product.name)
    said = (counter.say("fact", heading=heading, value=text) if heading else text for heading, text in found)
    return shortened(counter.listed(said, "clause"))


def _points(search: Search) -> Iterator[Fact]:
    if ranking := search.ranking:
        yield Fact(label="", headings=(ranking.heading,), measure=ranking.dimension)
    for want in search.wants:
        yield Fact(label="", headings=(*want.headings, *want.flags), words=want.words, measure=want.dimension or "")


async def _sold_out(gone: list[Product], search: Search, counter: SalesCounter, answer: ProductAnswer) -> None:
    gone = gone[:MOST_SHOWN]
    for product in gone:
        answer.note(ProductEventKind.OUT_OF_STOCK, product.id)
    wanted = "" if all(product.sold_out for product in gone) else " ".join(want.said for want in search.wants)
    answer.lines.append(
        counter.say("fits_sold_out", name=f"{counter.listed(each.name for each in gone)} {wanted}".strip())
    )
    answer.shopping = answer.shopping.about((gone[0].id,))
    await add_alternatives(gone[0], counter, answer)


def _none_fits(search: Search, counter: SalesCounter, answer: ProductAnswer) -> None:
    wanted = " ".join(filter(None, (*(want.said for want in search.wants), *search.goods[:1])))
    further = bool(search.without) or any(not want.said for want in search.wants)
    answer.lines.append(counter.say("no_other") if further else counter.say("none_fits", wanted=wanted))
    if not further:
        answer.note(ProductEventKind.MISSING_PRODUCT, detail=wanted)
    if search.goods and not further:
        wider = Search(goods=search.goods, ranking=next(filter(None, map(_towards, search.wants)), None))
        query = ProductQuery(purpose=Purpose.RECOMMEND, search=wider, narrows=True)
        answer.offers = [counter.offer(counter.say("see_kind", goods=search.goods[0]), query)]
        answer.shopping = answer.shopping.but(search=Search(goods=search.goods), focus=())


def _towards(want: Want) -> Ranking | None:
    """Nearest to a limit that nothing meets."""
    if not want.headings or want.dimension is None or (want.low is None) == (want.high is None):
        return None
    return Ranking(heading=want.headings[0], dimension=want.dimension, descending=want.high is None)
