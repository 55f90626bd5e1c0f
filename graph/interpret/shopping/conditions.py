"""What a message says of goods. The same words are a question about one product, and a condition in a search."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isfinite

from graph.goods import Fact
from graph.interpret.shopping.headings import headings_of
from graph.interpret.shopping.mentions import term
from graph.interpret.shopping.tokens import Token
from graph.lang.lexicon import lexicon
from graph.values import Language
from kb.catalogue.index import Catalogue, Mask
from kb.catalogue.quantities import DATA, MASS, MONEY, PEOPLE, Quantity, in_unit, quantities
from kb.catalogue.search import PRICE, PROMOTION, Ranking, Want, meeting
from kb.text import normalise

# What an adjective is about when it stands alone.
_BY_ITSELF = {"大": "bigness", "小": "bigness", "长": "length", "短": "length", "高": "height", "低": "height"}
_BY_ITSELF |= {"久": "runtime", "强": "power", "快": "speed", "big": "bigness", "lar": "bigness", "sma": "bigness"}
_BY_ITSELF |= {"lon": "length", "sho": "length", "fas": "speed"}
_PIECES = frozenset([*"个件台套只双条箱份把本瓶盒包袋支张罐副辆顶根桶", "pcs", "piece", "unit"])
# 三个月 alone is an age, and no shelf life.
_ONLY_BY_NAME = ("shelf_life", "warranty", "dispatch")
_SIZES = ("码", "号")
_SMALLEST_BUDGET, _ROUND = 10, 50
# In 我175, a number below this is a height.
_ONESELF, _TALLEST = ("我", "本人"), 220
_NOTHING = Token("", ())


@dataclass(frozen=True)
class Remark:
    fact: Fact | None = None
    want: Want | None = None
    ranking: Ranking | None = None
    # It is put as a condition: 能预约的, and not 能预约吗.
    restricts: bool = False
    # How many they would buy.
    count: int = 0
    # Neither the catalogue nor the lexicon knows the words.
    foreign: bool = False
    # Among the message's tokens.
    at: int = 0


class RemarkReader:
    def __init__(self, tokens: list[Token], taken: set[int], catalogue: Catalogue, scope: Mask, language: Language):
        self._tokens, self._subject, self._taken = tokens, frozenset(taken), set(taken)
        self._catalogue, self._headings, self._scope, self._language = (
            catalogue,
            headings_of(catalogue),
            scope,
            language,
        )

    def remarks(self) -> list[Remark]:
        """An amount or an adjective takes the heading beside it, so they go first."""
        found: list[Remark] = []
        for read in (self._amount, self._adjective, self._heading, self._words):
            for at, token in enumerate(self._tokens):
                if at not in self._taken and (remark := read(at, token)):
                    self._taken.add(at)
                    found.append(replace(remark, at=at))
        return sorted(found, key=lambda each: each.at)

    def answering(self, token: Token) -> tuple[str, ...]:
        own = self._headings.filled(token.headings, self._scope)
        of_kind = self._headings.answering(token.kind, self._scope) if token.kind else ()
        exact = tuple(heading for heading in own if heading.casefold() == token.text)
        return of_kind if of_kind[:1] and of_kind[0].startswith("@") and not exact else own or of_kind

    def _amount(self, at: int, token: Token) -> Remark | None:
        if not (amount := token.quantity) or token.cues or (token.synonyms and token.text.isascii()):
            return None
        beside = next((each for each in self._around(at) if self._measures(self._tokens[each], amount)), None)
        headings = () if beside is None else self.answering(self._tokens[beside])
        self._taken |= set() if beside is None else {beside}
        if not (headings or amount.dimension) and self._near(at, -1).text in _ONESELF and amount.high < _TALLEST:
            headings = self._headings.answering("stature", self._scope)
        dimension, sizes = amount.dimension, self._headings.answering("size", self._scope)
        if dimension in _SIZES or (not dimension and not headings and self._is_met(token, amount, sizes, "")):
            headings = sizes
            dimension = (self._headings.dimension_of(sizes[0], self._scope) if sizes else None) or ""
            return Remark(self._fact("size", headings), _within(token, amount, headings, dimension), restricts=True)
        if dimension == MONEY or PRICE in headings or not (dimension or headings):
            return self._budget(at, token, amount)
        if dimension == MASS and amount.size == 1 and any(self._headings.measuring(DATA, self._scope)):
            dimension = DATA if amount.low.is_integer() and int(amount.low).bit_count() <= 2 else MASS
        if dimension == MASS and not amount.bound and beside is None and (loads := self._bearing(token, amount)):
            self._take_whom(at)
            want = _within(token, amount._replace(bound="at_least"), loads, MASS)
            return Remark(self._fact("load", loads), want, restricts=True)
        if amount.high < 0 and not amount.bound:
            # Goods for fifteen below will do at ten below.
            amount = amount._replace(bound="at_most")
        if headings and not dimension:
            dimension = self._headings.dimension_of(headings[0], self._scope) or ""
            amount = self._as_in_the_sheet(amount, headings[0], dimension)
        measuring = tuple(self._headings.measuring(dimension, self._scope))
        unasked = tuple(each for each in measuring if self._headings.kind_of.get(each) not in _ONLY_BY_NAME)
        headings = tuple(each for each in headings if each in measuring or not dimension) or unasked
        if dimension in _PIECES and not self._is_met(token, amount, headings, dimension):
            return Remark(count=int(amount.low))
        of_whom = any(self._headings.kind_of.get(each) in ("age", "stature") for each in headings)
        if (
            beside is not None
            and not (amount.bound or of_whom)
            and not self._is_met(token, amount, headings, dimension)
        ):
            # 续航10小时 is met by 12.
            amount = amount._replace(bound="at_least")
        want = _within(token, amount, headings, dimension)
        if of_whom:
            self._take_whom(at)
        if dimension == PEOPLE or not headings:
            # Whom goods suit is seldom a column, and a sheet that is silent on it rules nothing out.
            suits = dimension in (PEOPLE, "time", "area") and not (headings and self._met(want))
            want = want.model_copy(update={"strict": not suits})
        measured = (kind for kind in lexicon().kinds.values() if kind.measure == dimension)
        label = next((kind.labels[self._language] for kind in measured), token.text)
        return Remark(Fact(label=label, headings=headings, measure=dimension), want, restricts=True)

    def _as_in_the_sheet(self, bare: Quantity, heading: str, dimension: str) -> Quantity:
        """The 45 of 容量45以上 is in the unit that these goods' cells are in."""
        places = self._catalogue.columns.by_heading[heading].filled
        cells = (
            cell for at in places[self._scope[places]][:3] for cell in self._catalogue.products[at].facts()[heading]
        )
        written = (each for cell in cells for each in quantities(normalise(cell), normalise(heading)))
        return in_unit(bare, dimension, next((each.size for each in written if each.dimension == dimension), 1))

    def _bearing(self, token: Token, amount: Quantity) -> tuple[str, ...]:
        """More than any of the goods weighs is what they must bear."""
        weights = self._headings.answering("weight", self._scope)
        as_heavy = weights and self._met(_within(token, amount._replace(bound="at_least"), weights, MASS))
        loads = () if as_heavy else self._headings.answering("load", self._scope)
        return tuple(each for each in loads if self._headings.dimension_of(each, self._scope) == MASS)

    def _take_whom(self, at: int) -> None:
        """In 两岁宝宝 the age says it all."""
        self._taken |= {each for each in self._around(at) if {"baby", "child"} & set(self._tokens[each].synonyms)}

    def _budget(self, at: int, token: Token, amount: Quantity) -> Remark | None:
        if amount.high < _SMALLEST_BUDGET and not (amount.dimension or amount.bound):
            return Remark(count=int(amount.low))
        quoted = amount.low % _ROUND and (self._catalogue.prices(False)[self._scope] == amount.low).any()
        if not amount.bound and amount.low == amount.high and not quoted:
            # Whoever names a price that nothing has, has that much to spend.
            amount = amount._replace(bound="at_most")
        return Remark(self._fact("price", (PRICE,)), _within(token, amount, (PRICE,), MONEY), restricts=True)

    def _adjective(self, at: int, token: Token) -> Remark | None:
        if not (adjective := token.adjective):
            return None
        before, after = self._near(at, -1), self._near(at, 1)
        # In 差别大吗 it is the difference that is big.
        of_the_difference = before.means("compares") and not adjective.kind and after.means("asks")
        if (token.text == "多" and after.adjective) or of_the_difference:
            return Remark()
        beside = None if adjective.kind else next((each for each in self._around(at) if self._is_heading(each)), None)
        kind = adjective.kind or (self._tokens[beside].kind if beside is not None else _BY_ITSELF.get(token.text[:3]))
        if beside is not None:
            self._taken.add(beside)
            headings = self.answering(self._tokens[beside])
        elif kind:
            headings = self._headings.answering(kind, self._scope)
        else:
            return Remark()
        label = "" if beside is None else self._tokens[beside].text
        fact = self._fact(kind or "", headings, label, () if beside is not None else token.synonyms)
        twice = after.text in ("不", "没") or before.text in ("多", "how") or self._near(at, -2).text == token.text
        if twice or (before.text == "不" and after.means("asks")):
            return Remark(fact)
        leading = (before, self._near(at, -2)) if before.means("more", "too", "filler") else (before,)
        reverse = any(each.means("not", "too") or each.text == "不" for each in leading)
        top = (
            adjective.degree == "top" or before.means("top") or (before.asks_a_fact and self._near(at, -2).means("top"))
        )
        graded = top or reverse or bool(adjective.degree) or before.means("more", "compares")
        graded = graded or token.means("more") or after.means("more")
        restricts = graded or self._is_attributive(max(at, beside or 0))
        descending = adjective.descending != reverse
        if ranking := self._ranking(headings, kind or "", descending, top):
            named = Want(said=fact.label, words=fact.words) if not (ranking.heading or fact.measure) else None
            return Remark(fact, named, ranking, restricts=restricts)
        words = [word for word, each in lexicon().adjectives.items() if each.kind and each[:2] == (kind, descending)]
        said = label + token.text if beside is not None and beside < at else token.text + label
        words += () if reverse else token.synonyms
        words = words if adjective.kind else [said, token.text + label, label + token.text] * bool(label) or [label]
        want = Want(said=before.text * reverse + said, words=tuple(dict.fromkeys(filter(None, words))))
        return Remark(fact, want, restricts=restricts)

    def _ranking(self, headings: tuple[str, ...], kind: str, descending: bool, top: bool) -> Ranking | None:
        if PRICE in headings:
            return Ranking(heading=PRICE, descending=descending, top=top)
        for heading in (each for each in headings if not each.startswith("@")):
            if (dimension := self._headings.dimension_of(heading, self._scope)) is not None:
                return Ranking(heading=heading, dimension=dimension, descending=descending, top=top)
        measure = (lexicon().kinds[kind].measure or lexicon().kinds[kind].ranked_by) if kind else ""
        if (stated := self._catalogue.stated.get(measure)) and self._scope[stated.places].any():
            return Ranking(heading="", dimension=measure, descending=descending, top=top)
        return None

    def _heading(self, at: int, token: Token) -> Remark | None:
        if not token.asks_a_fact:
            return None
        headings, before = self.answering(token), self._near(at, -1)
        if not headings and (not token.kind or token.means("policy")):
            return None
        words = tuple(dict.fromkeys((token.text, *token.synonyms)))
        own = lexicon().kinds[token.kind] if token.kind else None
        fact = self._fact(token.kind, headings, token.text if not own or token.text in own.headings else "", words)
        if (
            before.means("asks", "other", "how")
            or before.kind == "bigness"
            or (own and own.own_field not in ("", PROMOTION))
        ):
            return Remark(fact)
        negated, columns = self._is_denied(at), self._catalogue.columns.by_heading
        is_flag = any(columns[heading].is_flag for heading in headings if heading in columns)
        restricts = negated or self._is_attributive(at) or before.text == "with"
        if not (is_flag or restricts or before.means("can", "has", "which", "wants")) or self._is_question(token):
            return Remark(fact)
        # A heading that only stands in for the one asked about says nothing by being filled.
        flags = tuple(each for each in headings if not own or self._headings.kind_of.get(each, own.name) == own.name)
        want = Want(said=before.text * negated + token.text, words=words, flags=flags, negated=negated, strict=True)
        return Remark(fact, want, restricts=restricts)

    def _words(self, at: int, token: Token) -> Remark | None:
        if token.cues and not (token.synonyms or token.value):
            return None
        negated, want = self._is_denied(at), term(token)
        if not token.known:
            end = at + 1
            while (after := self._near(end - 1, 1)) is not _NOTHING and not after.known and end not in self._taken:
                end += 1
            self._taken.update(range(at, end))
            words = [each.text for each in self._tokens[at:end]]
            said = (" " if token.text.isascii() else "").join(words)
            fact, governed = Fact(label=said, words=(said,)), self._near(at, -1).means("can", "has")
            if (
                len(said) == 1
                and self._near(at, -1).means("asks")
                and (named := self._headings.ending(said, self._scope))
            ):
                return Remark(fact.but(headings=named))
            if governed and len(said) == 1 and self._met(verb := Want(said=said, words=(said,))):
                return Remark(fact, verb, restricts=True)
            wanted = len(said) > 1 and (governed or token.is_code) and self._is_attributive(end - 1)
            return Remark(fact, Want(said=said, words=(said,), strict=True) if wanted else None, foreign=True)
        kind = token.value[0] if token.value else ""
        headings = self._headings.answering(kind, self._scope) if kind else ()
        is_choice = bool(kind) and lexicon().kinds[kind].choice
        if is_choice and self._near(at, 1).kind == kind:
            self._taken.add(at + 1)
        in_values = self._met(want.model_copy(update={"headings": tuple(self._catalogue.columns.by_heading)}))
        strict = negated or is_choice or kind == "material" or (in_values and not token.synonyms)
        headed = [heading for word in want.words for heading in self._headings.named.get(word, ())]
        flags = self._headings.filled(
            (each for each in headed if self._catalogue.columns.by_heading[each].is_flag), self._scope
        )
        changes = {
            "headings": headings * is_choice,
            "flags": flags,
            "negated": negated,
            "strict": strict or bool(flags),
        }
        want = want.model_copy(update=changes | {"said": self._near(at, -1).text * negated + token.text})
        fact = self._fact(kind, headings or flags, "" if headings else token.text, want.words)
        useful = token.synonyms or token.value or token.goods or strict or self._met(want)
        return Remark(fact, want if useful else None, restricts=bool(useful), foreign=not useful)

    def _fact(self, kind: str, headings: tuple[str, ...], label: str = "", words: tuple[str, ...] = ()) -> Fact:
        if not kind:
            return Fact(label=label, headings=headings, words=words or (label,))
        row = lexicon().kinds[kind]
        words = () if headings and row.own_field else (*words, *(each for each in row.headings if len(each) > 1))
        label = label or row.labels[self._language]
        return Fact(label=label, headings=headings, words=words, measure=row.measure, choice=row.choice)

    def _near(self, at: int, step: int) -> Token:
        there = at + step
        inside = 0 <= there < len(self._tokens) and self._tokens[there].clause == self._tokens[at].clause
        return self._tokens[there] if inside else _NOTHING

    def _around(self, at: int) -> Iterator[int]:
        """The nearest word on either side that is more than grammar."""
        for step in (-1, 1):
            there = at + step
            skipped = ("top", "more", "too", "filler", "not", "can", "wants", "has", "compares", "which")
            while self._near(there - step, step).means(*skipped) and not self._tokens[there].asks_a_fact:
                there += step
            if self._near(there - step, step) is not _NOTHING and there not in self._taken:
                yield there

    def _is_heading(self, at: int) -> bool:
        return self._tokens[at].asks_a_fact and not self._tokens[at].adjective

    def _measures(self, token: Token, amount: Quantity) -> bool:
        headings = self.answering(token) if token.asks_a_fact else ()
        if PRICE in headings:
            return amount.dimension in ("", MONEY) and not self._is_question(token)
        columns = self._catalogue.columns.by_heading
        found = [columns[each].amounts for each in headings if each in columns]
        return any(amount.dimension in each if amount.dimension else each for each in found)

    def _is_question(self, token: Token) -> bool:
        return any(mark in token.text for mark in ("多", "几", "什么", "啥", "哪", "怎么", "how"))

    def _is_attributive(self, at: int) -> bool:
        after = self._near(at, 1)
        return after.means("of") or after.text == "one" or (at + 1 in self._subject and after is not _NOTHING)

    def _is_denied(self, at: int) -> bool:
        before = self._near(at, -1)
        refused = before.means("not") or (before.text == "不" and self._near(at, -2).text != self._tokens[at].text[:1])
        return (refused and self._near(at, 1).text != "吗") or self._near(at, 1).means("dislikes")

    def _met(self, want: Want) -> bool:
        return bool((meeting(self._catalogue, want, False) & self._scope).any())

    def _is_met(self, token: Token, amount: Quantity, headings: tuple[str, ...], dimension: str) -> bool:
        exact = not amount.bound and bool(headings or dimension)
        return exact and self._met(_within(token, amount, headings, dimension))


def _within(token: Token, amount: Quantity, headings: tuple[str, ...], dimension: str) -> Want:
    low, high = (end if isfinite(end) else None for end in amount.limits)
    return Want(said=token.text, headings=headings, dimension=dimension, low=low, high=high, strict=True)
