"""The attributes of all products, by heading, with their amounts read."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kb.catalogue.product import Product
from kb.catalogue.quantities import Quantity, quantities
from kb.catalogue.text_index import NOWHERE, Places, TextIndex, normalised

_NO = re.compile(r"否|无|没有?|不(?:[支可能含带是防适需配送].{0,6})?|非|no|n|none|false|not \w+|[×✗✘x]|")
_YES = re.compile(r"(?:是|有|支持|可以?|能|含|带|yes|y|true|√)(?:[,(].*)?")
# SPF50 is more than SPF30.
_RATING = re.compile(r"^(?:spf|upf|ipx?|cadr|ra)(?=\d)")
_LONGEST_VALUE = 300


def says_no(value: str) -> bool:
    """It is normalised."""
    return _NO.fullmatch(value) is not None and bool(value)


def says_yes(value: str) -> bool:
    return _YES.fullmatch(value) is not None


class Amounts(NamedTuple):
    """A row for each amount of one dimension that a product has: as written, and with all that its bound allows."""

    places: Places
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    floor: NDArray[np.float64]
    ceiling: NDArray[np.float64]


def amounts_of(found: Iterable[tuple[int, Quantity]]) -> dict[str, Amounts]:
    """By dimension."""
    rows: dict[str, array[float]] = defaultdict(lambda: array("d"))
    for place, each in found:
        rows[each.dimension].extend((place, each.low, each.high, *each.limits))
    tables = {dimension: np.array(numbers).reshape(-1, 5).T for dimension, numbers in rows.items()}
    return {name: Amounts(table[0].astype(np.int32), *map(np.copy, table[1:])) for name, table in tables.items()}


class AttributeColumn(NamedTuple):
    heading: str
    # The products that fill it, and those of them that say no.
    filled: Places
    denied: Places
    amounts: dict[str, Amounts]
    # Its values are yes and no.
    is_flag: bool
    # The numbers of its distinct values.
    values: range


class Columns:
    """Most values recur, so each is read and indexed once."""

    def __init__(self, products: Sequence[Product]) -> None:
        holders: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, product in enumerate(products):
            for heading, values in product.facts().items():
                for value in values:
                    holders[heading][value].append(place)
        self.by_heading: dict[str, AttributeColumn] = {}
        texts: list[str] = []
        lists = [places for values in holders.values() for places in values.values()]
        ends = np.cumsum([0, *map(len, lists)])
        flat = np.fromiter((place for places in lists for place in places), np.int32)
        self._holders = csr_array((np.ones(len(flat), bool), flat, ends), shape=(len(lists), len(products)))
        for (heading, written), plain in zip(holders.items(), normalised(list(holders)), strict=True):
            values = normalised([value[:_LONGEST_VALUE] for value in written])
            numbers = range(len(texts), len(texts) + len(values))
            noes = [number for number, value in zip(numbers, values, strict=True) if says_no(value)]
            read = (
                (number, each)
                for number, value in enumerate(values, len(texts))
                for each in quantities(_RATING.sub("", value), plain)
            )
            amounts = {dimension: self._spread(rows) for dimension, rows in amounts_of(read).items()}
            is_flag = 2 * (len(noes) + sum(map(says_yes, values))) > len(values)
            filled = flat[ends[numbers.start] : ends[numbers.stop]]
            self.by_heading[heading] = AttributeColumn(heading, filled, self.holders(noes), amounts, is_flag, numbers)
            texts += ["" if says_no(value) else value for value in values]
        self.values = TextIndex(texts)

    def holders(self, values: Sequence[int] | Places) -> Places:
        """The products that have any of these values."""
        return self._holders[np.asarray(values)].indices.astype(np.int32) if len(values) else NOWHERE

    def _spread(self, of_values: Amounts) -> Amounts:
        counts = np.diff(self._holders.indptr)[of_values.places]
        return Amounts(self.holders(of_values.places), *(np.repeat(numbers, counts) for numbers in of_values[1:]))
