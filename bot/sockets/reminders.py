"""What connected customers are told unasked: their place in the queue, and now and then the log's head."""

import asyncio
import time
from collections import Counter

from sqlalchemy import Connection, select

from bot.events import chat_room
from bot.events.rooms import Client
from bot.sockets.chat import ChatNamespace
from bot.store import conversations
from bot.store.tables.conversations import conversations as table
from bot.wire.chat import Head, Status
from graph.values import Holder

HEADS_AT_ONCE = 100


async def tell_places(chat: ChatNamespace) -> None:
    if not chat.clients:
        return
    rooms, ahead, asked_at = chat.context.rooms, Counter[str](), time.monotonic()
    for conversation_id, team in await chat.context.db.read(conversations.queue):
        ahead[team] += 1
        for client in rooms.members(chat_room(conversation_id)):
            if client.place != ahead[team] and _is_news(client, asked_at):
                client.place = ahead[team]
                rooms.send(client, "status", Status(status=Holder.QUEUED, position=client.place))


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
    rows = conn.execute(select(c.id, c.seq, c.holder, c.agent_name).where(c.id.in_(conversation_ids)))
    return {key: Head(seq=seq, status=holder, agent_name=name) for key, seq, holder, name in rows}
