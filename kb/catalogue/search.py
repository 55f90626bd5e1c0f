"""What a customer is looking for, as a value, and the products that fit it."""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from kb.catalogue.columns import Amounts
from kb.catalogue.index import Catalogue, Mask, levels_of
from kb.catalogue.product import Product
from kb.catalogue.quantities import PEOPLE
from kb.catalogue.text_index import BREAK, NOWHERE, Places, TextIndex, atoms
from kb.text import normalise

# Stand among headings for a product's own fields.
PRICE, MEMBER_PRICE, STOCK, PROMOTION, LINK = "@price", "@member_price", "@stock", "@promotion", "@link"
# After a model's name, each of these makes another model.
EDITIONS = ("pro", "max", "plus", "ultra", "mini", "lite", "se", "air")
# Before a word, each of these says that the product lacks it.
DENIALS = (
    "不",
    "无",
    "非",
    "免",
    "零",
    "0",
    "不含",
    "不加",
    "不可",
    "不能",
    "不带",
    "不支持",
    "不适合",
    "不建议",
    "no",
    "non",
    "not",
)
_DENIALS = [atoms(denial) for denial in DENIALS]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Want(_Frozen):
    """One condition: an amount within limits, or else any of the words, or a yes under any of the `flags`."""

    # As the customer put it.
    said: str
    words: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    # Where the words or the amount must stand. With none, anywhere.
    headings: tuple[str, ...] = ()
    dimension: str | None = None
    low: float | None = None
    high: float | None = None
    negated: bool = False
    # A product that fails it is never shown. The others only say which fit best.
    strict: bool = False

    @property
    def limits(self) -> tuple[float, float]:
        return -inf if self.low is None else self.low, inf if self.high is None else self.high


class Ranking(_Frozen):
    heading: str
    dimension: str = ""
    descending: bool = False
    # Only the very first is wanted.
    top: bool = False


class Search(_Frozen):
    # The kind of goods: the customer's word, and then others for the same. With none, all.
    goods: tuple[str, ...] = ()
    wants: tuple[Want, ...] = ()
    ranking: Ranking | None = None
    among: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


class Matching(NamedTuple):
    # Best first, and those that the catalogue has in stock before the rest.
    places: Places
    # What no product of the kind is said to have.
    unmet: tuple[Want, ...]


def find(catalogue: Catalogue, search: Search, member: bool) -> Matching:
    fitting = scope_of(catalogue, search) & ~catalogue.mask_of(search.without)
    for want in search.wants:
        fitting &= meeting(catalogue, want, member) if want.strict else True
    scores, unmet = np.zeros(len(catalogue), np.int8), []
    for want in (want for want in search.wants if not want.strict):
        met = meeting(catalogue, want, member) & fitting
        if len(want.words) > 1 and not want.negated and _is_in_kind(catalogue, want, fitting):
            # Every 婴儿推车 is for a baby, so only the customer's own word tells them apart.
            own = meeting(catalogue, want.model_copy(update={"words": want.words[:1]}), member) & fitting
            met = own if (own & catalogue.available).any() else met
        scores += met
        unmet += [] if met.any() else [want]
    places = np.flatnonzero(fitting & (scores == scores.max(initial=0)))
    keys: list[NDArray[np.float64] | Mask] = [~catalogue.available[places]]
    if ranking := search.ranking:
        figures = figures_of(catalogue, ranking, member)[places]
        keys.insert(0, -figures if ranking.descending else figures)
    return Matching(places[np.lexsort(keys)].astype(np.int32), tuple(unmet))


def _is_in_kind(catalogue: Catalogue, want: Want, products: Mask) -> bool:
    filed = catalogue.mask(*(catalogue.in_categories(atoms(word)) for word in want.words))
    return bool(filed[products].all())


def scope_of(catalogue: Catalogue, search: Search) -> Mask:
    scope = of_kind(catalogue, search.goods) if search.goods else np.ones(len(catalogue), bool)
    return scope & catalogue.mask_of(search.among) if search.among else scope


def of_kind(catalogue: Catalogue, words: tuple[str, ...]) -> Mask:
    """A kind ends its category or its name: 手机 is not 手机壳, unless the shop has nothing nearer."""
    phrases = [atoms(normalise(word)) for word in dict.fromkeys(words)]
    found = catalogue.mask(*(catalogue.in_categories((*phrase, BREAK)) for phrase in phrases))
    found |= catalogue.mask(*(catalogue.names.holding((*phrase, BREAK)) for phrase in phrases if len(phrase) > 1))
    if not catalogue.mask(*map(catalogue.in_categories, phrases)).any():
        found |= catalogue.mask(*map(catalogue.names.holding, phrases))
    elif not found.any():
        named, filed = (catalogue.mask(*map(at, phrases)) for at in (catalogue.names.holding, catalogue.in_categories))
        found = named & filed if (named & filed).any() else filed
    return found


def named_by(catalogue: Catalogue, phrase: tuple[str, ...]) -> Mask:
    """The products whose name holds the phrase. K17 is the K17 Pro only where there is no plain one."""
    named = catalogue.mask(catalogue.names.holding(phrase))
    if named.any() and phrase[-1].isascii():
        suffixes = (*EDITIONS, "+", *"sxetcik")
        plain = named & ~catalogue.mask(*(catalogue.names.holding((*phrase, suffix)) for suffix in suffixes))
        return plain if plain.any() else named
    return named


def kind_of(product: Product) -> tuple[str, ...]:
    """Its narrowest category, or else how its name ends."""
    words = [atom for atom in atoms(normalise(product.name)) if atom.isalpha()]
    chinese = "".join(word for word in words if not word.isascii())
    return tuple(levels_of(product.category)[-1:] or ([chinese[-2:]] if chinese else words[-1:]))


def meeting(catalogue: Catalogue, want: Want, member: bool) -> Mask:
    """Call it from one thread, and do not change what it returns."""
    if (mask := catalogue.recent_masks.get((want, member))) is None:
        mask = catalogue.recent_masks[want, member] = _meeting(catalogue, want, member)
    return mask


def _meeting(catalogue: Catalogue, want: Want, member: bool) -> Mask:
    if want.dimension is not None:
        return _within(catalogue, want, member)
    if PROMOTION in want.flags:
        return catalogue.promoted
    columns = catalogue.columns.by_heading
    flags = [columns[heading] for heading in want.flags if heading in columns]
    phrases = [atoms(word) for word in want.words]
    has, lacks = _worded(catalogue, phrases, want.headings)
    lacks |= catalogue.mask(*(column.denied for column in flags))
    has = (has | catalogue.mask(*(column.filled for column in flags))) & ~lacks
    if not want.negated:
        return has
    if want.headings:
        # Another variant may do, which only a look at each can tell.
        has &= ~catalogue.varied
    # Silence is no denial, but a list of materials that leaves one out is.
    named = np.concatenate([NOWHERE, *map(catalogue.columns.values.holding, phrases)])
    listing = [
        each.filled for each in columns.values() if each.heading in want.headings or len(_among(named, each.values))
    ]
    if not listing and any(map(catalogue.names.holds, phrases)):
        # So is a name, where only names say it.
        return ~has
    return lacks | (catalogue.mask(*listing) & ~has)


def figures_of(catalogue: Catalogue, ranking: Ranking, member: bool) -> NDArray[np.float64]:
    """Each product's best amount under the heading. NaN where it has none."""
    if ranking.heading == PRICE:
        return catalogue.prices(member)
    figures = np.full(len(catalogue), np.nan)
    for amounts in _amounts(catalogue, (ranking.heading,) if ranking.heading else (), ranking.dimension):
        best, values = (np.fmax, amounts.high) if ranking.descending else (np.fmin, amounts.low)
        best.at(figures, amounts.places, values)
    return figures


def _within(catalogue: Catalogue, want: Want, member: bool) -> Mask:
    low, high = want.limits
    if PRICE in want.headings:
        prices = catalogue.prices(member)
        # A dearer variant may reach a lower limit that the least price does not.
        within: Mask = (prices <= high) & ((prices >= low) | catalogue.varied)
        return within
    found = []
    for each in _amounts(catalogue, want.headings, want.dimension or ""):
        # "For 3 years and up" suits a child of 5, but "at most 45dB" promises nothing under 40.
        least, most = (each.floor, each.ceiling) if low == high else (each.low, each.high)
        found.append(each.places[(least <= high) & (most >= low)])
    return catalogue.mask(*found)


def _amounts(catalogue: Catalogue, headings: tuple[str, ...], dimension: str) -> list[Amounts]:
    columns = catalogue.columns.by_heading
    tables = [columns[each].amounts for each in headings if each in columns]
    tables += [catalogue.stated] if not headings or dimension == PEOPLE else []
    return [table[dimension] for table in tables if dimension in table]


def _worded(catalogue: Catalogue, phrases: list[tuple[str, ...]], headings: tuple[str, ...]) -> tuple[Mask, Mask]:
    """The products that have any of the phrases, and those that deny one."""
    columns = catalogue.columns
    values, denials = _said(columns.values, phrases)
    if headings:
        ranges = [columns.by_heading[each].values for each in headings if each in columns.by_heading]
        values, denials = (
            np.concatenate([NOWHERE, *(_among(found, each) for each in ranges)]) for found in (values, denials)
        )
    has, lacks = [columns.holders(np.setdiff1d(values, denials))], [columns.holders(denials)]
    for index in () if headings else (catalogue.names, catalogue.descriptions):
        said, denied = _said(index, phrases)
        has, lacks = [*has, said], [*lacks, denied]
    has += [] if headings else map(catalogue.in_categories, phrases)
    return catalogue.mask(*has), catalogue.mask(*lacks)


def _said(index: TextIndex, phrases: list[tuple[str, ...]]) -> tuple[Places, Places]:
    said = {phrase: places for phrase in phrases if len(places := index.holding(phrase))}
    denied = [index.holding((*denial, *phrase)) for phrase in said for denial in _DENIALS]
    denied += [index.holding((*phrase, "free")) for phrase in said]
    return np.concatenate([NOWHERE, *said.values()]), np.concatenate([NOWHERE, *denied])


def _among(numbers: Places, values: range) -> Places:
    return numbers[(numbers >= values.start) & (numbers < values.stop)]
