"""Holds each price and figure to the product that it is said of. Among several, any number stands somewhere."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from graph.model.figures import Figure
from graph.model.statements import Statement, find_statements
from graph.model.values import BlockReason, Sources
from kb.text import normalise

CATALOGUE_TOOL = "catalogue"

_CURRENCIES = ("cny", "usd", "eur", "gbp")
_OF_A_PROMOTION = re.compile(r"[满减省返送赠券]|\b(?:off|over|save|spend|coupon)\b")
_OF_A_PRICE = re.compile(r"[价卖售]|只要|仅需|\b(?:price|costs?)\b")
_SAYS_IN_STOCK = re.compile(r"有货|现货|库存充足|\bin stock|\bavailable")
_SOLD_OUT = re.compile(r"缺货|\b(?:out of stock|sold out)")

Described = Mapping[str, Any]


def misplaced_figures(
    reply: Sequence[Statement], sources: Sources, policies: Sequence[Figure]
) -> Iterator[BlockReason]:
    """`policies` are the figures of the passages that the reply leans on, such as a fee for delivery."""
    results = (call.result for call in sources.results if call.tool == CATALOGUE_TOOL)
    products = {
        str(p["id"]): p for result in results if isinstance(result, list) for p in result if isinstance(p, dict)
    }
    meant: list[Described] = list(products.values())
    for statement in reply if products else ():
        named = _named_in(statement.text, list(products.values()))
        meant = named or meant
        pricing = _OF_A_PRICE.search(statement.text) is not None
        for figure in (each for each in statement.figures if each.kind not in ("code", "link")):
            is_policy = not named and not pricing and any(figure.follows_from(other) for other in policies)
            if not is_policy and not all(_holds(product, figure, statement, pricing) for product in meant):
                yield BlockReason(guard="product", found=figure.written)
        claims_stock = _SAYS_IN_STOCK.search(statement.text) and not statement.negative
        if claims_stock and any(not each.get("stock") or _SOLD_OUT.search(each["stock"]) for each in meant):
            yield BlockReason(guard="product", found=statement.text)


def _named_in(text: str, products: Sequence[Described]) -> list[Described]:
    """By the parts of their names that the others lack. The longest goes first: K17 Pro names no K17."""
    names: dict[str, list[Described]] = {}
    for product in products:
        words = normalise(product["name"]).split()
        parts = {" ".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)}
        for part in parts | {normalise(product["id"])}:
            names.setdefault(part, []).append(product)
    found: list[Described] = []
    for part in sorted(names, key=len, reverse=True):
        ending = [each for each in names[part] if normalise(each["name"]).endswith(part)]
        owners = names[part] if len(names[part]) == 1 else ending
        if len(owners) == 1 and len(part) > 1 and not part.isdigit():
            pattern = (
                r"(?<![a-z\d])" * part[0].isascii()
                + " ?".join(map(re.escape, part.split()))
                + r"(?![a-z\d])" * part[-1].isascii()
            )
            text, times = re.subn(pattern, " ", text)
            found += owners * bool(times)
    return found


def _holds(product: Described, figure: Figure, statement: Statement, pricing: bool) -> bool:
    prices = [product.get("price", ""), *product.get("variants", ())]
    promotion = [product.get("promotion", "")] if _OF_A_PROMOTION.search(statement.text) else []
    if figure.kind in _CURRENCIES or (pricing and not figure.kind):
        known = [each for each in _figures(prices) if each.kind in _CURRENCIES] + _figures(promotion)
        known += [] if figure.kind else _figures([product["name"]])
    else:
        texts = (product.get(name, "") for name in ("name", "promotion", "description"))
        known = _figures([*prices, *texts, *product.get("facts", ())])
    # Either end of a range of prices is some variant's.
    lowest = (replace(each, high=each.low) for each in known if each.kind in _CURRENCIES)
    return any(figure.follows_from(each) for each in (*known, *lowest))


def _figures(texts: Sequence[str]) -> list[Figure]:
    return [figure for statement in find_statements("\n".join(texts)) for figure in statement.figures]
