"""What a message means, as values. Interpreters return them, and the trace keeps them."""

from typing import Annotated, Literal

from pydantic import Field

from graph.goods import ProductQuery
from graph.reading import Act, Intent, Mode, Urgency
from graph.values import TicketId, Value

Details = dict[str, str]


class Run(Value):
    """Starts a run of the flow, which begins with these findings."""

    intent: str = Intent.CONSULT
    confidence: float = 1
    urgency: Urgency = Urgency.NORMAL
    details: Details = Field(default_factory=dict)
    # The words that it stands for, made to stand alone.
    question: str = ""
    # Whether they are one of the FAQ's phrasings.
    # The question is an exact match of an FAQ phrasing. Flows and traces know it by this name.
    plain: bool = False


class _Request(Run):
    request: str
    # The details that were taken as free text.
    unchecked: tuple[str, ...] = ()
    # One more, so not about an earlier ticket or order.
    also: bool = False
    # The ticket whose request this repeats for another order.
    like: TicketId | None = None


class StartRequest(_Request):
    command: Literal["start_request"] = "start_request"


class AskStatus(_Request):
    """How a ticket, a parcel or an order stands. It changes nothing."""

    command: Literal["ask_status"] = "ask_status"
    not_received: bool = False


class AskKnowledge(Run):
    """A question, a report of a fault, or anything too unsure to act on."""

    command: Literal["ask_knowledge"] = "ask_knowledge"
    # The request that it is about or may be, and others that it may be.
    request: str | None = None
    mode: Mode | None = None
    rivals: tuple[str, ...] = ()
    fault: bool = False
    statement: bool = False
    # It was read with earlier messages.
    continues: bool = False
    # The catalogue's products that it names, which "it" then means.
    products: tuple[str, ...] = ()


class _AboutGoods(Run):
    query: ProductQuery
    # The product on the customer's page.
    page: str = ""
    # The kinds of goods and the models that the FAQ knows in the question.
    subjects: tuple[str, ...] = ()


class AskProducts(_AboutGoods):
    """About one product, between several, or for a recommendation."""

    command: Literal["ask_products"] = "ask_products"


class Bargain(_AboutGoods):
    """For a better price, or one for a bulk order. The price that the customer names is no part of it."""

    command: Literal["bargain"] = "bargain"


class RequestHandoff(Run):
    """Danger, a complaint, or the wish for a person."""

    command: Literal["handoff"] = "handoff"


class Pick(Value):
    """One of the choices just offered, by its text."""

    command: Literal["pick"] = "pick"
    choice: str
    details: Details = Field(default_factory=dict)
    # The entry that it picks is about a fault.
    fault: bool = False


class SetDetail(Value):
    """With no ticket, the details are remembered for the request that comes next."""

    command: Literal["set_detail"] = "set_detail"
    ticket: TicketId | None = None
    details: Details
    unchecked: tuple[str, ...] = ()
    # The message says more than the details.
    remark: bool = False


class CorrectDetail(Value):
    """With neither field, something is wrong and the customer has not said what."""

    command: Literal["correct_detail"] = "correct_detail"
    ticket: TicketId
    details: Details = Field(default_factory=dict)
    unchecked: tuple[str, ...] = ()
    # Details that are wrong, with nothing given in their place.
    wrong: tuple[str, ...] = ()


class NameOrder(Value):
    """Another order, which may be a correction to the ticket or one more."""

    command: Literal["name_order"] = "name_order"
    ticket: TicketId
    details: Details


class SwitchRequest(Value):
    command: Literal["switch_request"] = "switch_request"
    ticket: TicketId
    request: str


class Withdraw(Value):
    """One of these. With none, the request is not in this conversation."""

    command: Literal["withdraw"] = "withdraw"
    tickets: tuple[TicketId, ...] = ()


class Confirm(Value):
    command: Literal["confirm"] = "confirm"
    ticket: TicketId


class Decline(Value):
    command: Literal["decline"] = "decline"
    ticket: TicketId


class CannotAnswer(Value):
    """A reply to the open question that does not answer it."""

    command: Literal["cannot_answer"] = "cannot_answer"
    ticket: TicketId
    remark: bool = False
    # The detail that was given and did not fit.
    invalid: str | None = None


class AnswerReviewer(Value):
    command: Literal["answer_reviewer"] = "answer_reviewer"
    ticket: TicketId


class AddNote(Value):
    """The message's words and picture join the ticket. With no ticket, the picture waits for one."""

    command: Literal["add_note"] = "add_note"
    ticket: TicketId | None = None
    details: Details = Field(default_factory=dict)


class GiveFeedback(Value):
    """On a ticket's outcome, or with no ticket on the last answer."""

    command: Literal["feedback"] = "feedback"
    solved: bool
    ticket: TicketId | None = None
    # The answer was to another question, as opposed to tried in vain.
    misunderstood: bool = False
    remark: bool = False


class GiveRating(Value):
    command: Literal["rate"] = "rate"
    score: int = Field(ge=1, le=5)


class Chitchat(Value):
    """With no act, nothing could be made of it."""

    command: Literal["chitchat"] = "chitchat"
    act: Act | None = None


Command = Annotated[
    StartRequest
    | AskStatus
    | AskKnowledge
    | AskProducts
    | Bargain
    | RequestHandoff
    | Pick
    | SetDetail
    | CorrectDetail
    | NameOrder
    | SwitchRequest
    | Withdraw
    | Confirm
    | Decline
    | CannotAnswer
    | AnswerReviewer
    | AddNote
    | GiveFeedback
    | GiveRating
    | Chitchat,
    Field(discriminator="command"),
]
