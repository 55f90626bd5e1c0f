"""What the local interpreter weighs: the message, what is open, and how much each kind of sign counts."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from graph.dialogue.commands import Command
from graph.dialogue.view import View
from graph.engine.tables import ITEMS, ORDER
from graph.interpret.classifier.cues import has_cue
from graph.interpret.items import items_in
from graph.interpret.message import ParsedMessage
from graph.interpret.phrases import PHRASES
from graph.interpret.slots import details_in, revision_of
from graph.interpret.thread import Asked
from graph.reading import Act, Intent, Request
from graph.shop import Order
from graph.state.ticket import Ticket

_TROUBLE_HEADING = PHRASES.compile("<<trouble>>|<<what_to_do>>")


class Weight(float, Enum):
    """One scale for all hypotheses. A request that the examples are sure of falls between `REQUEST` and `CLEAR`."""

    TAPPED = 1.0  # The text of a choice.
    REVIEWER = 0.99  # A reviewer's question is open.
    URGENT = 0.98  # Danger, or the wish for a person.
    PICKED = 0.95  # A choice by its place or its words, or a yes.
    ANSWERED = 0.9  # The detail that was asked for.
    SPELT_OUT = 0.88  # A set phrase says what is to change.
    FAQ_PHRASING = 0.85
    CLEAR = 0.82  # The context leaves little else.
    LIKELY = 0.76
    GRIEVANCE = 0.75
    REQUEST = 0.72
    FAQ_QUESTION = 0.71
    FITS = 0.62  # It would do as an answer to what is open.
    IMPLIED = 0.6  # A request that the message has no word for.
    QUESTION = 0.58
    FAQ_TOPIC = 0.55
    VERDICT = 0.5
    BY_DEFAULT = 0.45  # Something is open, and nothing speaks against it.
    FAQ_GUESS = 0.4
    IN_PASSING = 0.3
    UNKNOWN = 0.2


class Hypothesis(NamedTuple):
    weight: float
    # For the trace.
    name: str
    commands: tuple[Command, ...]


def maybe(weight: float, name: str, *commands: Command) -> Hypothesis:
    return Hypothesis(weight, name, commands)


@dataclass(frozen=True)
class Situation:
    message: ParsedMessage
    view: View
    # The message as a question that stands alone.
    asked: Asked
    # What each part asks the FAQ.
    questions: tuple[Asked, ...]
    # A signed-in customer's own, where they can matter.
    orders: tuple[Order, ...]
    # The one of them that the message names by its goods.
    named_order: str | None
    # Whether it, or the entry that it finds, names goods.
    about_goods: bool

    def details_for(self, ticket: Ticket, asked: tuple[str, ...] = ()) -> dict[str, str]:
        """What the message gives a ticket. A value goes to the question first, then to a blank, then over another."""
        message, reading, flow = self.message, self.message.reading, self.view.flow_of(ticket)
        held, wanted = ticket.findings.details, flow.wanted(ticket.findings.request)
        # What nothing names replaces a detail only when it is all that the message holds, or is called a correction.
        takes_anything = any(row.free_text for name in asked if (row := flow.tables.details.get(name)))
        replacing = (
            (reading.bare and not takes_anything) or reading.act is Act.CORRECT or reading.also or message.says("means")
        )
        replacing = replacing or self.view.dialogue.correcting == ticket.id
        filled = [name for name in wanted if name in held and replacing]
        blank = [name for name in wanted if name not in held]
        order = (*filled, *blank) if reading.act is Act.CORRECT or reading.also else (*blank, *filled)
        found = revision_of(ticket, message.text) or details_in(message.text, message.entities, (*asked, *order), flow)
        found = {ORDER: self.named_order} | found if self.named_order and ORDER in wanted else found
        return self.with_items(found, wanted, held.get(ORDER))

    def on_its_orders(self, tickets: list[Ticket]) -> list[Ticket]:
        """Those on an order that the message names, or all when it names none."""
        orders = self.message.orders
        return [ticket for ticket in tickets if not orders or ticket.findings.details.get(ORDER) in orders]

    def with_items(self, details: dict[str, str], wanted: list[str], order_id: str | None) -> dict[str, str]:
        """With the order's own lines for the goods that the message names."""
        order_id = details.get(ORDER, order_id)
        order = next((each for each in self.orders if each.id == order_id or len(self.orders) == 1), None)
        items = items_in(self.message.text, order) if order and ITEMS in wanted else None
        return details | {ITEMS: items} if items else details

    @property
    def reports_back(self) -> bool:
        """Whether it tells how the last fix went. "I've changed it, and it still blinks" asks for no exchange."""
        message, reading = self.message, self.message.reading
        if not self.view.dialogue.answered or reading.layer == "rules" or has_cue("want", message.normalised):
            return False
        about_the_parcel = self.view.flow.only_asks(message.wants) or message.wants == Request.HURRY
        return (
            message.says("reports_back") and not about_the_parcel and not PHRASES["asks_how"].search(message.normalised)
        )

    @property
    def tells_of_a_fault(self) -> bool:
        """By the examples, or because it tells of trouble with goods that the FAQ or the customer's orders name."""
        message, reading = self.message, self.message.reading
        if message.only_names_goods or (reading.question and not (message.troubled or message.mentions("what_to_do"))):
            return False
        if reading.fault:
            return True
        if not (self.about_goods and reading.parts):
            return False
        states = (
            (not reading.question or message.mentions("what_to_do"))
            and not reading.request
            and reading.intent == Intent.CONSULT
        )
        headings = [each.entry.question for each in self.asked.match.choices[:1]]
        troubled = message.troubled or any(_TROUBLE_HEADING.search(each) for each in headings)
        return states and troubled
