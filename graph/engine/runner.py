"""Walks a flow's nodes for one run, until it ends or pauses. Whatever goes wrong ends with a person."""

import asyncio
import logging
from time import perf_counter
from typing import Any, cast

from pydantic_core import to_jsonable_python

from graph.engine.context import Context
from graph.engine.definition import Flow
from graph.engine.dispatch import dispatched, priority_of
from graph.engine.merging import merged
from graph.engine.node import DEFAULT, END, FAILURES, Fork
from graph.engine.steps import AskCustomer, AwaitEffect, AwaitReview, Go, Signal, Step, Stuck, TransferRequest
from graph.engine.turn_state import TurnState
from graph.state.inputs import Decided, EffectFinished, Released, TimerFired
from graph.state.ticket import Awaited, Pause, Ticket, new_pause_id
from graph.state.turn import Effect
from graph.values import Kind, TicketStatus, Value

log = logging.getLogger(__name__)

_TRIED_KEPT = 20
_STATUS_WHILE = {
    Awaited.DETAIL: TicketStatus.ASKING,
    Awaited.CONFIRMATION: TicketStatus.ASKING,
    Awaited.INFORMATION: TicketStatus.ASKING,
    Awaited.REVIEW: TicketStatus.REVIEW,
    Awaited.EFFECT: TicketStatus.WORKING,
    Awaited.PERSON: TicketStatus.WITH_PERSON,
}
# The node of a pause that the runner made itself, when the flow could not go on.
_NOWHERE = ""
# The type of the trace's step that says whether a branch of a race `won`, `failed` or was `cancelled`.
BRANCH_STEP = "branch"
_CANNOT_WAIT = "a parallel branch cannot wait or write"


def context_of(ticket: Ticket, state: TurnState) -> Context:
    return Context(state, state.flow_of(ticket))


async def start(ticket: Ticket, state: TurnState) -> None:
    await _Run(ticket, state).finish(None)


async def resume(ticket: Ticket, state: TurnState, signal: Signal) -> None:
    pause = ticket.control.pause
    if pause and pause.node != _NOWHERE:
        await _Run(ticket, state).finish(signal)
    elif isinstance(signal, Released) and signal.how != "left_queue":
        state.put(ended(ticket, TicketStatus.WITH_PERSON))


def ended(ticket: Ticket, status: TicketStatus) -> Ticket:
    return ticket.but(control=ticket.control.but(pause=None), outcome=ticket.outcome.but(status=status))


def rescue(ticket: Ticket, state: TurnState, why: str) -> None:
    """Give a run to a person without the flow's help."""
    context = Context(state, state.flow)
    state.flags.append("flow_failed")
    transfer = TransferRequest(
        reason="error",
        team=ticket.outcome.team or state.flow.tables.teams[0],
        priority=priority_of(ticket, context),
        notice=context.text("handoff.error"),
        suggestion=context.staff_text("suggest.error", error=why),
    )
    state.transfers.append((transfer, ticket))
    pause = Pause(id=new_pause_id(), node=_NOWHERE, awaited=Awaited.PERSON, since=state.turn.now)
    control = ticket.control.but(pause=pause if ticket.opened else None)
    state.put(ticket.but(control=control, outcome=ticket.outcome.but(status=TicketStatus.WITH_PERSON, error=why)))


class _Run:
    def __init__(self, ticket: Ticket, state: TurnState) -> None:
        self.ticket = ticket
        self.state = state
        self.context = context_of(ticket, state)
        # The turn was given whole flows. Only the runner may see their nodes.
        self.flow = cast(Flow, self.context.flow)
        self.steps_left = self.flow.tables.limits.steps
        # Why the latest step that could fail did, if it did. A branch that ends so wins no race.
        self.failure = ""

    async def finish(self, signal: Signal | None) -> None:
        pause, said = self.ticket.control.pause, len(self.state.replies)
        self.state.trace_run(self.ticket)
        try:
            if self.flow.version != self.ticket.control.flow_version:
                raise Stuck(f"flow version {self.ticket.control.flow_version} cannot be loaded")
            await self._walk(pause.node if pause and signal else self.flow.tables.start, END, signal)
        except Stuck as stuck:
            self.state.trace("runner", "runner", f"stuck: {stuck}", ticket_id=self.ticket.id)
            rescue(self.ticket, self.state, str(stuck))
            return
        if self.ticket.opened and not self.ticket.control.pause:
            self._close()
        timed_out = self.ticket.outcome.timed_out and isinstance(signal, TimerFired | EffectFinished)
        if timed_out:
            self._update_cards(said)
        silent = len(self.state.replies) == said and not self.ticket.control.pause
        if pause and silent and (timed_out or isinstance(signal, Decided)):
            self._tell_of_the_end(pause)
        self.state.put(self.ticket)

    def _update_cards(self, said: int) -> None:
        """The customer's card must show where the ticket has ended up, so a plain reply may have to carry it."""
        replies, card = self.state.replies, self.context.card(self.ticket)
        new = list(enumerate(replies[said:], said))
        carrying = [place for place, reply in new if reply.ticket and reply.ticket.reference == card.reference]
        for place in carrying or [place for place, reply in new if reply.kind is Kind.TEXT][-1:]:
            replies[place] = replies[place].but(ticket=card, lasting=True)

    def _tell_of_the_end(self, pause: Pause) -> None:
        """The customer was promised a word, and the path after the review has none."""
        outcome = self.ticket.outcome
        if outcome.lapsed and pause.awaited in (Awaited.REVIEW, Awaited.EFFECT):
            self._say(Step(say=[self.context.reply(Kind.TICKET, "ticket.lapsed", self.ticket)]))
        elif pause.awaited is Awaited.REVIEW and outcome.status in (TicketStatus.APPROVED, TicketStatus.REJECTED):
            self._say(Step(say=[self.context.reply(Kind.TICKET, f"ticket.{outcome.status}", self.ticket)]))

    def _close(self) -> None:
        outcome = self.ticket.outcome
        if outcome.status is TicketStatus.ASKING and self.ticket.control.amended:
            self.ticket = ended(self.ticket, TicketStatus.CANCELLED)
            self._say(Step(say=[self.context.reply(Kind.TICKET, "ticket.withdrawn", self.ticket)]))
        elif outcome.status in _STATUS_WHILE.values() and outcome.status is not TicketStatus.WITH_PERSON:
            # One that a person has outlives its run and its chat, until they close it.
            self.ticket = ended(self.ticket, TicketStatus.CLOSED)

    async def _walk(self, name: str, until: str, signal: Signal | None = None) -> None:
        while name != until:
            if (node := self.flow.nodes.get(name)) is None:
                raise Stuck(f"there is no node `{name}` to go to")
            self.steps_left -= 1
            if self.steps_left < 0:
                raise Stuck(f"more than {self.flow.tables.limits.steps} steps")
            began = perf_counter()
            try:
                target = await self._visit(name, signal)
                if isinstance(target, Fork):
                    target = await self._fork(target)
            except Exception as error:
                if not isinstance(error, Stuck):
                    log.exception("node %s of flow %s failed", name, self.flow.version)
                why = f"{name}: {error if isinstance(error, Stuck) else repr(error)}"
                self.state.trace(name, node.name, f"failed: {why}", began, ticket_id=self.ticket.id)
                if not node.on_failure:
                    raise Stuck(why) from error
                self.ticket = self.ticket.but(
                    control=self.ticket.control.but(pause=None), outcome=self.ticket.outcome.but(error=why)
                )
                target, self.failure = node.on_failure, why
            if target is None:
                return
            name, signal = target, None

    async def _visit(self, name: str, signal: Signal | None) -> str | Fork | None:
        """Where to go next, or None while the run is paused."""
        node, began, tokens = self.flow.nodes[name], perf_counter(), self.state.tokens
        if signal:
            step = await node.resume(self.ticket, self.context, signal)
            if step is None:
                return None
            self.ticket = self.ticket.but(control=self.ticket.control.but(pause=None))
        else:
            if node.max_visits:
                self._count_visit(name, node.max_visits)
            step = await node.run(self.ticket, self.context)
        changed = self._apply(step)
        awaits = None if isinstance(step, Go) else self._pause(name, step)
        decided = step.edge if isinstance(step, Go) else f"wait for {awaits}"
        self._say(step)
        if step.transfer:
            self.state.transfers.append((step.transfer, self.ticket))
        facts = {"read": dict(step.read), "changed": changed, "tokens": self.state.tokens - tokens, "awaits": awaits}
        self.state.trace(name, node.name, decided, began, ticket_id=self.ticket.id, **facts)
        if not isinstance(step, Go):
            return None
        if step.edge in FAILURES:
            self.failure = f"{name}: {step.outcome.error if step.outcome and step.outcome.error else step.edge}"
        elif not FAILURES.isdisjoint(node.outcomes):
            self.failure = ""
        if target := node.next.get(step.edge) or node.next.get(DEFAULT):
            return target
        raise Stuck(f"no edge for `{step.edge}`")

    def _count_visit(self, name: str, limit: int) -> None:
        control = self.ticket.control
        visits = control.visits.get(name, 0) + 1
        if visits > limit:
            raise Stuck(f"visited more than {limit} times")
        self.ticket = self.ticket.but(control=control.but(visits=control.visits | {name: visits}))

    def _apply(self, step: Step) -> dict[str, Any]:
        state, before = self.state, self.ticket
        changed: dict[str, Any] = {}
        if step.dialogue:
            changed |= _difference(state.dialogue, step.dialogue)
            state.dialogue = step.dialogue
        if step.findings:
            changed |= _difference(before.findings, step.findings)
            self.ticket = self.ticket.but(findings=step.findings)
        if step.outcome:
            changed |= _difference(before.outcome, step.outcome)
            self.ticket = self.ticket.but(outcome=step.outcome)
        if step.tried and (self.ticket.opened or self.ticket.findings.mode == "do"):
            tried = (*self.ticket.outcome.tried, step.tried)[-_TRIED_KEPT:]
            self.ticket = self.ticket.but(outcome=self.ticket.outcome.but(tried=tried))
        if step.tried and not self.ticket.opened:
            state.note_tried(step.tried)
        if isinstance(step, AwaitReview | AwaitEffect) and not self.ticket.opened:
            self.ticket = self.ticket.but(outcome=dispatched(self.ticket, self.context))
        if self.ticket.opened and not before.opened:
            used = self.ticket.findings.details.values()
            state.remember(loose={name: value for name, value in state.dialogue.loose.items() if value not in used})
        for other in step.others:
            state.put(other)
        state.flags += step.flags
        state.product_events += step.products
        return changed

    def _pause(self, name: str, step: Step) -> Awaited:
        now = self.state.turn.now
        pause = Pause(id=new_pause_id(), node=name, awaited=Awaited.PERSON, since=now)
        match step:
            case AskCustomer():
                pause = pause.but(awaited=step.awaited, prompt=step.prompt, detail=step.detail, asks=step.asks)
            case AwaitReview():
                pause = pause.but(awaited=Awaited.REVIEW, review=step.summary.but(tried=self.ticket.outcome.tried))
            case AwaitEffect(write=write):
                pause = pause.but(awaited=Awaited.EFFECT)
                self.state.effects.append(
                    Effect(
                        ticket_id=self.ticket.id,
                        pause_id=pause.id,
                        tool=write.tool,
                        arguments=write.arguments,
                        idempotency_key=step.key or f"{self.ticket.id}-{pause.id}",
                    )
                )
        if isinstance(step, AskCustomer | AwaitReview) and step.wake_after_s:
            pause = pause.but(wake_at=now + step.wake_after_s)
        outcome = self.ticket.outcome
        status = _STATUS_WHILE.get(pause.awaited, outcome.status)
        self.ticket = self.ticket.but(control=self.ticket.control.but(pause=pause), outcome=outcome.but(status=status))
        return pause.awaited

    def _say(self, step: Step) -> None:
        for reply in step.say:
            offers = step.offers if reply is step.say[-1] else ()
            if reply.kind is Kind.TICKET and not reply.ticket and self.ticket.opened:
                reply = reply.but(ticket=self.context.card(self.ticket))
                self.state.remember(focus=self.ticket.id, answered=None)
            self.state.say(reply, offers)

    async def _fork(self, fork: Fork) -> str:
        await (self._race(fork) if fork.wait == "first" else self._gather(fork))
        return fork.join

    def _branch(self, state: TurnState) -> "_Run":
        branch = _Run(self.ticket, state)
        branch.steps_left = self.steps_left
        return branch

    async def _gather(self, fork: Fork) -> None:
        branches = [self._branch(self.state) for _ in fork.parallel]
        walks = (branch._walk(name, fork.join) for branch, name in zip(branches, fork.parallel, strict=True))
        for failure in await asyncio.gather(*walks, return_exceptions=True):
            if failure:
                raise failure
        self.steps_left = min(branch.steps_left for branch in branches)
        if paused := {branch.ticket.control.pause.id for branch in branches if branch.ticket.control.pause}:
            self.state.effects = [effect for effect in self.state.effects if effect.pause_id not in paused]
            raise Stuck(_CANNOT_WAIT)
        findings = merged(self.ticket.findings, [branch.ticket.findings for branch in branches], fork)
        error = "; ".join(dict.fromkeys(b.ticket.outcome.error for b in branches if b.ticket.outcome.error))
        self.ticket = self.ticket.but(findings=findings, outcome=self.ticket.outcome.but(error=error))
        self.failure = next((branch.failure for branch in branches if branch.failure), "")

    async def _race(self, fork: Fork) -> None:
        """Each branch works on a copy of the turn, and only the winner's is kept."""
        dialogue, began = self.state.dialogue, perf_counter()
        branches = {name: self._branch(self.state.scratch()) for name in fork.parallel}
        verdicts: dict[str, str] = {}

        async def attempt(name: str, branch: _Run) -> None:
            try:
                await branch._walk(name, fork.join)
            except Stuck as stuck:
                branch.failure = str(stuck)
            if branch.ticket.control.pause:
                branch.failure = _CANNOT_WAIT
            if branch.failure:
                verdicts[name] = "failed"
            elif "won" not in verdicts.values():
                verdicts[name] = "won"
                for other in tasks.keys() - {name}:
                    tasks[other].cancel()

        async with asyncio.TaskGroup() as group:
            tasks = {name: group.create_task(attempt(name, branch)) for name, branch in branches.items()}
        self.steps_left = min(branch.steps_left for branch in branches.values())
        winner = next((name for name, verdict in verdicts.items() if verdict == "won"), None)
        for name, branch in branches.items():
            if name != winner:
                self._trace_loser(name, branch, verdicts.get(name, "cancelled"))
        if winner is None:
            raise Stuck("every branch failed: " + "; ".join(branch.failure for branch in branches.values()))
        read = {"after_ms": round((perf_counter() - began) * 1000)}
        self.state.trace(winner, BRANCH_STEP, "won", ticket_id=self.ticket.id, read=read)
        self.state.adopt(branches[winner].state, dialogue)
        self.ticket, self.failure = branches[winner].ticket, ""

    def _trace_loser(self, name: str, branch: "_Run", verdict: str) -> None:
        """As one step, so that no report takes what it found for something that the customer was told."""
        steps = branch.state.steps
        read: dict[str, Any] = {"path": [f"{step.node} → {step.decided}" for step in steps]}
        if verdict == "failed":
            read["error"] = branch.failure
            self.state.flags += branch.state.flags
        tokens = sum(step.tokens for step in steps)
        self.state.trace(name, BRANCH_STEP, verdict, ticket_id=self.ticket.id, read=read, tokens=tokens)


def _difference(before: Value, after: Value) -> dict[str, Any]:
    old = vars(before)
    return {name: to_jsonable_python(value) for name, value in vars(after).items() if value != old[name]}
