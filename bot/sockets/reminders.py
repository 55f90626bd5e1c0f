"""What connected customers are told unasked: their place in the queue, and now and then the log's head."""

import asyncio
import time

from sqlalchemy import Connection, select

from bot.events import chat_room
from bot.events.rooms import Client
from bot.sockets.chat import ChatNamespace
from bot.store import queues
from bot.store.tables.conversations import conversations as table
from bot.wire.chat import Head, Status
from graph.values import Holder

HEADS_AT_ONCE = 100
# These hear of every step. Telling the whole queue would make each claim cost as much as the queue is long.
FRONT = 30
# Those behind them hear when their place has changed by this share.
NOTICEABLE = 0.05


async def tell_places(chat: ChatNamespace, most: int | None) -> None:
    """To the first `most` of each team's queue."""
    if not chat.clients:
        return
    rooms, asked_at = chat.context.rooms, time.monotonic()
    for conversation_id, place in await chat.context.db.read(_places, most):
        for client in rooms.members(chat_room(conversation_id)):
            if abs((client.place or 0) - place) > (place * NOTICEABLE if place > FRONT else 0) and _is_news(
                client, asked_at
            ):
                client.place = place
                rooms.send(client, "status", Status(status=Holder.QUEUED, position=place))


def _places(conn: Connection, most: int | None) -> list[tuple[str, int]]:
    fronts = (queues.front(conn, team, most) for team in queues.teams(conn))
    return [(waiting.id, place) for front in fronts for place, waiting in enumerate(front, 1)]


def _is_news(client: Client, asked_at: float) -> bool:
    """What was read before the client's last `status` event may be older than that event."""
    return client.moved_at < asked_at and not client.holds


async def tell_heads(chat: ChatNamespace) -> None:
    """Spread over half the period, so that many idle sockets never stall the active ones."""
    context, clients = chat.context, list(chat.clients.values())
    starts = range(0, len(clients), HEADS_AT_ONCE)
    for start in starts:
        some = clients[start : start + HEADS_AT_ONCE]
        asked_at = time.monotonic()
        heads = await context.db.read(_heads, [client.subject for client in some])
        for client in some:
            if (
                (head := heads.get(client.subject))
                and _is_news(client, asked_at)
                and not context.rooms.drop_if_slow(client)
            ):
                place = client.place if head.status is Holder.QUEUED else None
                context.rooms.send(client, "head", head.model_copy(update={"position": place}) if place else head)
        await asyncio.sleep(context.settings.timing.head_s / 2 / len(starts))


def _heads(conn: Connection, conversation_ids: list[str]) -> dict[str, Head]:
    c = table.c
    rows = conn.execute(select(c.id, c.seq, c.holder, c.agent_name, c.left_message).where(c.id.in_(conversation_ids)))
    return {
        key: Head(seq=seq, status=holder, agent_name=name, left_message=left or None)
        for key, seq, holder, name, left in rows
    }
