"""What the bot does when it is not sure: offer its best guesses, or admit that it does not know."""

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.offers import entry_offer, guess_offer, person_offer
from graph.engine.steps import Go, Step
from graph.interpret.acts import is_question
from graph.reading import Mode
from graph.state.dialogue import Dialogue, Meaning, Offer
from graph.state.ticket import Ticket
from graph.values import Kind
from kb.match import MAX_CHOICES, Decision
from kb.text import normalise

_UNPLACED_KEPT = 3


class Suggest(Node):
    name = "suggest"
    outcomes = ("offered", "nothing", "too_often")

    # A guess at the intent with less confidence than this is not worth a question.
    guess_from: float = 0.4

    async def run(self, ticket: Ticket, context: Context) -> Step:
        findings = ticket.findings
        match = await context.match(findings.question)
        candidates = {Decision.ANSWER: match.choices[:1], Decision.CHOICES: match.choices}.get(match.decision, ())
        entries = [entry_offer(c.entry, context) for c in candidates if c.entry.id != context.dialogue.unhelpful]
        guess = guess_offer(ticket, context) if findings.confidence >= self.guess_from else None
        if findings.mode is Mode.ASK:
            offers = [*entries, guess] if entries and guess else entries
        else:
            offers = [guess, *entries[: MAX_CHOICES - 1]] if guess else entries
        if not offers:
            return Go("nothing")
        fruitless = context.earlier.fruitless + 1
        if fruitless >= context.flow.tables.limits.fruitless:
            return Go("too_often")
        listed = " / ".join(offer.text for offer in offers)
        alone = len(offers) == 1
        refusal = context.text("offer.not_this" if alone else "offer.none")
        none = Offer(text=refusal, meaning=Meaning.NONE_OF_THESE, words=ticket.input.text)
        return Go(
            "offered",
            say=[context.reply(Kind.CHOICES, "suggest.one" if alone else "suggest.several", choice=listed)],
            offers=[*offers, none],
            dialogue=_unanswered(ticket, context).but(fruitless=fruitless),
            tried=context.staff_text("tried.suggested", choices=listed),
        )


class Miss(Node):
    name = "miss"
    outcomes = ("said", "too_often")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        # Counted from before the turn: a burst of messages is one try.
        misses, fruitless = context.earlier.misses + 1, context.earlier.fruitless + 1
        limits = context.flow.tables.limits
        tried = context.staff_text("tried.missed", ticket)
        if misses >= limits.misses or fruitless >= limits.fruitless:
            return Go("too_often", tried=tried)
        guess = guess_offer(ticket, context) if ticket.findings.sure and ticket.findings.request else None
        return Go(
            "said",
            say=[
                context.reply(Kind.MISS, "miss.rephrase" if ticket.input.cause == "none_of_these" else "miss.unknown")
            ],
            offers=[*([guess] if guess else ()), person_offer(context)],
            dialogue=_unanswered(ticket, context).but(misses=misses, fruitless=fruitless),
            tried=tried,
        )


def _unanswered(ticket: Ticket, context: Context) -> Dialogue:
    text, dialogue = ticket.input.text, context.dialogue
    told = () if text in dialogue.unplaced or is_question(normalise(text)) else (text,)
    return dialogue.but(answered=None, unplaced=(*dialogue.unplaced, *told)[-_UNPLACED_KEPT:])
