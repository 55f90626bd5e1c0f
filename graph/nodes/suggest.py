"""What the bot does when it is not sure: offer its best guesses, or admit that it does not know."""

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.offers import entry_offer, guess_offer, person_offer, remedy_offers, request_offer
from graph.engine.steps import Go, Step
from graph.lang.languages import language_of
from graph.nodes.knowledge import answer_of
from graph.reading import Mode
from graph.state.dialogue import Dialogue, Meaning, Offer
from graph.state.ticket import Cause, Ticket
from graph.values import Kind
from kb.entry import Entry
from kb.match import MAX_CHOICES, Decision
from kb.text import normalise

_UNPLACED_KEPT = 3
_SHOWN_BY_MAIL = 2
_QUOTED_CHARS = 60


class Suggest(Node):
    name = "suggest"
    outcomes = ("offered", "nothing", "too_often")

    # A guess at the intent with less confidence than this is not worth a question.
    guess_from: float = 0.4

    async def run(self, ticket: Ticket, context: Context) -> Step:
        findings = ticket.findings
        match = await context.match(findings.question)
        candidates = {Decision.ANSWER: match.choices[:1], Decision.CHOICES: match.choices}.get(match.decision, ())
        unhelpful = context.dialogue.unhelpful
        likely = [c.entry for c in candidates if c.entry.id != unhelpful]
        entries = [entry_offer(entry, context) for entry in likely]
        guesses = self._guesses(ticket, context)
        if findings.mode is Mode.ASK:
            offers = [*entries, *guesses[:1]] if entries else []
        else:
            offers = [*guesses, *entries][:MAX_CHOICES]
        if not offers:
            return Go("nothing")
        earlier = context.earlier
        # The same choices again mean the same question again. After a miss the bot has invited another wording.
        repeated = {offer.text for offer in offers} & {offer.text for offer in earlier.offers}
        fruitless = earlier.fruitless + 1 if repeated or earlier.misses else 1
        if fruitless >= context.flow.tables.limits.fruitless and not earlier.misses:
            return Go("too_often")
        if context.customer.by_mail and (shown := _fit_to_show(likely, context)):
            return _by_mail(shown, [offer for offer in offers if offer not in entries], ticket, context, fruitless)
        listed = " / ".join(offer.text for offer in offers)
        alone = len(offers) == 1
        refusal = context.text("offer.not_this" if alone else "offer.none")
        none = Offer(text=refusal, meaning=Meaning.NONE_OF_THESE, words=ticket.input.text)
        return Go(
            "offered",
            say=[context.reply(Kind.CHOICES, "suggest.one" if alone else "suggest.several", choice=listed)],
            offers=[*offers, none],
            dialogue=_unanswered(ticket, context).but(misses=0, fruitless=fruitless),
            tried=context.staff_text("tried.suggested", choices=listed),
        )

    def _guesses(self, ticket: Ticket, context: Context) -> list[Offer]:
        findings = ticket.findings
        guess = guess_offer(ticket, context) if findings.confidence >= self.guess_from else None
        # Beside a sure "none of mine", the runners-up are idle.
        rivals = findings.rivals if findings.request or not findings.sure else ()
        return [*filter(None, [guess]), *(request_offer(name, ticket, context) for name in rivals)][: MAX_CHOICES - 1]


def _fit_to_show(entries: list[Entry], context: Context) -> list[Entry]:
    """Those whose answer can stand in a letter as it is."""
    answers = ((entry, answer_of(entry, context)) for entry in entries if not entry.needs_person)
    fit = [entry for entry, answer in answers if answer and language_of(normalise(answer)) in (None, context.language)]
    return fit[:_SHOWN_BY_MAIL]


def _by_mail(entries: list[Entry], guesses: list[Offer], ticket: Ticket, context: Context, fruitless: int) -> Step:
    """Asking back would cost a day, so the likely answers go at once, each under the question that it answers."""
    language = context.language
    said = [
        context.reply(Kind.TEXT, "suggest.likely", question=entry.label(language), answer=answer_of(entry, context))
        for entry in entries
    ]
    return Go(
        "offered",
        say=[reply.but(entry_id=entry.id) for reply, entry in zip(said, entries, strict=True)],
        offers=[*guesses, person_offer(context)],
        dialogue=_unanswered(ticket, context).but(misses=0, fruitless=fruitless),
        tried=context.staff_text("tried.suggested", choices=" / ".join(entry.question for entry in entries)),
    )


class Remedies(Node):
    """For a fault that the FAQ has not fixed: the customer chooses what is to be done."""

    name = "remedies"
    outcomes = ("offered", "nothing")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        offers = remedy_offers(ticket, context) if ticket.findings.fault else []
        listed = " / ".join(offer.text for offer in offers)
        # Whoever has just passed over this choice wants something else.
        if not offers or (context.earlier.offers_asked and offers[0].text in [o.text for o in context.earlier.offers]):
            return Go("nothing")
        return Go(
            "offered",
            say=[context.reply(Kind.CHOICES, "fault.remedies")],
            offers=[*offers, person_offer(context)],
            dialogue=_unanswered(ticket, context).but(misses=0, fruitless=0),
            tried=context.staff_text("tried.suggested", choices=listed),
        )


class Miss(Node):
    name = "miss"
    outcomes = ("said", "too_often")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        # Counted from before the turn: a burst of messages is one try.
        misses = 1 if await _is_another_question(ticket, context) else context.earlier.misses + 1
        fruitless = context.earlier.fruitless + 1 if ticket.input.cause is Cause.NONE_OF_THESE else misses
        limits = context.flow.tables.limits
        tried = context.staff_text("tried.missed", ticket)
        if misses >= limits.misses or fruitless >= limits.fruitless:
            return Go("too_often", tried=tried)
        guess = guess_offer(ticket, context) if ticket.findings.sure and ticket.findings.request else None
        key = "miss.rephrase" if ticket.input.cause == "none_of_these" else "miss.unknown"
        question = " ".join((ticket.findings.question or ticket.input.text).split())
        question = question if len(question) <= _QUOTED_CHARS else f"{question[:_QUOTED_CHARS]}…"
        return Go(
            "said",
            say=[context.reply(Kind.MISS, key, question=question)],
            offers=[*([guess] if guess else ()), person_offer(context)],
            dialogue=_unanswered(ticket, context).but(misses=misses, fruitless=fruitless),
            tried=tried,
        )


async def _is_another_question(ticket: Ticket, context: Context) -> bool:
    """One that is understood, and only missing from the FAQ, is no failure unless it is asked twice in a row."""
    if not (context.earlier.misses and ticket.findings.question):
        return False
    this, last = [await context.match(text) for text in (ticket.findings.question, context.earlier.subject.question)]
    return (this.topic, this.subjects) != (last.topic, last.subjects)


def _unanswered(ticket: Ticket, context: Context) -> Dialogue:
    text, dialogue = ticket.input.text, context.dialogue
    told = (text,) if ticket.findings.statement and text not in dialogue.unplaced else ()
    return dialogue.but(answered=None, unplaced=(*dialogue.unplaced, *told)[-_UNPLACED_KEPT:])
