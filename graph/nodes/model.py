"""Let the language model word a reply. Its guards run before the customer sees a word."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, JsonValue

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.steps import Go, Step
from graph.engine.tables import Names, Written
from graph.model.act import declared_tools, reason_and_act, shop_tools
from graph.model.product_figures import CATALOGUE_TOOL
from graph.model.prompts import Prompt
from graph.model.reply import word_reply
from graph.model.values import Passage, Question, ReadTool, Sources, ToolResult, Wording
from graph.nodes.knowledge import answered
from graph.selling.counter import SalesCounter
from graph.selling.tool import catalogue_tool, described
from graph.shop import Claim
from graph.state.ticket import Ticket
from graph.state.turn import Reply
from graph.tools import ToolSpec
from graph.values import Kind

_HISTORY = ToolSpec(name="ticket_history", description="This customer's tickets, newest first, with their status.")
_HISTORY_SHOWN = 10


class PromptChanges(Written):
    role: str | None = None
    task: str | None = None
    context: str | None = None
    constraints: tuple[str, ...] | None = None

    def over(self, prompt: Prompt) -> Prompt:
        return prompt.but(**self.model_dump(exclude_none=True))


async def sources_for(ticket: Ticket, context: Context, *, knowledge: bool = True) -> Sources:
    findings = ticket.findings
    candidates = (await context.match(findings.question)).candidates if knowledge else ()
    entries = [c.entry for c in candidates if not c.entry.needs_person and c.entry.id != context.dialogue.unhelpful]
    results = dict(findings.results)
    if (counter := SalesCounter.of(context)) and (in_hand := context.dialogue.shopping.focus):
        results[CATALOGUE_TOOL] = await described(in_hand, counter)
    return Sources(
        passages=tuple(Passage.of(each, context.language, context.today, context.customer.tier) for each in entries),
        results=tuple(ToolResult(tool=name, result=result) for name, result in results.items()),
        own_orders=(*context.dialogue.proofs, *([findings.order.id] if findings.order else ())),
    )


class _Worded(Node):
    outcomes = ("answered", "need_human", "unanswered")

    prompt: PromptChanges = PromptChanges()
    # Whether it is shown the knowledge base's candidates. It always sees what this run's tools have returned.
    knowledge: bool = True

    @staticmethod
    def _question(ticket: Ticket, context: Context) -> Question:
        origin = ticket.input
        return Question(
            text=origin.text, language=context.language, history=context.history, image_ids=origin.image_ids
        )

    @staticmethod
    def _step(wording: Wording, context: Context) -> Step:
        read = wording.model_dump(mode="json", exclude_defaults=True)
        if wording.text is None:
            return Go("need_human" if wording.need_human else "unanswered", read=read, flags=wording.flags)
        return Go(
            "need_human" if wording.need_human else "answered",
            say=[Reply(kind=Kind.ANSWER, text=wording.text, entry_id=wording.passage_id)],
            dialogue=answered(context.dialogue, wording.passage_id),
            tried=context.staff_text("tried.worded", reply=wording.text),
            read=read,
        )


class WordReply(_Worded):
    name = "model"

    async def run(self, ticket: Ticket, context: Context) -> Step:
        if (model := context.model) is None:
            return Go("unanswered", read={"model": None})
        sources = await sources_for(ticket, context, knowledge=self.knowledge)
        if not sources.passages and not sources.results:
            return Go("unanswered", read={"sources": None})
        prompt = self.prompt.over(context.flow.tables.prompts.reply)
        question = self._question(ticket, context)
        return self._step(await word_reply(model, prompt, question, sources, embedder=context.ports.embedder), context)


class Reason(_Worded):
    """The model chooses among read-only tools, for a bounded number of steps."""

    name = "reason"

    tools: Names = ()
    # Whether it may read the customer's own orders, and their tickets.
    orders: bool = True
    history: bool = True
    catalogue: bool = True
    max_steps: int = Field(default=4, ge=1, le=10)

    async def run(self, ticket: Ticket, context: Context) -> Step:
        if (model := context.model) is None:
            return Go("unanswered", read={"model": None})
        ports, customer_id = context.ports, context.customer.id
        sources = await sources_for(ticket, context, knowledge=self.knowledge)
        tools = list(declared_tools(ports.tools, self.tools))
        if self.orders and ports.shop and customer_id:
            tools += shop_tools(ports.shop, Claim(customer_id=customer_id), context.language, sources.own_orders)
        if self.history:
            tools.append(_history_tool(context))
        if self.catalogue and (counter := SalesCounter.of(context)):
            tools.append(catalogue_tool(counter))
        wording = await reason_and_act(
            model,
            self.prompt.over(context.flow.tables.prompts.act),
            self._question(ticket, context),
            sources,
            tools=tools,
            customer_id=customer_id,
            max_steps=self.max_steps,
            embedder=ports.embedder,
        )
        return self._step(wording, context)


def _history_tool(context: Context) -> ReadTool:
    async def call(_: Mapping[str, JsonValue]) -> JsonValue:
        here = [ticket.outline() for ticket in reversed(context.tickets)]
        stored = await context.ports.records.tickets_of(context.customer.id) if context.customer.id else ()
        known = {outline.id for outline in here}
        rows: list[Any] = [
            {
                "reference": outline.reference,
                "title": context.flow.title(outline.intent, outline.request, context.language),
                "status": context.text(f"status.{outline.status}"),
                "details": outline.details,
            }
            for outline in (*here, *(outline for outline in stored if outline.id not in known))
        ]
        return rows[:_HISTORY_SHOWN]

    return ReadTool(_HISTORY, call)
