"""The goods that a message is about, as opposed to what it says of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from graph.interpret.shopping.tokens import CLASSES, Token
from kb.catalogue.index import Catalogue, Mask
from kb.catalogue.search import Want, meeting, named_by, of_kind
from kb.catalogue.text_index import atoms
from kb.text import has_chinese, normalise

_LONGEST_LIST, _NAMES_READ = 12, 20
_OPENERS = ("seeks", "wants", "has", "sells", "which", "of", "and", "than", "compares", "about")


@dataclass
class Mention:
    # Among the message's tokens.
    span: range
    text: str
    goods: tuple[str, ...]
    # The words before the goods that some of them fit.
    wants: tuple[Want, ...]
    fitting: Mask
    # It is one product's id, code or name, and no description.
    exact: bool = False
    # It is named as goods are, and the catalogue has none.
    lacking: bool = False
    # A word that nothing knows stands before the goods. It may be a brand that the shop lacks.
    foreign: bool = False

    @property
    def count(self) -> int:
        return int(self.fitting.sum())


def mentions_in(tokens: list[Token], catalogue: Catalogue, *, in_thread: bool) -> list[Mention]:
    """The message's subject, and whatever is set beside it by "and" or "than"."""
    found = [_resolved(span, tokens, catalogue) for run in _runs(tokens) for span in _names_in(run, tokens, catalogue)]
    free = [each for each in found if not _is_said_of_another(each, tokens, in_thread)]
    if not (candidates := free or ([] if in_thread else [each for each in found if not each.lacking])):
        return []

    def standing(each: Mention) -> tuple[bool, ...]:
        after_of = each.span.start > 0 and tokens[each.span.start - 1].means("of")
        # 星河12的手机壳 is a case.
        owns = any(other.goods and other.span.start == each.span.stop + 1 for other in candidates)
        exact = each.exact and not (owns and tokens[each.span.stop].means("of"))
        return exact, bool(each.goods) or each.lacking, bool(each.goods) and after_of, not each.lacking

    at = next(at for at, each in enumerate(found) if each is max(candidates, key=standing))
    first = last = at
    while first and _are_listed(found[first - 1], found[first], tokens):
        first -= 1
    while last + 1 < len(found) and _are_listed(found[last], found[last + 1], tokens):
        last += 1
    listed = found[first : last + 1]
    # In 恒温和旅行水壶, both are kettles.
    for each in listed[:-1] if listed[-1].goods else ():
        if not each.goods and (narrower := each.fitting & of_kind(catalogue, listed[-1].goods)).any():
            each.fitting = narrower
    return listed


def term(token: Token, *, strict: bool = False) -> Want:
    word = token.value[1] if token.value else token.text
    return Want(said=token.text, words=tuple(dict.fromkeys((word, *token.synonyms, *token.goods))), strict=strict)


def _names(token: Token) -> bool:
    if token.products or token.goods:
        return True
    if not token.known and len(token.text) == 2 and token.text[-1] in CLASSES:
        return True
    if token.is_code:
        return token.in_name or not token.in_text
    return token.in_name and not (token.cues or token.asks_a_fact or token.adjective or token.quantity or token.value)


def _runs(tokens: list[Token]) -> Iterator[range]:
    start = 0
    while start < len(tokens):
        end, has_code = start, False
        for at in range(start, len(tokens)):
            token, before = tokens[at], tokens[at - 1]
            identifies = bool(token.products) or token.is_code
            joins = _names(token) or not (token.cues or token.ordinal is not None or _is_a_limit(token))
            if not joins or (at > start and (token.clause != before.clause or (identifies and has_code))):
                break
            if not _names(token) and not token.in_name and end > start and not _continues(token, before, at == end):
                break
            if not _names(token) and token.known and not token.in_name and not _continues(token, before, at == end):
                break
            # What follows the goods is said of them, unless it is more of their name.
            ended = end > start and (tokens[end - 1].goods or has_code)
            if ended and not (token.goods or identifies or _continues(token, before, at == end) or _is_latin(token)):
                break
            has_code |= identifies
            if _names(token) or (at > start and _continues(token, before, at == end)):
                end = at + 1
        if end > start:
            yield range(start, end)
        start = max(end, start + 1)


def _names_in(run: range, tokens: list[Token], catalogue: Catalogue) -> list[range]:
    """A run that is no product's name may be several with nothing between, or one beside a bid or a stray word."""

    def named(start: int, stop: int) -> Mask:
        return named_by(catalogue, tuple(atom for each in tokens[start:stop] for atom in each.atoms))

    if not 1 < len(run) <= _LONGEST_LIST or named(run.start, run.stop).any():
        return [run]
    first, last = tokens[run.start], tokens[run.stop - 1]
    if last.quantity and _ends_a_name(tokens[run.stop - 2], named(run.start, run.stop - 1), catalogue):
        return _names_in(run[:-1], tokens, catalogue)
    stray = len(first.text) == 1 and not first.known and named(run.start + 1, run.stop).sum() == 1
    if (stray and not tokens[run.start + 1].goods) or (first.adjective and len(first.text) == 1):
        return _names_in(run[1:], tokens, catalogue)
    pieces: list[range] = []
    products = catalogue.mask()
    while (start := pieces[-1].stop if pieces else run.start) < run.stop:
        stop = next((stop for stop in range(run.stop, start, -1) if named(start, stop).sum() == 1), None)
        # A kind or a quality after a name is said of it.
        if stop is None or (products & named(start, stop)).any() or all(t.in_lexicon for t in tokens[start:stop]):
            return [run]
        pieces.append(range(start, stop))
        products |= named(start, stop)
    return pieces


def _ends_a_name(token: Token, named: Mask, catalogue: Catalogue) -> bool:
    """No number follows it in these products' names, as 14 follows 小米."""
    names = (atoms(normalise(catalogue.products[place].name)) for place in np.flatnonzero(named)[:_NAMES_READ])
    numbered = (a == token.atoms[-1] and b[0].isdigit() for name in names for a, b in pairwise(name))
    return bool(named.any()) and not any(numbered)


def _is_a_limit(token: Token) -> bool:
    return token.quantity is not None and bool(token.quantity.bound)


def _is_latin(token: Token) -> bool:
    return token.in_name and token.text.isascii() and not token.in_lexicon and not token.in_text


def _continues(token: Token, before: Token, named: bool) -> bool:
    """The 14 of 小米14, or the 壳 of 手机壳."""
    if token.quantity:
        return named and not token.quantity.dimension and not token.quantity.bound and not before.is_code
    return token.text in CLASSES and not token.known and (named or (not before.cues and len(before.text) > 1))


def _resolved(span: range, tokens: list[Token], catalogue: Catalogue) -> Mention:
    run = tokens[span.start : span.stop]
    text = "".join(each.text + " " * (not has_chinese(each.text)) for each in run).strip()
    if places := next((each.products for each in run if each.products), ()):
        return Mention(span, text, (), (), catalogue.mask(places), exact=True)
    head = next((each for each in reversed(run) if each.goods), None)
    goods = (head.text, *head.goods) if head else ()
    fitting = of_kind(catalogue, goods) if goods else ~catalogue.mask()
    whole = named_by(catalogue, tuple(atom for each in run for atom in each.atoms))
    coded = any(each.is_code or (each.quantity and not each.quantity.dimension) for each in run)
    if run != [head] and whole.any() and (whole.sum() == 1 or not head or coded):
        wants = tuple(term(each, strict=True) for each in run if each is not head)
        return Mention(span, text, goods, wants, whole, exact=coded or (whole.sum() == 1 and len(text) > 3))
    kept: list[Want] = []
    lacking = not fitting.any()
    for token in (each for each in run if each is not head):
        want = term(token, strict=True)
        met = named_by(catalogue, token.atoms) if token.is_code else meeting(catalogue, want, False)
        if (fitting & met).any() and (token.known or len(token.text) > 1):
            fitting, kept = fitting & met, [*kept, want]
        elif token.is_code or token.quantity or token.text in CLASSES:
            lacking = True
        elif token.known:
            # It is a condition, which the answer will say that nothing meets.
            kept.append(want.model_copy(update={"strict": not token.synonyms}))
    if not head and not kept:
        fitting, lacking = catalogue.mask(), True
    return Mention(
        span,
        text,
        goods,
        tuple(kept),
        fitting,
        coded and not lacking,
        lacking,
        any(_is_a_brand(each, run) for each in run),
    )


def _is_a_brand(token: Token, run: list[Token]) -> bool:
    """A word that nothing knows, right before the goods."""
    return not token.known and len(token.text) > 1 and has_chinese(token.text) and token is not run[-1]


def _is_said_of_another(mention: Mention, tokens: list[Token], in_thread: bool) -> bool:
    """The laptop in "does it fit a laptop", and the steel in "what about steel?"."""
    run, before = tokens[mention.span.start : mention.span.stop], tokens[: mention.span.start]
    if mention.exact and (run[-1].products or run[-1].is_code):
        return False
    if in_thread and not mention.goods and all(each.synonyms or each.in_text or each.in_lexicon for each in run):
        return True
    near = [each for each in before if each.clause == run[0].clause]
    if in_thread and any(each.means("this") for each in near[:-1]) and not near[-1].means("and", "than"):
        return not any(each.means("seeks", "has", "wants") for each in near)
    for token in reversed(near):
        if token.means(*_OPENERS) or token.text == "the":
            return False
        if token.means("can"):
            # An English question opens with its verb.
            return not (token is near[0] and token.text in ("is", "are", "does"))
    return False


def _are_listed(left: Mention, right: Mention, tokens: list[Token]) -> bool:
    between = tokens[left.span.stop : right.span.start]
    if any(each.means("and", "than") for each in between):
        return sum(not each.cues for each in between) <= 1 or (left.exact and right.exact)
    if not between and left.count == right.count == 1:
        return bool((left.fitting != right.fitting).any())
    return (left.exact or left.lacking) and right.exact and not any(each.means("can") for each in between)
