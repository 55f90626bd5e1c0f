"""From a message and the goods being talked about to a `ProductQuery`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from graph.goods import Fact, ProductQuery, Purpose
from graph.interpret.shopping.conditions import Remark
from graph.interpret.shopping.mentions import Mention
from graph.interpret.shopping.parsed import MOST_TOLD, GoodsQuestion
from graph.selling.facts import passages
from kb.catalogue.search import (
    PRICE,
    STOCK,
    Ranking,
    Search,
    Want,
    figures_of,
    find,
    kind_of,
    meeting,
    named_by,
)

# Of a name in Chinese characters, and in Latin letters.
_LONGEST_GOODS = (5, 24)


class ProductQuestion(GoodsQuestion):
    @cached_property
    def unanswered(self) -> list[Fact]:
        """What is asked that the goods have neither a heading nor a word for."""
        products = list(filter(None, map(self._catalogue.get, self.query.products if self.query else ())))
        facts = self.query.facts if self.query else ()
        return [fact for fact in facts if not (fact.headings or any(passages(each, fact) for each in products))]

    @property
    def finds(self) -> bool:
        """Whether some product meets what it is looking for."""
        if not (search := self.query and self.query.search):
            return False
        found = find(self._catalogue, search, self._shopper.member)
        return len(found.places) > 0 and (len(found.unmet) < len(search.wants) or not search.wants)

    @cached_property
    def query(self) -> ProductQuery | None:
        if lacking := next((each for each in self.mentions if each.lacking or self._is_of_another_brand(each)), None):
            instead = Search(goods=lacking.goods) if lacking.goods and lacking.fitting.any() else None
            return ProductQuery(purpose=Purpose.LACKING, missing=lacking.text, search=instead)
        if self.says("browses") and not self.mentions:
            return ProductQuery(purpose=Purpose.BROWSE)
        if not self.mentions:
            return self._unknown_goods() or self._of_the_thread()
        if len(self.mentions) > 1 or self._pointed or (self.says("this") and self.says("and", "than")):
            return self._of_several()
        mention, focus = self.mentions[0], self._catalogue.mask_of(self._thread.focus)
        described = self.seeks or any(each.restricts and each.at < mention.span.start for each in self.remarks)
        if mention.count == 1 and (mention.exact or not described):
            return self._of_one(self._ids(mention.fitting)[0])
        in_focus = self._ids(mention.fitting & focus)
        if len(in_focus) == 1 and (self.says("this") or not (self._is_a_search or self.says("again", "has", "wants"))):
            return self._of_one(in_focus[0])
        if self._facts and not (self._is_a_search or self._wants) and len(by_name := self._so_named(mention)) == 1:
            return self._of_one(by_name[0])
        return self._of_a_kind(mention)

    def _so_named(self, mention: Mention) -> tuple[str, ...]:
        """书桌 means any desk, but first the one that is called so."""
        phrase = tuple(atom for at in mention.span for atom in self.tokens[at].atoms)
        is_filed = len(self._catalogue.in_categories(phrase)) > 0
        return () if is_filed else self._ids(mention.fitting & named_by(self._catalogue, phrase))

    def _is_of_another_brand(self, mention: Mention) -> bool:
        return mention.foreign and not (mention.wants or self._is_a_search)

    def _unknown_goods(self) -> ProductQuery | None:
        """In 卖不卖X and X有卖吗, X is goods, whatever it is."""
        in_hand = self._thread.focus or self._pointed
        asks = self.says("sells") or (not in_hand and self.says("seeks", "buys") and not self.says("can"))
        if not asks or len(self.remarks) != 1 or not (remark := self.remarks[0]).foreign or not remark.fact:
            return None
        named = remark.fact.label
        return (
            ProductQuery(purpose=Purpose.LACKING, missing=named)
            if 1 < len(named) <= _LONGEST_GOODS[named.isascii()]
            else None
        )

    def _of_several(self) -> ProductQuery | None:
        own = self._thread.focus[:1] if self.says("this") and self.says("and", "than") and not self._pointed else ()
        if self._pointed and not self.says("and", "than"):
            # 第二个水壶 and 这两款水壶 name no more than they point at.
            return self._of_those(self._pointed)
        exact = [self._ids(each.fitting) for each in self.mentions if each.count == 1]
        products = [*own, *self._pointed, *(ids[0] for ids in exact)]
        for mention in (each for each in self.mentions if each.count > 1):
            left = [each for each in self._ids(mention.fitting) if each not in products]
            products += left if len(products) + len(left) <= MOST_TOLD - 1 else left[:1]
        return self._of_those(tuple(dict.fromkeys(products))[:MOST_TOLD])

    def _of_those(self, products: tuple[str, ...]) -> ProductQuery | None:
        if len(products) == 1:
            earlier = [each for each in self._thread.discussed if each != products[0]][-1:]
            if not (earlier and self.says("compares") and not self._ranking):
                return self._of_one(products[0])
            products = (*earlier, *products)
        if haggle := self._haggle(products):
            return haggle
        if not self.mentions and self.says("which") and (self._ranking or self._wants):
            return self._search(Search(among=products, wants=self._wants, ranking=self._ranking), narrows=False)
        chooses = self.says("compares", "which", "than", "seeks") or self._ranking is not None
        if self._facts and not chooses:
            return ProductQuery(purpose=Purpose.TELL, products=products, facts=self._facts, wants=self._wants)
        facts = tuple(each.fact for each in self.remarks if each.fact and not each.foreign)
        search = Search(wants=self._wants, ranking=self._ranking)
        return ProductQuery(purpose=Purpose.COMPARE, products=products, facts=facts, search=search)

    def _of_one(self, product_id: str) -> ProductQuery | None:
        if haggle := self._haggle((product_id,)):
            return haggle
        earlier = [each for each in self._thread.focus if each != product_id][:1]
        if earlier and self.says("compares", "than") and not self.says("has", "seeks", "of"):
            return self._of_those((*earlier, product_id))
        other_facts = any(each.fact and not each.want and not each.ranking for each in self.remarks if not each.foreign)
        grades = any(each.ranking and each.restricts for each in self.remarks)
        # 最高能到多少 asks for this one's limit.
        seeks = self.says("seeks", "which", "other", "has", "of", "wants") or (self.seeks and not self.says("asks"))
        if (self.says("other") and not other_facts) or (grades and seeks):
            product = self._catalogue.get(product_id)
            return self._refined(Search(goods=kind_of(product)), (product_id,)) if product else None
        facts = self._facts or (self._thread.facts if self.says("again") else ())
        if not facts and not self.says("about") and (self._count or self.says("sells", "has")):
            facts = (Fact(label="", headings=(STOCK,)), Fact(label="", headings=(PRICE,)))
        wants = (*self._wants, *(want for each in self.mentions if not each.exact for want in each.wants))
        if len(self.mentions) == 1 and (unmet := [w for w in self.mentions[0].wants if not self._meets(product_id, w)]):
            facts = (*(Fact(label=want.said, words=want.words) for want in unmet), *facts)
        return ProductQuery(purpose=Purpose.TELL, products=(product_id,), facts=facts, wants=wants, count=self._count)

    def _of_a_kind(self, mention: Mention) -> ProductQuery | None:
        few = self._ids(mention.fitting) if mention.count <= MOST_TOLD else ()
        if haggle := self._haggle(few):
            return haggle
        if few and self.says("compares") and not self._is_a_search:
            return self._of_those(few)
        repeats = self.says("again") and not self.remarks
        facts = self._thread.facts if repeats else self._facts
        all_met = all(want.strict for want in mention.wants) and all(
            self._meets(few[0], w) for w in mention.wants if few
        )
        # 茶壶能进洗碗机吗 is a search only if one of them can.
        whether = self.says("can") and self.says("asks") and not (self.seeks or self.says("of"))
        tells = not self._is_a_search or (whether and not any(self._meets(one, w) for one in few for w in self._wants))
        if few and facts and all_met and tells and not self.says("has", "wants"):
            return ProductQuery(purpose=Purpose.TELL, products=few, facts=facts, wants=self._wants)
        search = Search(goods=mention.goods, wants=(*mention.wants, *self._wants), ranking=self._ranking)
        if (earlier := self._thread.search) and repeats:
            search = search.model_copy(
                update={"ranking": earlier.ranking if earlier.ranking and earlier.ranking.top else None}
            )
        in_focus = self._ids(mention.fitting & self._catalogue.mask_of(self._thread.focus))
        if len(in_focus) == 1 and self.says("other", "more", "than") and not self.says("top"):
            return self._refined(search, in_focus)
        return self._search(search, narrows=True)

    def _of_the_thread(self) -> ProductQuery | None:
        thread, focus = self._thread, self._pointed or self._thread.focus
        if haggle := self._haggle(focus):
            return haggle
        if self._pointed:
            return self._of_those(focus)
        if not focus and not thread.search:
            if described := self._described():
                return described
            if self._wants or self._ranking:
                asks = self.seeks or self.says("has", "wants", "sells")
                return self._search(Search(wants=self._wants, ranking=self._ranking), narrows=True) if asks else None
            return ProductQuery(purpose=Purpose.BROWSE) if self.says("seeks") and not self._facts else None
        if len(focus) > 1 and (picked := self._picked_out(focus)):
            return picked
        top = any(each.ranking and each.ranking.top for each in self.remarks)
        if self.says("compares", "which") and len(focus) > 1 and not (top and thread.search):
            return self._of_those(focus)
        if self.says("compares", "which") and not self._ranking and not self._wants and len(thread.discussed) > 1:
            return self._of_those(thread.discussed[-2:])
        if self._refines(focus):
            product = self._catalogue.get(focus[0]) if focus else None
            base = thread.search or Search(goods=kind_of(product) if product else ())
            return self._refined(base, focus)
        if not focus or not (self._facts or self._count or self.says("about", "this", "other")):
            return None
        meant = [each for each in focus if all(self._meets(each, want) for want in self._wants)]
        if len(focus) == 1 or (len(meant) == 1 and self.says("this", "of")):
            return self._of_one((meant or focus)[0])
        return ProductQuery(purpose=Purpose.TELL, products=focus, facts=self._facts, wants=self._wants)

    def _described(self) -> ProductQuery | None:
        """28寸的那个, where only one is."""
        for remark in self.remarks:
            if remark.want and self._is_before_this(remark):
                products = self._ids(meeting(self._catalogue, remark.want, self._shopper.member))
                facts = tuple(each for each in self._facts if each != remark.fact)
                if len(products) == 1:
                    return ProductQuery(purpose=Purpose.TELL, products=products, facts=facts)
        return None

    def _is_before_this(self, remark: Remark) -> bool:
        after = self.tokens[remark.at + 1 : remark.at + 3]
        return len(after) == 2 and after[0].means("of") and after[1].means("this")

    def _picked_out(self, focus: Sequence[str]) -> ProductQuery | None:
        """贵的那个 is one of those in hand."""
        remark = next((each for each in self.remarks if each.ranking), None)
        if not (remark and remark.ranking and self._is_before_this(remark)):
            return None
        places = [self._catalogue.places[each] for each in focus if each in self._catalogue.places]
        figures = figures_of(self._catalogue, remark.ranking, self._shopper.member)[places]
        if not places or np.isnan(figures).any():
            return None
        best = self._catalogue.products[places[figures.argmax() if remark.ranking.descending else figures.argmin()]]
        facts = tuple(each for each in self._facts if each != remark.fact)
        return ProductQuery(purpose=Purpose.TELL, products=(best.id,), facts=facts, wants=self._wants)

    def _refines(self, focus: Sequence[str]) -> bool:
        """Whether it asks for other goods, and not about these."""
        conditions = [each for each in self.remarks if each.restricts]
        if not conditions:
            plain = not any(each.fact and not each.foreign and not each.want for each in self.remarks)
            return plain and (self.says("other", "seeks") or (self.says("which") and bool(self._wants)))
        if self.seeks or any(each.ranking or (each.want and PRICE in each.want.headings) for each in conditions):
            return True
        if self.says("this") or (self.says("can") and self.says("asks") and not self.says("has")):
            return False
        if len(focus) != 1:
            return True
        # 有黑色的吗 and 有M码吗 are about the product in hand, which says so if it has none.
        chooses = all(each.fact and each.fact.choice for each in conditions)
        met = all(self._meets(focus[0], each.want) for each in conditions if each.want)
        return not (met or (chooses and not self._thread.search) or not self.says("of", "wants"))

    def _refined(self, base: Search, seen: Sequence[str]) -> ProductQuery:
        """New conditions replace those on the same thing. "Cheaper" is cheaper than what was just seen."""
        new = [want for want in self._wants if want not in base.wants]
        changed = {heading for want in new for heading in want.headings} | {self._ranking and self._ranking.heading}
        measured = {want.dimension for want in new if want.dimension}
        kept = (want for want in base.wants if changed.isdisjoint(want.headings) and want.dimension not in measured)
        ranking = self._ranking or (base.ranking and base.ranking.model_copy(update={"top": False}))
        without = (*base.without, *seen) if self.says("other") else ()
        search = Search(goods=base.goods, wants=(*kept, *new), ranking=ranking, without=without)
        # 轻一点的，3公斤以下 says how much lighter.
        limited = self._ranking and any(self._ranking.heading in want.headings for want in new)
        if self._ranking and not (self._ranking.top or limited) and (beyond := self._beyond(self._ranking, seen)):
            further = search.model_copy(update={"wants": (*search.wants, beyond), "without": tuple(seen)})
            if len(seen) == 1 or self._has_in_stock(further):
                return self._search(further, narrows=False)
            search = search.model_copy(update={"ranking": self._ranking.model_copy(update={"top": True})})
        return self._search(search, narrows=False)

    def _beyond(self, ranking: Ranking, seen: Sequence[str]) -> Want | None:
        figures = figures_of(self._catalogue, ranking, self._shopper.member)[self._catalogue.mask_of(seen)]
        if not len(figures := figures[~np.isnan(figures)]):
            return None
        limit = {"low": figures.max() + 1e-4} if ranking.descending else {"high": figures.min() - 1e-4}
        headings = (ranking.heading,) if ranking.heading else ()
        return Want(said="", headings=headings, dimension=ranking.dimension, strict=True, **limit)

    def _search(self, search: Search, *, narrows: bool) -> ProductQuery:
        facts = tuple(each.fact for each in self.remarks if each.fact and _only_asks(each))
        rough = [each.text for each in self.tokens if each.quantity and each.quantity.bound == "about"]
        if rough and not self._has_in_stock(search):
            # With nothing near their budget, less will do.
            wants = (
                want.model_copy(update={"low": None}) if want.said in rough and PRICE in want.headings else want
                for want in search.wants
            )
            search = search.model_copy(update={"wants": tuple(wants)})
        return ProductQuery(purpose=Purpose.RECOMMEND, search=search, facts=facts, narrows=narrows, count=self._count)

    def _haggle(self, products: Sequence[str]) -> ProductQuery | None:
        if self.says("bulk"):
            return ProductQuery(purpose=Purpose.BULK, products=tuple(products), count=self._count)
        ranking, looks_further = self._ranking, self.seeks or self.says("has", "of", "than", "compares")
        cheaper = any(each.restricts and each.ranking == Ranking(heading=PRICE) for each in self.remarks)
        bids = any(t.quantity and not t.quantity.bound for t in self.tokens) and not self.says("wants", "is", "again")
        bids = bids and len(self.tokens) > 1 and any(PRICE in want.headings for want in self._wants)
        hints = len(products) == 1 and not looks_further and ((cheaper and ranking is not None) or bids)
        if self.says("bargains") or hints or (products and self.says("coupons")):
            return ProductQuery(purpose=Purpose.BARGAIN, products=tuple(products), count=self._count)
        return None

    def _has_in_stock(self, search: Search) -> bool:
        return bool(self._catalogue.available[find(self._catalogue, search, self._shopper.member).places].any())

    def _meets(self, product_id: str, want: Want) -> bool:
        return bool(
            (meeting(self._catalogue, want, self._shopper.member) & self._catalogue.mask_of([product_id])).any()
        )


def _only_asks(remark: Remark) -> bool:
    return not (remark.want or remark.ranking or remark.foreign)
