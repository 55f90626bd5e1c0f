"""What a message says about goods: which it means, what it asks of them, and on what conditions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graph.goods import Fact, Shopping
from graph.interpret.shopping.conditions import Remark, RemarkReader
from graph.interpret.shopping.mentions import mentions_in
from graph.interpret.shopping.tokens import tokens_of
from graph.values import Language
from kb.catalogue.index import Catalogue, Mask
from kb.catalogue.search import (
    Ranking,
    Search,
    Want,
    find,
    kind_of,
    meeting,
    named_by,
    of_kind,
)

# No more products than this are answered for one by one, or compared.
MOST_TOLD = 4
# Chinese names of parts end in one of these.
_PARTS = frozenset("子杆轮带链线盖底柄手架垫套芯腿脚背板管绳扣把罩壳胎座圈网篷钉轴叉簧")


@dataclass(frozen=True)
class Shopper:
    """What the reading of a message depends on, besides its words."""

    catalogue: Catalogue
    thread: Shopping
    member: bool
    language: Language
    # The products whose links the message holds.
    linked: tuple[str, ...] = ()


class GoodsQuestion:
    def __init__(self, text: str, shopper: Shopper) -> None:
        """`text` is normalised."""
        self._shopper, self._catalogue, self._thread = shopper, shopper.catalogue, shopper.thread
        self.tokens = tokens_of(text, self._catalogue)
        self._pointed = self._pointed_at() or self._sibling()
        in_thread = bool(self._thread.focus or self._pointed)
        self.mentions = mentions_in(self.tokens, self._catalogue, in_thread=in_thread)
        for token in (each for each in self.tokens if each.means("still")):
            of_a_list = self._thread.search and not (self.mentions or self._pointed or len(self.tokens) > 2)
            token.cues, token.kind = ({"other"}, "") if of_a_list else (set(), "stock")
        for token in (each for each in self.tokens if each.means("arrives")):
            if not (self._scope() & self._catalogue.available).any():
                token.cues, token.kind = set(), "stock"
        taken = {at for each in self.mentions for at in each.span}
        taken |= {at for at, each in enumerate(self.tokens) if each.ordinal is not None}
        reader = RemarkReader(self.tokens, taken, self._catalogue, self._scope(), shopper.language)
        self.remarks = reader.remarks()
        # 保修 is the FAQ's, unless these goods have a heading for it.
        policies = [each for at, each in enumerate(self.tokens) if each.means("policy") and at not in taken]
        self.policies = [each for each in policies if not (each.synonyms or reader.answering(each))]
        if self.unexplained or self.says("how") or not self.says("has", "wants"):
            # They ask how coupons work, and not for one.
            self.policies += [each for each in self.tokens if each.means("coupons")]

    def says(self, *cues: str) -> bool:
        return any(token.means(*cues) for token in self.tokens)

    @property
    def unexplained(self) -> int:
        """About how many characters of it mean nothing here."""
        labels = (each.fact.label for each in self.remarks if each.foreign and each.fact)
        return sum(2 * len(label.split()) if label.isascii() else len(label) for label in labels)

    @property
    def points(self) -> bool:
        """Whether it says which goods it means, if only by "this"."""
        return bool(self.mentions or self._pointed) or self.says("this")

    @property
    def seeks(self) -> bool:
        return self.says("seeks", "which", "top", "other")

    @property
    def named(self) -> tuple[str, ...]:
        few = (self._ids(each.fitting) for each in self.mentions if each.count == 1 and not each.lacking)
        return (*self._pointed, *(product for ids in few for product in ids))

    @property
    def meets_all(self) -> bool:
        """Whether the catalogue has a word or an amount for each of its conditions."""
        return all(want.dimension or meeting(self._catalogue, want, False).any() for want in self._wants)

    @cached_property
    def _facts(self) -> tuple[Fact, ...]:
        """Words that nothing knows are the question only when nothing else is."""
        known = [self._of_its_part(each, each.fact) for each in self.remarks if each.fact and not each.foreign]
        foreign = [each.fact for each in self.remarks if each.fact and each.foreign and len(each.fact.label) > 1]
        return tuple(dict.fromkeys(known or (foreign if self.says("can", "has", "asks") else ())))

    def _of_its_part(self, remark: Remark, fact: Fact) -> Fact:
        """The tent's material is not its poles', nor a stroller's size its wheels'."""
        before = next((each for each in reversed(self.remarks) if each.fact and each.at < remark.at), None)
        part = before.fact.label if before and before.foreign and before.fact else ""
        if not before or len(part) != 2 or part[-1] not in _PARTS or remark.want or remark.ranking:
            return fact
        apart = self.tokens[before.at].clause != self.tokens[remark.at].clause
        if apart or any(each.span.start > before.at for each in self.mentions) or "@" in "".join(fact.headings):
            return fact
        return Fact(label=part + fact.label, words=(part,))

    @property
    def _wants(self) -> tuple[Want, ...]:
        return tuple(each.want for each in self.remarks if each.want)

    @property
    def _ranking(self) -> Ranking | None:
        rankings = [each.ranking for each in self.remarks if each.ranking]
        first = next((each for each in rankings if each.top), next(iter(rankings), None))
        return first.model_copy(update={"top": True}) if first and self.says("which") else first

    @property
    def _count(self) -> int:
        return max((each.count for each in self.remarks), default=0)

    @property
    def _is_a_search(self) -> bool:
        return self.seeks or any(each.restricts for each in self.remarks)

    def _pointed_at(self) -> tuple[str, ...]:
        shown, places = self._thread.shown, [each.ordinal for each in self.tokens if each.ordinal is not None]
        places += [0] * self.says("first") + [0, 1] * self.says("first_two") + [len(shown) - 1] * self.says("last")
        pointed = [shown[place] for place in places if 0 <= place < len(shown)]
        if self.says("these") and not pointed:
            pointed = list(self._thread.focus if len(self._thread.focus) > 1 else self._thread.discussed[-2:])
        return tuple(dict.fromkeys((*self._shopper.linked, *pointed)))

    def _sibling(self) -> tuple[str, ...]:
        """After the 小米14, 15呢 is the 小米15."""
        said = [each for each in self.tokens if not each.cues]
        product = self._catalogue.get(self._thread.focus[0]) if self._thread.focus else None
        if not (product and self.says("again") and len(said) == 1 and said[0].text.isdecimal()):
            return ()
        kin = self._ids(named_by(self._catalogue, said[0].atoms) & of_kind(self._catalogue, kind_of(product)))
        if len(kin) != 1:
            return ()
        said[0].cues = {"filler"}
        return kin

    def _scope(self) -> Mask:
        """The goods whose headings the message's words may mean."""
        scope = self._catalogue.mask_of(self._pointed or (() if self.mentions else self._thread.focus))
        for mention in self.mentions:
            scope |= mention.fitting
        if not self.mentions and self._thread.search and not self._pointed:
            scope[find(self._catalogue, Search(goods=self._thread.search.goods), False).places] = True
        return scope if scope.any() else ~scope

    def _ids(self, mask: Mask) -> tuple[str, ...]:
        return tuple(self._catalogue.products[place].id for place in np.flatnonzero(mask)[: MOST_TOLD + 1])
