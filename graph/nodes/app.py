"""Ask a Coze or Dify app for the answer. Its guards run before the customer sees a word."""

import asyncio

from pydantic import Field, JsonValue

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.steps import Go, Step
from graph.engine.tables import Names
from graph.model.app_guards import MAX_APP_REPLY, check_app_reply
from graph.model.apps import AppAnswer
from graph.model.markdown import as_read, for_the_widget
from graph.model.port import ModelFailure
from graph.model.values import BlockReason
from graph.nodes.knowledge import answered
from graph.nodes.model import sources_for
from graph.state.ticket import Ticket
from graph.state.turn import Reply
from graph.values import Kind


class AskApp(Node):
    name = "app"
    outcomes = ("answered", "blocked", "failed")

    # Its name under `[apps]` in the settings, which hold its key.
    app: str = Field(min_length=1)
    # Dify's inputs, or Coze's variables. Placeholders are filled.
    inputs: dict[str, str] = Field(default_factory=dict)
    # Where its replies may link to, beyond the links of their sources.
    link_hosts: Names = ()

    async def run(self, ticket: Ticket, context: Context) -> Step:
        question = ticket.input.text or ticket.findings.question
        inputs = {name: str(value) for name, value in context.arguments(self.inputs, ticket).items()}
        read: dict[str, JsonValue] = {"app": self.app, "question": question, "inputs": dict(inputs)}
        answer = await context.ask_app(self.app, question, ticket.input.image_ids, inputs)
        if answer is None:
            return self._answered(context.text("answer.app_not_asked", app=self.app), read, context)
        read |= {"reused": True} if answer.reused else {}
        text = await asyncio.to_thread(for_the_widget, answer.text)
        if answer.failure or not text:
            failure, detail = answer.failure or ModelFailure.UNREADABLE, answer.failure_detail or "it gave no text"
            return Go("failed", read=read | {"failure": failure.value, "failure_detail": detail}, flags=["app_failed"])
        read["cited"] = list(dict.fromkeys(passage.title for passage in answer.cited))
        if blocks := await self._blocks(text, answer, ticket, context):
            read |= {"blocks": [block.model_dump() for block in blocks], "draft": text[:MAX_APP_REPLY]}
            return Go("blocked", read=read, flags=["guard_blocked"])
        return self._answered(text, read, context)

    async def _blocks(self, text: str, answer: AppAnswer, ticket: Ticket, context: Context) -> tuple[BlockReason, ...]:
        sources = await sources_for(ticket, context)
        sources = sources.but(passages=(*sources.passages, *answer.cited))
        blocks = await asyncio.to_thread(check_app_reply, text, sources, self.link_hosts)
        # The shop is asked for the customer's orders only when a reply may name one.
        if any(block.guard == "identifier" for block in blocks) and (orders := await context.orders()):
            sources = sources.but(own_orders=(*sources.own_orders, *(order.id for order in orders)))
            return await asyncio.to_thread(check_app_reply, text, sources, self.link_hosts)
        return blocks

    def _answered(self, text: str, read: dict[str, JsonValue], context: Context) -> Step:
        return Go(
            "answered",
            say=[Reply(kind=Kind.ANSWER, text=text)],
            dialogue=answered(context.dialogue, None),
            tried=context.staff_text("tried.app", app=self.app, reply=as_read(text)),
            read=read | {"text": text},
        )
