"""Answer from the knowledge base, in its own words."""

from dataclasses import replace

from pydantic import JsonValue

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.offers import person_offer, remedy_offers, request_offer
from graph.engine.steps import Go, Step
from graph.lang.languages import language_of
from graph.model.reply import word_reply
from graph.model.values import Passage, Question, Sources, Wording
from graph.nodes.products import AnswerFromCatalogue
from graph.reading import Mode
from graph.state.dialogue import Dialogue
from graph.state.ticket import Ticket
from graph.state.turn import Reply
from graph.values import Kind
from kb.entry import Entry
from kb.match import Decision, Match
from kb.text import normalise

_TRANSLATE = "The passage below answers the customer. Translate it into their language, adding and leaving out nothing."


class Knowledge(Node):
    name = "knowledge"
    outcomes = ("answered", "needs_person", "not_helped", "unsure", "unknown")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        findings = ticket.findings
        if findings.query:
            # The flow has no `products` node on its way here, as one written before there were any.
            step = await AnswerFromCatalogue(model=False).run(ticket, context)
            return replace(step, edge="answered" if step.say else "needs_person")
        match = await context.match(findings.question)
        read = _evidence(findings.question, match)
        entry = _sure_entry(match, findings.entry_id)
        if entry is None:
            return Go("unsure" if match.decision is Decision.CHOICES else "unknown", read=read)
        if entry.id == context.dialogue.unhelpful:
            return Go("not_helped", read=read)
        text = answer_of(entry, context)
        source = entry.source or entry.question if entry.is_passage else None
        likely = findings.sure or findings.mode is not Mode.DO
        doable = findings.request if likely and not context.under_way(findings.request) else None
        # Whoever asks how it is done may well want it done.
        offers = [request_offer(doable, ticket, context)] if doable in context.flow.tables.requests else []
        offers = remedy_offers(ticket, context) if findings.fault else offers
        flags: list[str] = []
        if text and not entry.needs_person and _is_foreign(text, entry, context):
            wording = await _translated(entry, ticket, context)
            read |= wording.model_dump(mode="json", exclude_defaults=True)
            flags = wording.flags
            text, offers = (
                (wording.text, offers)
                if wording.text
                else (context.text("answer.untranslated", answer=text), [*offers, person_offer(context)])
            )
        return Go(
            "needs_person" if entry.needs_person else "answered",
            say=[Reply(kind=Kind.ANSWER, text=text, entry_id=entry.id, source=source)] if text else (),
            offers=offers,
            findings=findings.but(category=entry.category) if entry.needs_person else None,
            dialogue=answered(context.dialogue, entry.id),
            tried=context.staff_text("tried.answered", question=entry.question),
            read=read,
            flags=flags,
        )


def answer_of(entry: Entry, context: Context) -> str:
    """For this customer's language and tier."""
    return entry.answer_in(context.language, context.customer.tier)


def _is_foreign(text: str, entry: Entry, context: Context) -> bool:
    """An answer that is only a brand or a size is in no language, so its question must be foreign too."""
    language = language_of(normalise(text))
    return language not in (None, context.language) and language == language_of(normalise(entry.question))


async def _translated(entry: Entry, ticket: Ticket, context: Context) -> Wording:
    if (model := context.model) is None:
        return Wording()
    prompt = context.flow.tables.prompts.reply.but(task=_TRANSLATE)
    question = Question(text=ticket.input.text or entry.question, language=context.language)
    sources = Sources(passages=(Passage.of(entry, context.language, context.today, context.customer.tier),))
    return await word_reply(model, prompt, question, sources, embedder=context.ports.embedder)


def answered(dialogue: Dialogue, entry_id: str | None) -> Dialogue:
    return dialogue.but(
        answered=entry_id or "", unhelpful=None, looked_up=None, misses=0, fruitless=0, focus=None, unplaced=()
    )


def _sure_entry(match: Match, picked: str | None) -> Entry | None:
    for candidate in match.candidates:
        if candidate.entry.id == picked:
            return candidate.entry
    return match.candidates[0].entry if match.decision is Decision.ANSWER else None


def _evidence(question: str, match: Match) -> dict[str, JsonValue]:
    return {
        "question": question,
        "decision": match.decision.value,
        "confidence": round(match.confidence, 3),
        "candidates": [
            {"id": each.entry.id, "question": each.entry.question, "score": round(each.score, 3)}
            for each in match.candidates
        ],
    }
