"""Sending webhooks: queued in the transaction that caused them, and signed as Standard Webhooks describes."""

import time
from datetime import UTC, datetime

import aiohttp
from pydantic_core import to_json
from sqlalchemy import Connection, Row, select, update

from bot.conversation.work import Work
from bot.events import Event
from bot.reach import GuardedResolver, checked_url
from bot.refusal import Refusal
from bot.settings.integrations import WebhookSettings
from bot.store import outbox
from bot.store.database import Database
from bot.store.outbox import OutboxItem
from bot.store.tables import integrations as tables
from bot.webhooks import subscriptions
from bot.wire.agent import HandoffEvent, StaffMessage, TicketView
from bot.wire.integrations import Webhook, WebhookEvent, WebhookMessage
from bot.wire.tickets import TicketComment

_d, _w = tables.deliveries.c, tables.webhooks.c


class Dispatcher:
    def __init__(self, db: Database, settings: WebhookSettings) -> None:
        self._db = db
        self._settings = settings
        # A copy, so that a turn need not query for them. Other workers see a change at their next refresh.
        self._enabled: list[Webhook] = []
        self._http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=GuardedResolver(settings)),
            timeout=aiohttp.ClientTimeout(settings.timeout_s),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def refresh(self) -> None:
        self._enabled = await self._db.read(subscriptions.enabled)

    async def close(self) -> None:
        await self._http.close()

    def enqueue(self, work: Work) -> None:
        if not self._enabled:
            return
        for name, data in filter(None, (_as_webhook(work, event) for event in work.events)):
            sent = {"type": name, "timestamp": datetime.fromtimestamp(work.now, UTC), "data": data}
            body = to_json(sent, exclude_none=True).decode()
            for webhook in self._enabled:
                if name in webhook.events:
                    subscriptions.enqueue(work.conn, webhook.id, data.session_id or "", name, body, work.now)
                    work.has_outbox_items = True

    async def deliver(self, item: OutboxItem) -> None:
        due = await self._db.read(_due, item.id)
        if due is None or not due.enabled:
            await self._db.write(_record, item.id, "failed", "the webhook is turned off", None)
            return
        delivered, result = await self._post(item.id, due.url, due.secret, due.body)
        waits = self._settings.retry_after_s[item.attempts - 1 :]
        if delivered or not waits:
            await self._db.write(_record, item.id, "delivered" if delivered else "failed", result, None)
        else:
            await self._db.write(_record, item.id, "pending", result, time.time() + waits[0])

    async def _post(self, delivery_id: str, url: str, secret: str, body: str) -> tuple[bool, str]:
        from standardwebhooks import Webhook as Signer

        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": delivery_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(secret).sign(delivery_id, now, body),
        }
        try:
            # A redirect could lead anywhere, so it counts as a failure.
            target = checked_url(url, self._settings)
            async with self._http.post(target, data=body.encode(), headers=headers, allow_redirects=False) as response:
                return 200 <= response.status < 300, str(response.status)
        except Refusal as refusal:
            return False, refusal.message
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            return False, type(error).__name__


def _as_webhook(
    work: Work, event: Event
) -> tuple[WebhookEvent, HandoffEvent | WebhookMessage | TicketView | TicketComment] | None:
    match event.built():
        case StaffMessage() as message if message.seq:
            conversation = work.open(message.session_id)
            where = {"channel": conversation.channel, "thread": conversation.thread, "delivery": None}
            return "message.created", WebhookMessage.model_validate(dict(message) | where)
        case HandoffEvent() as handoff:
            return "handoff.requested", handoff
        case TicketView() as ticket:
            return "ticket.created" if ticket.revision == 1 else "ticket.updated", ticket
        case TicketComment() as comment:
            return "ticket.commented", comment
    return None


def _due(conn: Connection, delivery_id: str) -> Row[str, str, bool, str] | None:
    return conn.execute(
        select(_w.url, _w.secret, _w.enabled, _d.body).where(_d.id == delivery_id, _w.id == _d.webhook_id)
    ).first()


def _record(conn: Connection, delivery_id: str, state: str, result: str, retry_at: float | None) -> None:
    tried = {"state": state, "result": result, "attempts": _d.attempts + 1, "tried_at": time.time()}
    conn.execute(update(tables.deliveries).where(_d.id == delivery_id).values(tried))
    if retry_at is None:
        outbox.remove(conn, delivery_id)
    else:
        outbox.postpone(conn, delivery_id, retry_at)
