"""Figures for Prometheus, and the log lines that follow a conversation."""

import logging
import time
from collections.abc import Awaitable, Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from sqlalchemy import Connection, func, select

from bot.events import Event
from bot.store.conversations import WITH_PEOPLE
from bot.store.database import Database
from bot.store.tables.conversations import conversations, outbox, tickets
from bot.wire.agent import HandoffEvent, TicketView
from graph.state.turn import Turn, TurnResult

log = logging.getLogger(__name__)

TakeTurn = Callable[[Turn], Awaitable[TurnResult]]


class Metrics:
    """Workers may share a port, so each one's series carry its name."""

    def __init__(self, db: Database, worker: str) -> None:
        self._db = db
        self._worker = worker
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        mine = ["worker"]
        self._turn_s = Histogram("kefu_turn_seconds", "Time in the graph", mine, registry=registry).labels(worker)
        self._tokens = Counter("kefu_model_tokens", "Tokens used", mine, registry=registry).labels(worker)
        self._replies = Counter("kefu_replies", "Replies worked out", [*mine, "kind"], registry=registry)
        self._flags = Counter("kefu_flagged_turns", "Turns flagged in their trace", [*mine, "flag"], registry=registry)
        self._handoffs = Counter("kefu_handoffs", "Handoffs", [*mine, "reason"], registry=registry)
        self.sockets = Gauge("kefu_sockets", "Open sockets", [*mine, "namespace"], registry=registry)
        self._backlog = Gauge("kefu_backlog", "What waits in the store, over all workers", ["what"], registry=registry)

    def measuring(self, take_turn: TakeTurn) -> TakeTurn:
        async def measured(turn: Turn) -> TurnResult:
            started = time.perf_counter()
            result = await take_turn(turn)
            self._turn_s.observe(time.perf_counter() - started)
            self._tokens.inc(sum(step.tokens for step in result.trace.steps))
            for reply in result.replies:
                self._replies.labels(self._worker, reply.kind).inc()
            for flag in result.trace.flags:
                self._flags.labels(self._worker, flag).inc()
            return result

        return measured

    def count_tokens(self, tokens: int) -> None:
        """Those used outside a turn."""
        self._tokens.inc(tokens)

    def notice(self, events: list[Event]) -> None:
        for event in events:
            match event.payload:
                case HandoffEvent() as handoff:
                    self._handoffs.labels(self._worker, handoff.reason).inc()
                    log.info(
                        "handed off to %s: %s",
                        handoff.team,
                        handoff.reason,
                        extra={"conversation_id": handoff.session_id},
                    )
                case TicketView() as ticket:
                    ids = {"conversation_id": ticket.session_id, "ticket_id": ticket.ticket_id}
                    log.info("ticket is %s", ticket.status, extra=ids)

    async def exposition(self) -> bytes:
        for what, count in (await self._db.read(_backlog)).items():
            self._backlog.labels(what).set(count)
        return generate_latest(self._registry)


def _backlog(conn: Connection) -> dict[str, int]:
    counted = {
        **{str(holder): conversations.c.holder == holder for holder in WITH_PEOPLE},
        "turns": conversations.c.lease_until.is_not(None),
        "reviews": tickets.c.review_since.is_not(None),
        "outbox": outbox.c.id.is_not(None),
    }
    return {what: conn.execute(select(func.count()).where(which)).scalar_one() for what, which in counted.items()}
