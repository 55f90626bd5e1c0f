"""What one product's own texts say to a question, and which of its variants fit."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from graph.goods import Fact
from kb.catalogue.product import Product, Variant
from kb.catalogue.quantities import quantities
from kb.catalogue.search import PRICE, Want
from kb.catalogue.text_index import atoms
from kb.text import has_chinese, normalise

_CLAUSES = re.compile(r"[，。；;！!\n]|,(?!\d)|\.(?: |$)")
_IN_ANY_HEADING = frozenset(
    "是否可不有无的适用合量度数性型类式方等级期时间主要最大小品产地保质材料重面水电机防能分成含长高色"
)
_MOST_PASSAGES = 3
_LONGEST_DESCRIPTION = 2000


def holds(text: str, words: Iterable[str]) -> bool:
    spaced = _spaced(text)
    return any(phrase in spaced for phrase in map(_spaced, words) if phrase.strip())


@lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    return f" {' '.join(atoms(normalise(text)))} "


def passages(product: Product, fact: Fact) -> list[tuple[str, str]]:
    """Each is a heading and its value, or no heading and a clause of the description or the name."""
    values = {heading: " / ".join(each) for heading, each in product.facts().items()}
    if found := [(heading, values[heading]) for heading in fact.headings if heading in values]:
        return found[:_MOST_PASSAGES]
    clauses = filter(None, map(str.strip, _CLAUSES.split(product.description[:_LONGEST_DESCRIPTION])))
    texts = [*product.specifications().items(), *(("", clause) for clause in clauses)]
    found = [(heading, text) for heading, text in texts if holds(text, fact.words)]
    for heading, text in (*texts, ("", product.name)) if fact.measure and not found else ():
        if not heading and any(each.dimension == fact.measure for each in quantities(normalise(text))):
            found.append((heading, text))
    return found[:_MOST_PASSAGES] or [("", product.name)] * holds(product.name, fact.words)


def near_headings(product: Product, asked: Sequence[str]) -> list[tuple[str, str]]:
    """Those that share a telling character with the words, as 冲泡次数 does with 耐泡. They may not be the answer."""
    telling = {each for each in "".join(asked) if has_chinese(each)} - _IN_ANY_HEADING
    return [cell for cell in product.specifications().items() if telling & set(cell[0])][:1]


def fitting_forms(product: Product, wants: Sequence[Want], member: bool) -> list[Variant]:
    """A condition on something that does not vary rules no variant out."""
    forms = every = list(product.forms())
    for want in wants:
        if PRICE in want.headings:
            low, high = want.limits
            forms = [each for each in forms if (price := each.price_for(member)) is None or low <= price <= high]
        elif varies_in(product, want):
            # XL is not 2XL, where there is one.
            same = [each for each in every if any(normalise(value) in want.words for value in each.options.values())]
            meant = same or [each for each in every if offers(each.options, want)]
            forms = [each for each in forms if (each in meant) != want.negated]
    return forms


def varies_in(product: Product, want: Want) -> bool:
    return any(offers(each.options, want) or each.options.keys() & want.headings for each in product.variants)


def offers(options: dict[str, str], want: Want) -> bool:
    values = {heading: value for heading, value in options.items() if heading in want.headings or not want.headings}
    if want.dimension is None:
        return any(holds(value, want.words) for value in values.values())
    low, high = want.limits
    amounts = (each for name, value in values.items() for each in quantities(normalise(value), normalise(name)))
    return any(each.dimension == want.dimension and each.low <= high and each.high >= low for each in amounts)
