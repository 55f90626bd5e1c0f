"""Call one of the shop's tools. A read is made at once; a write leaves the turn as an effect and is waited for."""

import re
from collections.abc import Collection

from pydantic import Field, JsonValue

from graph.engine.context import Context
from graph.engine.dispatch import dispatched
from graph.engine.node import Node
from graph.engine.steps import AwaitEffect, Go, Signal, Step
from graph.engine.tables import AMOUNT
from graph.nodes.knowledge import answered
from graph.shop import ACTION_TOOL, ORDER_TOOL, TRACKING_TOOL, ActionResult, ShopAction
from graph.state.inputs import EffectFinished
from graph.state.ticket import Ticket, TicketOutcome, Write
from graph.tools import ToolFailed
from graph.values import Kind, TicketStatus

SHOP_TOOLS = (ACTION_TOOL, TRACKING_TOOL, ORDER_TOOL)
_AMOUNT = re.compile(r"\{(ticket|details)\.amount\}")


class CallTool(Node):
    name = "tool"
    outcomes = ("done", "failed")

    # By default the request's own tool, with its arguments.
    tool: str | None = None
    arguments: dict[str, JsonValue] = Field(default_factory=dict)
    # The result's name under `results`. By default `result` for a request's tool, and otherwise the tool's name.
    save_as: str | None = None
    # A tool that the settings do not declare then fails when called, not when the flow is checked.
    optional: bool = False
    # Lets a write of the node's own, such as freeing a reservation, follow a review that timed out.
    after_timeout: bool = False

    def needs_decision(self, request_tools: Collection[str | None]) -> bool:
        """Whether, if it writes, it carries out what a review was to decide."""
        return not self.after_timeout or self.tool in (None, ACTION_TOOL, *request_tools)

    async def run(self, ticket: Ticket, context: Context) -> Step:
        row = None if self.tool else context.flow.request(ticket.findings.request)
        tool = self.tool or (row.tool if row else None) or ""
        arguments = context.arguments(row.arguments if row else self.arguments, ticket)
        spec = context.ports.tools.specs.get(tool)
        if spec and spec.writes:
            if ticket.outcome.lapsed and self.needs_decision(context.flow.request_tools):
                error = context.staff_text("staff.not_approved", tool=tool)
                return Go("failed", outcome=ticket.outcome.but(error=error), tried=error)
            if row and tool != ACTION_TOOL and ticket.outcome.reduced and not _AMOUNT.search(str(row.arguments)):
                error = context.staff_text("staff.amount_unsent", ticket, tool=tool)
                return Go("failed", outcome=ticket.outcome.but(error=error, result=None, note=""), tried=error)
            write = Write(tool=tool, arguments=_action(ticket, context) if tool == ACTION_TOOL else arguments)
            outcome = (ticket.outcome if ticket.opened else dispatched(ticket, context)).but(error="")
            # After an approval or an earlier write, the customer knows that it is under way.
            starting = context.reply(Kind.TICKET, "ticket.starting", ticket.but(outcome=outcome))
            say = [] if outcome.result or outcome.lapsed else [starting]
            if spec.compensate:
                outcome = outcome.but(undo=(*outcome.undo, write.but(tool=spec.compensate)))
            return AwaitEffect(write, say=say, outcome=outcome, read={"tool": tool, "arguments": write.arguments})
        read: dict[str, JsonValue] = {"tool": tool, "arguments": arguments}
        try:
            result = await context.ports.tools.read(tool, arguments)
        except ToolFailed as failure:
            tried = context.staff_text("tried.tool_failed", tool=tool, error=failure.message)
            outcome = ticket.outcome.but(error=failure.message)
            return Go("failed", outcome=outcome, tried=tried, read=read, flags=["tool_failed"])
        ticket = self._saved(ticket, result)
        if not row or not row.answer:
            return Go(findings=ticket.findings, read=read)
        say = [context.reply(Kind.ANSWER, row.answer, ticket)]
        return Go(say=say, findings=ticket.findings, dialogue=answered(context.dialogue, None), read=read)

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        if not isinstance(signal, EffectFinished):
            return None
        outcome, read = ticket.outcome, signal.model_dump(mode="json", include={"outcome", "result", "error"})
        if outcome.undoing:
            key = "tried.undone" if signal.outcome == "ok" else "tried.undo_failed"
            tried = context.staff_text(key, tool=outcome.undo[-1].tool, error=signal.error)
            return _undo_next(outcome.but(undo=outcome.undo[:-1]), tried, read)
        row = context.flow.request(ticket.findings.request)
        tool = self.tool or (row.tool if row else None) or ""
        if outcome.lapsed:
            # This write was not the request, which stays undone.
            outcome = outcome.but(status=TicketStatus.CLOSED)
        elif signal.outcome == "ok":
            outcome = outcome.but(status=TicketStatus.DONE, result=TicketStatus.DONE)
        if signal.outcome == "ok":
            tried = context.staff_text("tried.written", tool=tool)
            if tool == ACTION_TOOL:
                result = ActionResult.model_validate(signal.result or {})
                outcome = outcome.but(note=result.message)
                order = ticket.findings.order
                if order and result.amount and outcome.amount and outcome.amount < min(result.amount, order.amount):
                    # A shop that does not know `amount` pays the whole order, past the reviewer's limit.
                    error = context.staff_text("staff.overpaid", ticket, paid=result.amount)
                    outcome = ticket.outcome.but(error=error, result=None, note="")
                    return Go("failed", outcome=outcome, tried=error, read=read, flags=["tool_failed"])
            return Go(findings=self._saved(ticket, signal.result).findings, outcome=outcome, tried=tried, read=read)
        error = context.staff_text(f"staff.write_{signal.outcome}", error=signal.error)
        outcome = outcome.but(error=error, result=None, note="")
        if signal.outcome == "unknown":
            # It may have been done, so what led up to it must stand until a person has looked.
            return Go("failed", outcome=outcome, tried=error, read=read, flags=["tool_failed"])
        spec = context.ports.tools.specs.get(tool)
        return _undo_next(outcome.but(undo=outcome.undo[:-1]) if spec and spec.compensate else outcome, error, read)

    def _saved(self, ticket: Ticket, result: JsonValue) -> Ticket:
        results = ticket.findings.results | {self.save_as or self.tool or "result": result}
        return ticket.but(findings=ticket.findings.but(results=results))


def _undo_next(outcome: TicketOutcome, tried: str, read: dict[str, JsonValue]) -> Step:
    """After a failed write, the ticket's earlier ones are undone, latest first."""
    if outcome.undo:
        return AwaitEffect(outcome.undo[-1], outcome=outcome.but(undoing=True), tried=tried, read=read)
    return Go("failed", outcome=outcome.but(undoing=False), tried=tried, read=read, flags=["tool_failed"])


def _action(ticket: Ticket, context: Context) -> dict[str, JsonValue]:
    findings = ticket.findings
    if findings.order is None or findings.request is None:
        raise ValueError("an order can be changed only for a request, and once an `order` node has found it")
    details = {name: value for name, value in findings.details.items() if name != "order"}
    if AMOUNT in details and ticket.outcome.reduced:
        details[AMOUNT] = str(ticket.outcome.amount)
    amount = ticket.outcome.amount if ticket.opened else dispatched(ticket, context).amount
    return ShopAction(
        order_id=findings.order.id,
        action=findings.request,
        details={"reason": "\n".join((ticket.input.text, *ticket.input.notes))} | details,
        amount=amount if amount != findings.order.amount else None,
        customer_id=context.customer.id,
        ticket=ticket.outcome.reference,
        approved_by=ticket.outcome.decided_by,
        note=ticket.outcome.note if ticket.outcome.result is TicketStatus.APPROVED and ticket.outcome.note else None,
        lang=context.language,
    ).model_dump(mode="json")
