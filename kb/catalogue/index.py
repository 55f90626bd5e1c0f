"""The catalogue in memory, ready to be searched. It never changes: an import makes a new one."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from kb.catalogue.columns import Columns, amounts_of
from kb.catalogue.product import Product, Variant
from kb.catalogue.quantities import Quantity, may_state_an_amount, quantities
from kb.catalogue.text_index import NOWHERE, Places, TextIndex, atoms, key_of, normalised
from kb.text import normalise

Mask = NDArray[np.bool_]

_CLAUSE_END = re.compile(r"[;。!]|,(?!\d)")
_LEVELS = re.compile(r"\s*[/>›»|,，、;；]+\s*")
# The rest of a long description is not searched.
DESCRIPTION_READ = 400
_NAMESAKES = 50
_MASKS_KEPT = 128


class Catalogue:
    """A product's place is its index in `products`, and a mask says of each place whether it is meant."""

    def __init__(self, products: Iterable[Product], currency: str = "CNY", version: int = 0) -> None:
        self.products = every = tuple(products)
        self.currency = currency
        self.version = version
        self.places = {product.id: place for place, product in enumerate(every)}
        self.columns = Columns(every)
        names = normalised([product.name for product in every])
        descriptions = normalised([product.description[:DESCRIPTION_READ] for product in every])
        aliases = normalised([product.aliases for product in every])
        self.names = TextIndex([f"{name};{others}" for name, others in zip(names, aliases, strict=True)])
        self.descriptions = TextIndex(descriptions)
        # The amounts that names and descriptions state, such as 适合三到五人.
        self.stated = amounts_of(_stated(names, descriptions))
        codes = [(at, each.id) for at, product in enumerate(every) for each in _with_variants(product) if each.id]
        keys = ("".join(atoms(code)) for code in normalised([code for _, code in codes]))
        self.codes = dict(zip(keys, (at for at, _ in codes), strict=True))
        self.by_name: dict[str, tuple[int, ...]] = {}
        for place, key in enumerate("".join(atoms(name)) for name in names):
            self.by_name[key] = (*self.by_name.get(key, ())[:_NAMESAKES], place)
        self.categories = _by_category(every)
        self.category_labels = tuple(self.categories)
        self.category_keys = frozenset(map(key_of, self.categories))
        self.category_index = TextIndex(normalised(self.category_labels))
        self._links = {
            _page(each.link): at for at, product in enumerate(every) for each in _with_variants(product) if each.link
        }
        self.available = np.array([not product.sold_out for product in every], bool)
        self.varied = np.array([bool(product.variants) for product in every], bool)
        self.promoted = np.array([bool(product.promotion) for product in every], bool)
        # A message's conditions are looked up as it is read, and again as it is answered.
        self.recent_masks: LRUCache[Hashable, Mask] = LRUCache(_MASKS_KEPT)
        self._prices = np.array([_least_prices(product) for product in every], float).reshape(-1, 2)

    def __len__(self) -> int:
        return len(self.products)

    def get(self, product_id: str) -> Product | None:
        place = self.places.get(product_id)
        return None if place is None else self.products[place]

    def prices(self, member: bool) -> NDArray[np.float64]:
        """The least that each can be had for. NaN where that is not known."""
        return self._prices[:, int(member)]

    def mask(self, *places: Places | Sequence[int]) -> Mask:
        mask = np.zeros(len(self), bool)
        for each in places:
            mask[np.asarray(each, np.int32)] = True
        return mask

    def mask_of(self, product_ids: Iterable[str]) -> Mask:
        return self.mask([self.places[each] for each in product_ids if each in self.places])

    def at(self, reference: str) -> Product | None:
        """By its id, a variant's, or a link to its page. That may have more parameters than the sheet's, and a host."""
        place = self.places.get(reference)
        if place is None:
            pages = (
                (self._links.get(each) for page in _pages(reference) for each in (page, page[page.find("/") :]))
                if "/" in reference
                else ()
            )
            place = next((each for each in pages if each is not None), self.codes.get(key_of(reference[:100])))
        return None if place is None else self.products[place]

    def in_categories(self, phrase: Sequence[str]) -> Places:
        found = [self.categories[self.category_labels[number]] for number in self.category_index.holding(phrase)]
        return np.concatenate([NOWHERE, *found])

    def search(self, words: str, limit: int = 20) -> list[Product]:
        """For staff: by id, name, category, attribute or description, best first, sold out or not."""
        scores = np.ones(len(self))
        for phrase in map(atoms, normalise(words).split()):
            elsewhere = self.columns.holders(self.columns.values.holding(phrase)), self.descriptions.holding(phrase)
            score = self.mask(*elsewhere) + 2.0 * self.mask(self.names.holding(phrase), self.in_categories(phrase))
            if (place := self.codes.get("".join(phrase))) is not None:
                score[place] = 10
            scores *= score
        best = np.argsort(-scores, kind="stable")[:limit]
        found = [self.products[place] for place in best if scores[place]]
        # Staff search as they type, and half a word is in no index.
        typed = words.casefold().split()
        begun = (each for each in self.products if all(word in f"{each.id} {each.name}".casefold() for word in typed))
        return found or [product for _, product in zip(range(limit), begun, strict=False)]


def levels_of(category: str) -> list[str]:
    """From the widest to the narrowest."""
    return [level for level in _LEVELS.split(category.strip()) if level]


def _by_category(products: Sequence[Product]) -> dict[str, Places]:
    places: dict[str, list[int]] = defaultdict(list)
    for place, product in enumerate(products):
        for level in dict.fromkeys(levels_of(product.category)):
            places[level].append(place)
    return {label: np.array(found, np.int32) for label, found in places.items()}


def _stated(names: Sequence[str], descriptions: Sequence[str]) -> Iterator[tuple[int, Quantity]]:
    """Most clauses recur, or have no unit in them."""

    @lru_cache(maxsize=20_000)
    def read(clause: str) -> list[Quantity]:
        return [each for each in quantities(clause) if each.dimension] if may_state_an_amount(clause) else []

    for place, texts in enumerate(zip(names, descriptions, strict=True)):
        yield from ((place, each) for text in texts for clause in _CLAUSE_END.split(text) for each in read(clause))


def _with_variants(product: Product) -> tuple[Product | Variant, ...]:
    return (*product.variants, product)


def _least_prices(product: Product) -> list[float]:
    forms = product.forms() if any(each.price or each.member_price for each in product.variants) else (product,)
    offered = [form for form in forms if form.available is not False] or forms
    prices = ([form.price_for(member) for form in offered] for member in (False, True))
    return [min((float(price) for price in each if price is not None), default=np.nan) for each in prices]


def _page(link: str) -> str:
    return link.partition("#")[0].split("://", 1)[-1].removeprefix("www.").removeprefix("m.").rstrip("/")


def _pages(link: str) -> Iterator[str]:
    """As it is, then with each parameter alone, then with none."""
    yield (page := _page(link))
    path = page.partition("?")[0].rstrip("/")
    try:
        yield from (f"{path}?{name}={value}" for name, value in parse_qsl(urlsplit(f"//{page}").query))
    except ValueError:
        return
    yield path
