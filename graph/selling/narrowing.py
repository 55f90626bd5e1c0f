"""The one question that best divides many fitting products."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from math import floor, log10

import numpy as np

from graph.goods import ProductQuery, Purpose
from graph.selling.cards import money
from graph.selling.counter import SalesCounter
from graph.state.dialogue import Offer
from kb.catalogue.columns import says_no, says_yes
from kb.catalogue.index import levels_of
from kb.catalogue.quantities import MONEY
from kb.catalogue.search import PRICE, Search, Want
from kb.catalogue.text_index import Places
from kb.text import normalise

_SAMPLE = 40
_MOST_ANSWERS = 4
_LONGEST_ANSWER = 12
_LIST = re.compile(r"\s*[/、,，;；]\s*")


def narrowing_question(places: Places, search: Search, counter: SalesCounter) -> tuple[str, list[Offer]]:
    """By kind, or else by budget, or else by an attribute with few values. Each answer is a choice."""
    products = [counter.catalogue.products[place] for place in places[:: len(places) // _SAMPLE + 1]]
    settled = {heading for want in search.wants for heading in (*want.headings, *want.flags)}

    def offer(text: str, **changes: object) -> Offer:
        return counter.offer(text, ProductQuery(purpose=Purpose.RECOMMEND, search=search.model_copy(update=changes)))

    kinds = Counter(level for each in products for level in levels_of(each.category)[-1:] if level not in search.goods)
    if len(kinds) > 1:
        return counter.say("which_kind"), [offer(kind, goods=(kind,)) for kind, _ in kinds.most_common(_MOST_ANSWERS)]
    prices = counter.catalogue.prices(counter.member)[places]
    if PRICE not in settled and not counter.failure and (middle := _round_middle(prices[prices > 0])):
        amount = money(Decimal(middle), counter.catalogue.currency)
        sides = {
            counter.say("up_to", amount=amount): {"high": middle},
            counter.say("over", amount=amount): {"low": middle},
        }
        wants = (
            Want(said=said, headings=(PRICE,), dimension=MONEY, strict=True, **side) for said, side in sides.items()
        )
        return counter.say("what_budget"), [offer(want.said, wants=(*search.wants, want)) for want in wants]
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for product in products:
        for heading, written in product.specifications().items():
            values[heading].update(dict.fromkeys(filter(None, _LIST.split(written)), 1))
    usable = [heading for heading, seen in values.items() if heading not in settled and _divides(seen, len(products))]
    if not usable:
        return "", []
    heading = min(usable, key=lambda each: max(values[each].values()) / values[each].total())
    answers = [value for value, _ in values[heading].most_common(_MOST_ANSWERS)]
    wants = (Want(said=value, words=(normalise(value),), headings=(heading,), strict=True) for value in answers)
    return counter.say("which_value", heading=heading), [offer(w.said, wants=(*search.wants, w)) for w in wants]


def _round_middle(prices: np.ndarray) -> int | None:
    """A round amount with products on both sides of it."""
    median = float(np.median(prices)) if len(prices) else 0
    steps = [10 ** floor(log10(median)), 10 ** floor(log10(median)) // 10] if median >= 10 else []
    middles = (round(median / step) * step for step in steps)
    return next((int(each) for each in middles if prices.min() < each < prices.max()), None)


def _divides(seen: Counter[str], products: int) -> bool:
    short = all(len(value) <= _LONGEST_ANSWER for value in seen)
    flag = any(says_no(normalise(value)) or says_yes(normalise(value)) for value in seen)
    return (
        short and not flag and 1 < len(seen) <= _MOST_ANSWERS + 2 and min(seen.values()) < products <= 2 * seen.total()
    )
