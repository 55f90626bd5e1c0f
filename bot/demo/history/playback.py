"""Playing a conversation at a chosen time, through the same units of work and the same graph as a live one."""

import asyncio
import json
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlalchemy import Connection

from bot.conversation import admission, customer, holding, ticketing
from bot.conversation.transcript import feed
from bot.conversation.work import Work, read_conversation
from bot.settings import Settings
from bot.store import log, tickets
from bot.store.log import LogEntry
from bot.turns.begin import begin_if_ours
from bot.turns.commit import commit_turn
from bot.wire.agent import Decide, StaffSend
from bot.wire.chat import Action, Feedback, Rate, Send
from graph.state.inputs import EffectFinished
from graph.state.turn import Effect, Turn, TurnResult
from graph.values import Holder, Kind, Language, TicketStatus, Verdict

_WORKER = "player"


@dataclass(frozen=True)
class DeskActions:
    """The desk's units of work. They are handed in, because one feature imports no other."""

    claim: Callable[[Work, str, str], object]
    send: Callable[[Work, str, StaffSend], object]
    close: Callable[[Work, str, str], object]
    decide: Callable[[Work, str, Decide], object]


@dataclass(frozen=True)
class PlaybackSetup:
    settings: Settings
    desk: DeskActions
    # Runs a unit of work in a transaction.
    write: Callable[[Callable[[Connection], Any]], Any]
    take_turn: Callable[[Turn], Awaitable[TurnResult]]
    # Stands in for the outbox worker. Without it, a write to the shop stays in the outbox.
    perform: Callable[[Effect], EffectFinished] | None = None


class Played:
    """No event is published, so nobody sees it happen."""

    def __init__(self, setup: PlaybackSetup, now: float, channel: str, language: Language) -> None:
        self._setup = setup
        self.now = now
        # How long the bot takes over a turn. With None, it is the time that the graph really takes.
        self.thinking_s: float | None = None
        self.id: str = self._do(admission.start, channel, language).id

    def after(self, seconds: float) -> Self:
        self.now += seconds
        return self

    @property
    def holder(self) -> Holder:
        holder: Holder = self._setup.write(lambda conn: read_conversation(conn, self.id).holder)
        return holder

    def last(self, kind: Kind | None = None) -> LogEntry | None:
        said: list[LogEntry] = self._setup.write(lambda conn: log.before_seq(conn, self.id, log.END, 100))
        return next((entry for entry in reversed(said) if kind in (None, entry.kind)), None)

    async def signs_in(self, identity: admission.Identity) -> None:
        await self.act(lambda work: admission.identify(work.open(self.id), identity))

    async def picks(self, index: int) -> None:
        """Nothing happens unless the bot has just asked the customer to choose."""
        if (asked := self.last()) and asked.kind in (Kind.CHOICES, Kind.ASK) and asked.extras:
            await self.says(json.loads(asked.extras)["choices"][index]["text"])

    async def says(self, text: str) -> None:
        await self.act(customer.send, self.id, Send(client_id=secrets.token_hex(8), text=text))

    async def presses_button(self) -> None:
        await self.act(customer.ask_for_person, self.id, Action(client_id=secrets.token_hex(8)))

    async def leaves_queue(self) -> None:
        await self.act(customer.leave_queue, self.id, Action(client_id=secrets.token_hex(8)))

    async def votes(self, helpful: bool) -> None:
        if (answer := self.last(Kind.ANSWER)) and answer.seq:
            await self.act(customer.give_feedback, self.id, Feedback(seq=answer.seq, helpful=helpful))

    async def rates(self, score: int, comment: str = "") -> None:
        if (request := self.last(Kind.RATING)) and request.seq:
            await self.act(customer.rate, self.id, Rate(seq=request.seq, score=score, comment=comment))

    async def is_claimed(self, agent_id: str) -> None:
        await self.act(self._setup.desk.claim, agent_id, self.id)

    async def is_told(self, agent_id: str, text: str) -> None:
        await self.act(
            self._setup.desk.send, agent_id, StaffSend(session_id=self.id, client_id=secrets.token_hex(8), text=text)
        )

    async def is_closed(self, agent_id: str) -> None:
        def close_tickets(work: Work) -> None:
            for stored in tickets.of_conversation(work.conn, self.id):
                if stored.outline.status is TicketStatus.WITH_PERSON:
                    ticketing.edit(work, stored, agent_id, status=TicketStatus.CLOSED)

        await self.act(self._setup.desk.close, agent_id, self.id)
        await self.act(close_tickets)

    async def is_decided(self, agent_id: str, verdict: Verdict, note: str = "") -> None:
        for stored in self._setup.write(lambda conn: tickets.of_conversation(conn, self.id)):
            if stored.review_since:
                ids = {"ticket_id": stored.outline.id, "pause_id": stored.outline.pause_id}
                await self.act(self._setup.desk.decide, agent_id, Decide(**ids, decision=verdict, note=note))

    async def goes_idle(self) -> None:
        if self.holder is Holder.BOT:
            self.after(self._setup.settings.desk.close_idle_after_s)
            await self.act(lambda work: holding.move(work, work.open(self.id), Holder.CLOSED, "idle"))

    async def act(self, unit: Callable[..., object], *args: object) -> None:
        """Runs a unit, and then the turn that it calls for."""
        self._do(unit, *args)
        # A turn whose text is known never waits, and real chats may share the event loop.
        await asyncio.sleep(0)
        if begun := self._setup.write(lambda conn: begin_if_ours(conn, self.id, _WORKER)):
            began = time.perf_counter()
            result = await self._setup.take_turn(replace(begun.turn, now=self.now))
            self.now += time.perf_counter() - began if self.thinking_s is None else self.thinking_s
            self._do(commit_turn, begun, result, False)
            for finished in map(self._setup.perform, result.effects) if self._setup.perform else ():
                await self.after(1).act(lambda work, given: feed(work, work.open(self.id), given), finished)

    def _do(self, unit: Callable[..., Any], *args: object) -> Any:
        def job(conn: Connection) -> Any:
            work = Work(conn, self._setup.settings, _WORKER)
            work.now = self.now
            result = unit(work, *args)
            work.finish()
            return result

        return self._setup.write(job)
