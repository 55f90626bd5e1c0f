"""From a `ProductQuery` to a step of the flow."""

from pydantic import JsonValue

from graph.engine.offers import entry_offer, person_offer
from graph.engine.steps import Go
from graph.goods import ProductEventKind, ProductQuery, Purpose
from graph.selling.compare import compare
from graph.selling.counter import ProductAnswer, SalesCounter
from graph.selling.recommend import MOST_SHOWN, browse, recommend
from graph.selling.tell import offers_on, tell
from graph.state.turn import Reply
from graph.values import Kind
from kb.match import Decision


async def answer_query(query: ProductQuery, counter: SalesCounter) -> ProductAnswer:
    answer = ProductAnswer(counter.context.dialogue.shopping)
    # An import may have taken a product away since it was offered.
    present = tuple(each for each in query.products if counter.catalogue.get(each))
    if query.products and not present:
        query = ProductQuery(purpose=Purpose.LACKING, missing=query.products[0])
    query = query.but(products=present)
    match query.purpose:
        case Purpose.TELL:
            await tell(query, counter, answer)
        case Purpose.COMPARE:
            await compare(query, counter, answer)
        case Purpose.RECOMMEND:
            await recommend(query, counter, answer)
        case Purpose.BARGAIN | Purpose.BULK:
            await _real_offers(query, counter, answer)
        case Purpose.BROWSE | Purpose.LACKING:
            browse(query, counter, answer)
    return answer


async def as_step(edge: str, question: str, answer: ProductAnswer, counter: SalesCounter) -> Go:
    context, offers = counter.context, list(answer.offers)
    lacks_a_fact = any(each.kind is ProductEventKind.MISSING_FACT and each.product_id for each in answer.events)
    if lacks_a_fact and not answer.answers and (match := await context.match(question)).decision is not Decision.NONE:
        offers += [entry_offer(each.entry, context) for each in match.choices[:2]]
    if lacks_a_fact or not answer.answers or counter.unconfirmed:
        offers.append(person_offer(context))
    reply = Reply(
        kind=Kind.ANSWER if answer.answers else Kind.MISS,
        text="\n".join((*answer.lines, *counter.caveat(answer))),
        products=tuple(answer.cards),
        comparison=tuple(answer.comparison),
    )
    # An honest "the catalogue does not say" is no failure to understand, so it counts towards no handoff.
    changes = {"answered": "", "unhelpful": None, "looked_up": None, "focus": None, "unplaced": ()}
    read: dict[str, JsonValue] = {"catalogue": counter.catalogue.version, "products": [c.id for c in answer.cards]}
    return Go(
        edge,
        say=[reply],
        offers=list({offer.text: offer for offer in offers}.values()),
        dialogue=context.dialogue.but(shopping=answer.shopping, misses=0, fruitless=0, **changes),
        products=answer.events,
        tried=context.staff_text("tried.missed", text=question) if not answer.answers else "",
        read=read | {"error": counter.failure} if counter.failure else read,
        flags=["tool_failed"] * bool(counter.failure),
    )


async def _real_offers(query: ProductQuery, counter: SalesCounter, answer: ProductAnswer) -> None:
    catalogue = counter.catalogue
    promoted = (catalogue.promoted & catalogue.available).nonzero()[0][:MOST_SHOWN]
    products = await counter.current(query.products or [catalogue.products[place].id for place in promoted])
    answer.lines.append(counter.say("fixed_price"))
    for product in products if query.products else [each for each in products if each.promotion and not each.sold_out]:
        answer.cards.append(counter.card(product))
        known = [] if product.id in counter.unconfirmed else offers_on(product, product.forms(), counter)
        known += [counter.say("sold_out")] * product.sold_out
        facts = counter.listed(known or [counter.say("not_now")], "clause")
        answer.lines.append(counter.say("line", name=product.name, facts=facts))
        answer.note(ProductEventKind.ASKED if query.products else ProductEventKind.RECOMMENDED, product.id)
    ids = tuple(card.id for card in answer.cards)
    answer.shopping = (answer.shopping.about(ids) if ids else answer.shopping).but(haggled=ids)
    answer.offers.append(person_offer(counter.context))
