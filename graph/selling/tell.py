"""Answering for one product, or for each of a few."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graph.goods import Fact, ProductEventKind, ProductQuery
from graph.selling.cards import shortened
from graph.selling.counter import ProductAnswer, SalesCounter
from graph.selling.facts import fitting_forms, near_headings, offers, passages, varies_in
from graph.selling.recommend import add_alternatives
from kb.catalogue.product import Product, Variant
from kb.catalogue.search import LINK, MEMBER_PRICE, PRICE, PROMOTION, STOCK, Want

_MOST_VARIANTS = 8
_MOST_ATTRIBUTES = 8


async def tell(query: ProductQuery, counter: SalesCounter, answer: ProductAnswer) -> None:
    products = await counter.current(query.products)
    wants = [want for want in query.wants if PRICE not in want.headings]
    answer.shopping = answer.shopping.about(query.products).but(facts=query.facts)
    answer.answers = False
    for product in products:
        answer.note(ProductEventKind.ASKED, product.id)
        forms = fitting_forms(product, wants, counter.member)
        answer.cards.append(counter.card(product, forms))
        _tell_of(product, forms, query.facts, wants, counter, answer)
    if len(products) == 1 and answer.cards[0].in_stock is False:
        (product,), forms = products, fitting_forms(products[0], wants, counter.member)
        answer.note(ProductEventKind.OUT_OF_STOCK, product.id, forms[0].label if len(forms) == 1 else "")
        would_buy = not query.facts or any(heading in (STOCK, PRICE) for f in query.facts for heading in f.headings)
        if product.sold_out and would_buy:
            await add_alternatives(product, counter, answer)


def _tell_of(
    product: Product,
    forms: list[Variant],
    facts: Sequence[Fact],
    wants: Sequence[Want],
    counter: SalesCounter,
    answer: ProductAnswer,
) -> None:
    card, chosen = answer.cards[-1], [want for want in wants if varies_in(product, want)]
    parts = list(_choices(product, forms, facts, wants, counter))
    if chosen and forms:
        # Whoever asks for one variant wants to know whether it can be had, and for how much.
        covered = {heading for want in chosen for heading in want.headings} | forms[0].options.keys()
        facts = [each for each in facts if covered.isdisjoint(each.headings) and not _is_among(each, chosen)]
        facts = [*facts, *(Fact(label="", headings=(own,)) for own in (STOCK, PRICE))]
    elif not facts and not parts:
        values = list(product.specifications().items())[:_MOST_ATTRIBUTES]
        attributes = (counter.say("fact", heading=heading, value=each) for heading, each in values)
        answer.lines += filter(None, [counter.line(card), counter.listed(attributes, "clause")])
        answer.answers = True
        return
    missing = []
    for fact in facts if forms else ():
        said = _statements(product, forms, fact, counter)
        parts += said
        missing += [] if said or not fact.label else [fact.label]
    if parts and card.in_stock is False and not any(STOCK in fact.headings for fact in facts):
        parts.append(counter.say("sold_out"))
    if parts:
        name = f"{product.name} {forms[0].label}" if chosen and len(forms) == 1 else product.name
        answer.lines.append(counter.say("line", name=name, facts=counter.listed(parts, "clause")))
        answer.answers = True
    if not (parts or missing):
        missing = [counter.say("label_price"), counter.say("label_stock")]
    if missing:
        answer.lines.append(counter.say("not_stated", name=product.name, facts=counter.listed(missing)))
        if near := near_headings(product, missing):
            cells = (counter.say("fact", heading=heading, value=value) for heading, value in near)
            answer.lines.append(counter.say("related", facts=counter.listed(cells, "clause")))
        for label in dict.fromkeys(missing):
            answer.note(ProductEventKind.MISSING_FACT, product.id, label)


def _is_among(fact: Fact, wants: Sequence[Want]) -> bool:
    return any(want.words[:1] == fact.words[:1] for want in wants if want.words)


def _choices(
    product: Product, forms: list[Variant], facts: Sequence[Fact], wants: Sequence[Want], counter: SalesCounter
) -> Iterator[str]:
    """That a colour or a size is not on offer, and what is."""
    values = {heading: " / ".join(each) for heading, each in product.facts().items()}
    if not forms:
        yield counter.say("no_such", wanted=" ".join(want.said for want in wants if varies_in(product, want)))
        yield from (counter.say("fact", heading=each, value=values[each]) for each in product.variants[0].options)
    listed = {heading for fact in facts if fact.choice for heading in fact.headings if heading in values}
    for want in wants if forms else ():
        # S-XL holds sizes that it does not name.
        ranged = want.dimension is None and any(mark in values[each] for each in listed for mark in "-~至")
        if listed & set(want.headings) and not (want.negated or ranged or offers(values, want)):
            yield counter.say("no_such", wanted=want.said)


def _statements(product: Product, forms: list[Variant], fact: Fact, counter: SalesCounter) -> list[str]:
    own = fact.headings[0] if fact.headings else ""
    if own in (PRICE, MEMBER_PRICE, STOCK, PROMOTION) and product.id in counter.unconfirmed:
        return [counter.say("not_now")]
    if own in (PRICE, MEMBER_PRICE):
        return [*_prices(product, forms, counter), *_for_members(forms, counter) * (own == MEMBER_PRICE)]
    if own == STOCK:
        return _stock(product, forms, counter)
    if own == PROMOTION:
        return offers_on(product, forms, counter)
    if own == LINK:
        return [product.link or product.picture] if product.link or product.picture else []
    return [
        counter.say("fact", heading=heading, value=text) if heading else shortened(text)
        for heading, text in passages(product, fact)
    ]


def offers_on(product: Product, forms: Sequence[Variant], counter: SalesCounter) -> list[str]:
    promotion = counter.say("promotion", promotion=product.promotion) if product.promotion else ""
    price = counter.price(counter.card(product, forms))
    return [promotion or counter.say("no_promotion"), *filter(None, [price]), *_for_members(forms, counter)]


def _prices(product: Product, forms: list[Variant], counter: SalesCounter) -> list[str]:
    by_price: dict[str, list[Variant]] = defaultdict(list)
    for form in forms:
        by_price[counter.price(counter.card(product, [form]))].append(form)
    by_price.pop("", None)
    if 1 < len(by_price) <= _MOST_VARIANTS:
        prices = [f"{_labels(alike, forms, counter)} {price}" for price, alike in by_price.items()]
    else:
        prices = [counter.price(counter.card(product, forms))] * bool(by_price)
    return [*prices, *([counter.say("promotion", promotion=product.promotion)] * bool(prices and product.promotion))]


def _for_members(forms: Sequence[Variant], counter: SalesCounter) -> list[str]:
    lower = any(form.price_for(True) != form.price_for(False) for form in forms)
    return [counter.say("members_only")] if lower and not counter.member else []


def _stock(product: Product, forms: list[Variant], counter: SalesCounter) -> list[str]:
    there, gone = ([form for form in forms if form.available is each] for each in (True, False))
    if there and gone:
        states = (("in_stock", there), ("sold_out", gone))
        return [f"{_labels(some, forms, counter)} {counter.say(key)}" for key, some in states]
    if gone and (others := [form for form in product.forms() if form.available]):
        return [counter.say("sold_out"), counter.say("other_variants", variants=_labels(others, [], counter))]
    if len(there) == len(forms) == 1 and there[0].stock:
        return [counter.say("stock_count", count=there[0].stock)]
    return [counter.say("in_stock" if there else "sold_out")] if there or len(gone) == len(forms) else []


def _labels(some: Sequence[Variant], every: Sequence[Variant], counter: SalesCounter) -> str:
    """By one option where that tells them from the rest: 256G, and not each colour of it."""
    for heading in some[0].options if every else ():
        values = [form.options.get(heading, "") for form in some]
        if all(form in some for form in every if form.options.get(heading, "") in values):
            return counter.listed(values)
    return counter.listed(form.label for form in some[:_MOST_VARIANTS]) + "…" * (len(some) > _MOST_VARIANTS)
