"""Answer from the catalogue, and meet a wish for a better price."""

from pydantic import Field

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.steps import Go
from graph.goods import ProductEventKind, Purpose
from graph.selling.answer import answer_query, as_step
from graph.selling.counter import SalesCounter
from graph.state.ticket import Ticket
from graph.values import Kind


class AnswerFromCatalogue(Node):
    name = "products"
    outcomes = ("answered", "unsure", "bargain", "pressed", "bulk")

    # An order of this many is a person's to price.
    bulk_from: int = Field(default=20, ge=2)
    # Whether a question that no heading answers leaves by `unsure`, unanswered, when there is a language model.
    model: bool = True

    async def run(self, ticket: Ticket, context: Context) -> Go:
        query, counter, shopping = ticket.findings.query, SalesCounter.of(context), context.dialogue.shopping
        if query is None or counter is None:
            return Go("answered", say=[context.reply(Kind.MISS, "miss.unknown")])
        about = context.dialogue.but(shopping=shopping.about(query.products)) if query.products else None
        if query.purpose is Purpose.BULK or query.count >= self.bulk_from:
            return Go("bulk", dialogue=about, read={"count": query.count})
        # A burst of messages is one try.
        if query.purpose is Purpose.BARGAIN and context.earlier.shopping.haggled == shopping.haggled == query.products:
            return Go("pressed", dialogue=context.dialogue.but(shopping=shopping.but(haggled=None)))
        answer = await answer_query(query, counter)
        lacks_a_fact = any(each.kind is ProductEventKind.MISSING_FACT for each in answer.events)
        if self.model and context.model and lacks_a_fact and query.purpose is Purpose.TELL and not answer.answers:
            return Go("unsure", dialogue=about)
        edge = "bargain" if query.purpose is Purpose.BARGAIN else "answered"
        return await as_step(edge, ticket.findings.question, answer, counter)
