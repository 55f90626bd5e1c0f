"""What a conversation remembers between turns, apart from its tickets."""

from enum import StrEnum

from pydantic import Field

from graph.goods import Shopping
from graph.state.ticket import Ticket, TicketFindings
from graph.values import Attachment, Language, PauseId, Sentiment, TicketId, Value


class Meaning(StrEnum):
    START = "start"
    NONE_OF_THESE = "none_of_these"
    WITHDRAW = "withdraw"
    KEEP = "keep"
    CORRECT = "correct"


class Offer(Value):
    """A choice that the bot has just offered, and what picking it means."""

    text: str
    meaning: Meaning = Meaning.START
    # What the new run starts with, and the customer's words that led to the offer.
    findings: TicketFindings | None = None
    words: str = ""
    ticket_id: TicketId | None = None


class Subject(Value):
    """What the talk is about, for reading a message that cannot stand alone."""

    # The kinds of goods and the models that each of the last messages to name any named, oldest first.
    goods: tuple[tuple[str, ...], ...] = ()
    # The last question, as it was looked up.
    question: str = ""
    # The customer's words for a fault that is being looked into.
    fault: str = ""


class Mood(Value):
    sentiment: Sentiment = Sentiment.NEUTRAL
    # The calm questions and requests since it was last shown.
    calm: int = 0


class Dialogue(Value):
    language: Language | None = None
    heard_at: float = 0

    subject: Subject = Subject()
    shopping: Shopping = Shopping()
    mood: Mood = Mood()

    # Runs that wait for the customer and have opened no ticket yet.
    drafts: tuple[Ticket, ...] = ()
    # The ticket that was last talked about, until the subject changes.
    focus: TicketId | None = None
    # The pause whose question was last put, how often, and whether that was the bot's last word.
    prompted: PauseId | None = None
    prompts: int = 0
    just_prompted: bool = False
    offers: tuple[Offer, ...] = ()
    # The offers were a question, not an aside, so "yes", "no" or "2" answers them.
    offers_asked: bool = False
    # The flow version that offered a request, which the next turn's flow may lack.
    offered_by: str | None = None
    rating_asked: bool = False
    # The ticket that the customer called wrong, without saying yet what is right.
    correcting: TicketId | None = None
    # The ticket that the last message, an attachment, joined.
    pictured: TicketId | None = None

    # Details that were given and that no ticket has used.
    loose: dict[str, str] = Field(default_factory=dict)
    loose_images: tuple[str, ...] = ()
    loose_files: tuple[Attachment, ...] = ()
    # Statements that got neither an answer nor a request. They describe the request that comes next.
    unplaced: tuple[str, ...] = ()
    # What a guest gave to prove each order theirs.
    proofs: dict[str, str] = Field(default_factory=dict)
    wrong_proofs: int = 0

    # Both count turns in a row: misses, and tries at one question that ended in a miss or a "did you mean".
    misses: int = 0
    fruitless: int = 0
    # The entry last answered with (empty for a tool's answer), and one that the customer says did not help.
    answered: str | None = None
    unhelpful: str | None = None
    # The request, when that answer was a look-up.
    looked_up: str | None = None
    # What the bot has done, for a person who takes over.
    tried: tuple[str, ...] = ()
    tokens: int = 0
