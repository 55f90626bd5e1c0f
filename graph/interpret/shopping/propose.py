"""The message may be about the catalogue's goods. Their own order, a fault and the shop's policies go elsewhere."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from graph.dialogue import commands as c
from graph.dialogue.view import View
from graph.engine.ports import Comprehension
from graph.goods import ProductQuery, Purpose, Shopping
from graph.interpret.courtesy import core_of
from graph.interpret.local.evidence import Hypothesis, Weight, maybe
from graph.interpret.message import ParsedMessage, read_message
from graph.interpret.shopping.parsed import Shopper
from graph.interpret.shopping.question import ProductQuestion
from graph.reading import EntityKind, Intent, Mode
from graph.selling.cards import is_member
from kb.catalogue.index import Catalogue
from kb.catalogue.quantities import quantities
from kb.match import Decision
from kb.text import normalise

# A longer message is a letter, which the rules here would misread.
_LONGEST = 200
_LINK = re.compile(r"(?:https?://|www\.)[!-~]+(?<![.,;!?)])")
_CLAUSE = re.compile(r"[^，,。？?！!；;]+")
_PAGE_FIELDS = ("product_id", "productId", "product", "sku", "url")
_MOST_LINKS = 4
# So many characters that mean nothing here leave a question plain all the same.
_SLACK = 2
# The library's topics that a catalogue may answer, and none.
_ABOUT_GOODS = frozenset(
    {
        *("in_stock", "restock", "quality", "material", "size_advice", "dimensions", "colours_styles", "shelf_life"),
        *("production_date", "taste", "ingredients", "suitable_for", "weight_quantity", "origin", "recommendation"),
        *("product_comparison", "whats_included", "price_enquiry", "promotions", "free_gifts", None),
    }
)
_OVER_A_PHRASING = Weight.FAQ_PHRASING + 0.01
_PLAIN = Weight.FAQ_PHRASING - 0.01
_POSSIBLE = Weight.QUESTION + 0.01


class GoodsReading(NamedTuple):
    """What a message may mean, if it is about goods."""

    hypotheses: tuple[Hypothesis, ...] = ()
    named: tuple[str, ...] = ()

    @property
    def is_plain(self) -> bool:
        return any(each.weight > Weight.CLEAR for each in self.hypotheses)

    def stands_alone(self, message: ParsedMessage) -> bool:
        """Goods spoken of earlier add nothing to a plain question, nor to an answerable one that names its own."""
        names_its_own = bool(self.named) and message.answerable and not message.reading.follow_up
        return names_its_own or self.is_plain

    def among(self, ranked: list[Hypothesis]) -> list[Hypothesis]:
        if self.named:
            ranked = [
                each._replace(commands=tuple(_naming(self.named, one) for one in each.commands)) for each in ranked
            ]
        return sorted([*ranked, *self.hypotheses], key=lambda each: -each.weight) if self.hypotheses else ranked


_NOT_ABOUT_GOODS = GoodsReading()


async def read_with_goods(
    typed: str, has_attachment: bool, view: View, comprehension: Comprehension
) -> tuple[ParsedMessage, GoodsReading]:
    """A message whose every word the catalogue explains is not embedded, which would cost more than all the rest."""
    read = partial(read_message, typed, has_attachment, comprehension, at_question=view.question is not None)
    if not view.catalogue or len(core_of(typed).text) > _LONGEST:
        return await read(), _NOT_ABOUT_GOODS
    message = await read(skim=True)
    shopper = _shopper(typed, message, view)
    if message.only_courtesy and not shopper.linked:
        return await read(), _NOT_ABOUT_GOODS
    question = ProductQuestion(_LINK.sub(" ", "" if message.only_courtesy else message.normalised), shopper)

    def weighed(message: ParsedMessage) -> tuple[ParsedMessage, GoodsReading]:
        if message.for_a_person:
            return message, _NOT_ABOUT_GOODS
        return message, GoodsReading(tuple(_propose(question, message, view, shopper)), question.named)

    # A fault or a danger may be told in a description's words, and is found by its meaning.
    is_calm = not message.troubled and message.reading.intent == Intent.CONSULT and not message.reading.fault
    if is_calm and not question.unexplained and not question.policies and (skimmed := weighed(message))[1].is_plain:
        return skimmed
    return weighed(await read())


def from_the_model(name: str, rewritten: str, bulk: bool, message: ParsedMessage, view: View) -> c.Command:
    """The model only rewords. What its words ask of the catalogue is read here. Raises `ValueError`."""
    shopper = _shopper(message.text, message, view)
    own = ProductQuestion(message.normalised[:_LONGEST], shopper)
    if name == "bargain":
        purpose = Purpose.BULK if bulk else Purpose.BARGAIN
        return _command(ProductQuery(purpose=purpose, products=own.named or shopper.thread.focus), message, shopper)
    written = normalise(" ".join((message.text, *(each.text for each in view.history))))
    theirs = ProductQuestion(normalise(rewritten[:_LONGEST]), shopper)
    # A budget or a quantity of the model's own is not the customer's.
    amounts = {each[1:3] for each in quantities(written)}
    faithful = all(each.quantity[1:3] in amounts for each in theirs.tokens if each.quantity)
    if (query := (theirs.query if faithful else None) or own.query) is None:
        raise ValueError(f"{name}: it names no goods")
    return _command(query, message, shopper)


def _shopper(typed: str, message: ParsedMessage, view: View) -> Shopper:
    catalogue = view.catalogue
    assert catalogue
    linked = (catalogue.at(link) for link in _LINK.findall(typed)[:_MOST_LINKS])
    language = (None if message.reading.bare else message.reading.language) or view.context().language
    products = tuple(product.id for product in linked if product)
    return Shopper(catalogue, _thread(view, catalogue), is_member(view.customer.tier), language, products)


def _naming(products: tuple[str, ...], command: c.Command) -> c.Command:
    return command.but(products=products) if isinstance(command, c.AskKnowledge) else command


def _command(query: ProductQuery, message: ParsedMessage, shopper: Shopper) -> c.AskProducts | c.Bargain:
    kind = c.Bargain if query.purpose in (Purpose.BARGAIN, Purpose.BULK) else c.AskProducts
    return kind(query=query, question=message.text, page=shopper.thread.page, subjects=message.match.subjects)


def _propose(question: ProductQuestion, message: ParsedMessage, view: View, shopper: Shopper) -> Iterator[Hypothesis]:
    if _is_after_a_sale(question, message) or _is_a_claim(question, message):
        return
    if question.policies:
        yield from _beside_a_policy(message, view, shopper)
    elif (query := question.query) and (weight := _weight(query, question, message, view)):
        yield maybe(weight, "about goods", _command(query, message, shopper))


def _thread(view: View, catalogue: Catalogue) -> Shopping:
    """The product on their page is in hand, until they speak of another."""
    thread, customer = view.dialogue.shopping, view.customer
    hints = (customer.context_product, *(customer.fields.get(name) for name in _PAGE_FIELDS))
    page = next(filter(None, (catalogue.at(hint) for hint in hints if hint)), None)
    if page and (page.id != thread.page or not (thread.focus or thread.search)):
        thread = thread.but(page=page.id, focus=(page.id,), search=None)
    # An import may have taken a product away.
    return thread.but(focus=tuple(each for each in thread.focus if catalogue.get(each)))


def _is_after_a_sale(question: ProductQuestion, message: ParsedMessage) -> bool:
    reading = message.reading
    if question.says("owns") or reading.values(EntityKind.TRACKING) or (message.orders and not question.named):
        return True
    troubled = reading.fault or (reading.sure and reading.intent in (Intent.COMPLAINT, Intent.ACCOUNT))
    asks_for_it = message.wants is not None or (reading.sure and reading.mode is Mode.DO and not question.mentions)
    # The classifier knows no catalogue, and takes some questions about goods for faults.
    shops = question.says("seeks", "bargains", "bulk") or (
        question.named and question.says("can") and question.says("asks") and not asks_for_it
    )
    return (troubled or asks_for_it) and question.unexplained > 0 and not shops


def _is_a_claim(question: ProductQuestion, message: ParsedMessage) -> bool:
    """Each word of "it's cheaper now, can I have the difference" could be a shopper's, but the whole is not."""
    reading = message.reading
    if not reading.sure or reading.intent not in (Intent.REFUND, Intent.LOGISTICS):
        return False
    if question.says("seeks", "which", "bargains", "bulk", "these") or len(question.named) > 1:
        return False
    return question.says("fell") or (message.answerable and not question.points and not question.says("has"))


def _weight(query: ProductQuery, question: ProductQuestion, message: ParsedMessage, view: View) -> float | None:
    """The less surely the message names goods, the more of it must make sense as a question about them."""
    asks = question.seeks or question.says("has", "sells", "compares", "about", "browses", "bargains", "bulk")
    asks = asks or any(each.fact and not each.want and not each.foreign for each in question.remarks)
    busy = bool(view.in_hand or view.question or view.dialogue.subject.fault)
    # While a request or a fault is in hand, goods and colours are its details.
    if (busy or view.dialogue.looked_up) and not (asks and (question.mentions or not busy)):
        return None
    if query.purpose is Purpose.LACKING:
        return _weight_of_a_lack(question, message)
    if query.purpose in (Purpose.BULK, Purpose.BARGAIN):
        return _weight_of_a_bargain(query, question, message)
    answerable, sure = _is_answerable(query, question), message.match.decision is Decision.ANSWER
    if question.says("how") and not (answerable and asks and not question.unexplained):
        return None
    if sure and (not answerable or (_faq_names_the_goods(message) and not _is_of_the_moment(query))):
        return None
    if question.named or any(each.goods or each.exact for each in question.mentions):
        return _weight_with_goods(question, message, asks, answerable)
    if message.troubled and question.unexplained:
        return None
    if query.products or view.dialogue.shopping.discussed or question.mentions:
        return _weight_in_the_thread(query, question, message, asks, answerable)
    if query.purpose is Purpose.BROWSE:
        return None if sure or question.unexplained else _PLAIN
    # With no goods named, only a wish for something that the catalogue has makes it a search.
    wishes = (
        question.seeks
        or question.says("buys")
        or (
            question.says("has", "wants")
            and (question.says("of", "can") or not question.unexplained or _is_unplaced(message))
        )
    )
    if sure or not wishes or not question.finds or question.unexplained > _SLACK:
        return None
    return _POSSIBLE if question.unexplained else _PLAIN


def _weight_with_goods(question: ProductQuestion, message: ParsedMessage, asks: bool, answerable: bool) -> float | None:
    match, remarks = message.match, [each for each in question.remarks if not each.foreign]
    if match.exact:
        return None
    if not (asks or remarks or question.says("wants", "again", "this") or question.named):
        # Goods alone may lead up to a fault, where the FAQ knows them.
        return None if match.subjects or question.unexplained else _PLAIN
    if not (asks or remarks or question.named) and question.unexplained and not question.says("buys"):
        return None
    if answerable and question.unexplained <= _SLACK:
        return _PLAIN
    if answerable and (question.named or question.seeks or question.says("buys")):
        # Enough against the FAQ, but a language model may make more of the rest.
        return Weight.CLEAR
    if message.troubled and not question.says("can"):
        return None
    if not question.unexplained:
        return _PLAIN
    # The FAQ's guesses come as choices under "the catalogue does not say".
    whether = bool(question.named) and question.says("can", "has")
    return _POSSIBLE if answerable or whether or _is_unplaced(message) else None


def _weight_in_the_thread(
    query: ProductQuery, question: ProductQuestion, message: ParsedMessage, asks: bool, answerable: bool
) -> float | None:
    reading, remarks = message.reading, [each for each in question.remarks if not each.foreign]
    if (
        not (asks or remarks or question.mentions)
        and not question.says("can")
        and (reading.act or not question.says("this"))
    ):
        return None
    if query.purpose is Purpose.RECOMMEND and not (asks or question.says("of", "again") or question.meets_all):
        return None
    strays = query.purpose is Purpose.TELL and answerable and question.unanswered
    if not question.unexplained and not strays and (answerable or reading.question or question.says("asks", "again")):
        # 多少钱 is the FAQ's, unless a product is in hand.
        return _OVER_A_PHRASING if answerable else None if message.match.exact or reading.act else _PLAIN
    if message.match.exact or reading.act or reading.request or message.match.topic not in _ABOUT_GOODS:
        return None
    if answerable and remarks and question.unexplained <= _SLACK and (question.points or _is_unplaced(message)):
        return _POSSIBLE
    whether = question.says("can", "has") and question.says("asks") and bool(query.facts)
    return (
        _POSSIBLE
        if whether and message.match.decision is Decision.NONE and question.unexplained <= 3 * _SLACK
        else None
    )


def _weight_of_a_lack(question: ProductQuestion, message: ParsedMessage) -> float | None:
    match = message.match
    if (
        match.decision is Decision.ANSWER
        or match.subjects
        or question.says("how")
        or (message.troubled and question.unexplained)
    ):
        return None
    if not question.mentions:
        return _PLAIN if question.says("sells") else _POSSIBLE if _is_unplaced(message) else None
    priced = any(each.fact and each.fact.headings and not each.want for each in question.remarks)
    shopping = priced or question.says("has", "sells", "buys", "seeks", "compares")
    shopping = shopping or (question.says("again", "wants") and not question.remarks)
    return _PLAIN if shopping and question.unexplained <= _SLACK * question.says("buys", "seeks", "sells") else None


def _weight_of_a_bargain(query: ProductQuery, question: ProductQuestion, message: ParsedMessage) -> float | None:
    sure, said = message.match.decision is Decision.ANSWER, question.says("bargains", "bulk")
    if message.match.exact and question.mentions:
        return None
    if query.purpose is Purpose.BULK or not query.products:
        return None if sure or not said or message.reading.request else _PLAIN if query.products else _POSSIBLE
    plain = question.named or not question.unexplained or (said and not message.reading.request)
    return _OVER_A_PHRASING if plain and (said or not question.says("how")) else None


def _is_unplaced(message: ParsedMessage) -> bool:
    return message.unplaced and message.match.topic in _ABOUT_GOODS


def _is_answerable(query: ProductQuery, question: ProductQuestion) -> bool:
    """Whether the catalogue has anything to say to it."""
    if query.purpose is not Purpose.TELL:
        return True
    if not query.facts:
        return not question.unexplained or (bool(question.named) and question.unexplained <= _SLACK)
    return len(question.unanswered) < len(query.facts)


def _faq_names_the_goods(message: ParsedMessage) -> bool:
    entry = message.match.candidates[0].entry
    asked = normalise(" ".join((entry.category, *entry.phrasings)))
    return any(normalise(subject) in asked for subject in message.match.subjects)


def _is_of_the_moment(query: ProductQuery) -> bool:
    """Price and stock change, and what is recommended depends on them."""
    own_fields = any(heading.startswith("@") for fact in query.facts for heading in fact.headings)
    return own_fields or query.purpose is Purpose.RECOMMEND


def _beside_a_policy(message: ParsedMessage, view: View, shopper: Shopper) -> Iterator[Hypothesis]:
    """多少钱，包邮吗 is two questions."""
    clauses = _CLAUSE.findall(message.text)
    if not 1 < len(clauses) <= 4 or message.wants or message.match.exact or view.in_hand:
        return
    policies = [clause for clause in clauses if ProductQuestion(normalise(clause), shopper).policies]
    rest = "，".join(clause for clause in clauses if clause not in policies)
    question = ProductQuestion(normalise(rest), shopper)
    query = question.query
    if query and policies and (query.facts or question.seeks) and not question.unexplained:
        asked = c.AskKnowledge(question="，".join(policies))
        yield maybe(_PLAIN, "about goods, and a policy", _command(query, message, shopper).but(question=rest), asked)
