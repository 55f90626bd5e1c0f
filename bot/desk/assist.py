"""Help with the reply: a draft, a summary or a translation. The model sees no private note and no internal ticket."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain, takewhile, zip_longest

from pydantic import JsonValue
from sqlalchemy import Connection

from bot.conversation.work import location_of, read_conversation
from bot.desk import advice
from bot.dialogue.service import DialogueService
from bot.refusal import Refusal
from bot.store import log, tickets
from bot.wire.agent import OrderView
from bot.wire.assist import Assistance, GuardFinding, MessageToTranslate, ReplyToTranslate, SummaryWanted
from graph.engine.definition import Flow
from graph.lang.languages import language_of
from graph.model.messages import MAX_PASSAGES, MAX_SAID
from graph.model.port import ModelTurn
from graph.model.reply import word_reply
from graph.model.restating import summarise, translate
from graph.model.values import Passage, Question, Sources, ToolResult, Wording
from graph.state.ticket import TicketOutline
from graph.state.turn import HistoryLine
from graph.values import Kind, Language, Role, Tier
from kb.text import normalise
from kb.where import Location

LINES_READ = 60
LINES_FOR_A_DRAFT = 12
TICKETS_SHOWN = 5


async def draft(dialogues: DialogueService, model: ModelTurn, conversation_id: str) -> Assistance:
    lines, language = await dialogues.db.read(_transcript, conversation_id)
    if not (questions := _open_questions(lines)):
        return Assistance()
    conversation = await dialogues.db.read(read_conversation, conversation_id)
    location = location_of(conversation)
    flow = dialogues.lineup.at(location).flow
    passages = await _passages(dialogues, questions, language, conversation.tier, location)
    try:
        orders = [view for view in (await advice.orders(dialogues, conversation_id, language)).orders if view.owned]
    except Refusal as refusal:
        if refusal.code != "shop_unavailable":
            raise
        orders = None
    results = [
        *(_order_facts(dialogues, view) for view in orders or ()),
        *(_ticket_facts(flow, one, language) for one in await dialogues.db.read(_tickets, conversation_id)),
    ]
    if not (passages or results):
        return Assistance(without_orders=orders is None)
    sources = Sources(passages=passages, results=tuple(results), own_orders=tuple(o.order_id for o in orders or ()))
    question = Question(text="\n".join(questions), language=language, history=tuple(lines[-LINES_FOR_A_DRAFT:]))
    wording = await word_reply(model, flow.tables.prompts.reply, question, sources, dialogues.ports.embedder)
    used = next((passage for passage in passages if passage.id == wording.passage_id), None)
    about = {"source": used.title, "stale": used.stale} if used else {}
    return _told(wording).model_copy(update=about | {"without_orders": orders is None})


async def summary(
    dialogues: DialogueService, model: ModelTurn, conversation_id: str, wanted: SummaryWanted
) -> Assistance:
    lines, _ = await dialogues.db.read(_transcript, conversation_id)
    if not any(line.role == Role.CUSTOMER for line in lines):
        return Assistance()
    return _told(await summarise(model, lines, wanted.language or dialogues.settings.language))


async def translated_reply(
    dialogues: DialogueService, model: ModelTurn, conversation_id: str, reply: ReplyToTranslate
) -> Assistance:
    if not reply.text.strip():
        raise Refusal("empty", "there is nothing to translate")
    if len(reply.text) > (limit := dialogues.settings.limits.message_chars):
        raise Refusal("too_long", f"the text has {len(reply.text)} characters, and the limit is {limit}")
    _, theirs = await dialogues.db.read(_transcript, conversation_id)
    language = reply.language or theirs
    if language_of(normalise(reply.text)) == language:
        raise Refusal("same_language", "the text is already in that language")
    return _told(await translate(model, reply.text, language, for_customer=True, embedder=dialogues.ports.embedder))


async def translated_message(
    dialogues: DialogueService, model: ModelTurn, conversation_id: str, wanted: MessageToTranslate
) -> Assistance:
    entry = await dialogues.db.read(log.at_position, conversation_id, wanted.position)
    if entry is None or entry.kind == Kind.NOTE or not entry.text.strip():
        raise Refusal("not_found", "there is no message with words at this position")
    return _told(await translate(model, entry.text, wanted.language or dialogues.settings.language, for_customer=False))


def _told(wording: Wording) -> Assistance:
    if wording.failure:
        raise Refusal("model_unavailable", f"the language model gave no usable answer ({wording.failure})")
    return Assistance(text=wording.text, blocks=[GuardFinding(**dict(block)) for block in wording.blocks])


def _transcript(conn: Connection, conversation_id: str) -> tuple[list[HistoryLine], Language]:
    """With the language that the customer last wrote in: the conversation's own follows only messages to the bot."""
    conversation = read_conversation(conn, conversation_id)
    lines = [
        HistoryLine(Role(entry.role), Kind(entry.kind), entry.text[:MAX_SAID])
        for entry in log.before_seq(conn, conversation.id, log.END, LINES_READ)
        if entry.role and entry.kind and entry.text
    ]
    written = (language_of(normalise(line.text)) for line in reversed(lines) if line.role == Role.CUSTOMER)
    return lines, next(filter(None, written), conversation.language)


def _open_questions(lines: Sequence[HistoryLine]) -> list[str]:
    """The customer's last few messages. An agent's "one moment" after them has answered nothing."""
    last = max((index for index, line in enumerate(lines) if line.role == Role.CUSTOMER), default=-1)
    unanswered = takewhile(lambda line: line.role != Role.AGENT, lines[: last + 1][::-1])
    return [line.text for line in unanswered if line.role == Role.CUSTOMER][: advice.QUESTIONS_TRIED][::-1]


async def _passages(
    dialogues: DialogueService, questions: Sequence[str], language: Language, tier: Tier, location: Location
) -> tuple[Passage, ...]:
    """Each question's best candidate comes before any second best, and the latest question's first."""
    today = datetime.now(dialogues.settings.timezone).date()
    matches = [(await dialogues.match(question, location)).candidates for question in reversed(questions)]
    entries = {found.entry.id: found.entry for found in chain(*zip_longest(*matches)) if found}
    passages = (Passage.of(entry, language, today, tier) for entry in entries.values())
    return tuple(passage for passage in passages if passage.text)[:MAX_PASSAGES]


def _tickets(conn: Connection, conversation_id: str) -> list[TicketOutline]:
    known = [stored.outline for stored in tickets.of_conversation(conn, conversation_id) if not stored.internal]
    return known[:TICKETS_SHOWN]


def _order_facts(dialogues: DialogueService, order: OrderView) -> ToolResult:
    def when(at: float | None) -> str | None:
        return f"{datetime.fromtimestamp(at, dialogues.settings.timezone):%Y-%m-%d %H:%M}" if at else None

    facts: dict[str, JsonValue] = order.model_dump(mode="json", exclude={"owned"}, exclude_none=True)
    facts["tracking"] = [{"at": when(event.at), "text": event.text} for event in order.tracking]
    facts["delivered_at"] = when(order.delivered_at)
    return ToolResult(tool="order", result={name: value for name, value in facts.items() if value})


def _ticket_facts(flow: Flow, ticket: TicketOutline, language: Language) -> ToolResult:
    """Without its amount, which until a decision is only what was asked for."""
    return ToolResult(
        tool="ticket",
        result={
            "reference": ticket.reference,
            "title": flow.title(ticket.intent, ticket.request, language),
            "status": flow.words(
                f"status.{ticket.status if ticket.live else ticket.result or ticket.status}", language
            ),
        },
    )
