"""Stored webhooks, and their delivery log."""

import base64
import json
import secrets
import time

from sqlalchemy import Connection, RowMapping, delete, insert, select, update

from bot.refusal import Refusal
from bot.store import outbox
from bot.store.outbox import OutboxItem
from bot.store.paging import newest_first, next_cursor
from bot.store.tables.integrations import deliveries, webhooks
from bot.wire.integrations import Delivery, DeliveryList, Webhook, WebhookList, WebhookSetup
from bot.wire.paging import PageQuery

TOPIC = "webhook"
_c, _d = webhooks.c, deliveries.c


def _shown(row: RowMapping) -> Webhook:
    return Webhook(**{**row, "events": json.loads(row["events"]), "secret": None})


def enabled(conn: Connection) -> list[Webhook]:
    return [_shown(row) for row in conn.execute(select(webhooks).where(_c.enabled)).mappings()]


def page_of(conn: Connection, page: PageQuery) -> WebhookList:
    found = [_shown(row) for row in conn.execute(newest_first(select(webhooks), _c.created_at, _c.id, page)).mappings()]
    return WebhookList(items=found[: page.limit], next=next_cursor([(one.created_at, one.id) for one in found], page))


def get(conn: Connection, webhook_id: str) -> Webhook:
    row = conn.execute(select(webhooks).where(_c.id == webhook_id)).mappings().first()
    if row is None:
        raise Refusal("not_found", "there is no such webhook")
    return _shown(row)


def add(conn: Connection, setup: WebhookSetup) -> Webhook:
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    made = Webhook(**dict(setup), id=secrets.token_hex(8), created_at=time.time(), secret=secret)
    conn.execute(insert(webhooks), made.model_dump() | {"events": json.dumps(made.events)})
    return made


def change(conn: Connection, webhook_id: str, setup: WebhookSetup) -> Webhook:
    conn.execute(
        update(webhooks).where(_c.id == webhook_id).values(setup.model_dump() | {"events": json.dumps(setup.events)})
    )
    return get(conn, webhook_id)


def remove(conn: Connection, webhook_id: str) -> None:
    conn.execute(delete(webhooks).where(_c.id == get(conn, webhook_id).id))
    conn.execute(delete(deliveries).where(_d.webhook_id == webhook_id))


def enqueue(conn: Connection, webhook_id: str, conversation_id: str, event: str, body: str, now: float) -> None:
    delivery_id = f"msg_{secrets.token_hex(12)}"
    about = {"id": delivery_id, "webhook_id": webhook_id, "conversation_id": conversation_id, "event": event}
    conn.execute(insert(deliveries), about | {"body": body, "state": "pending", "attempts": 0, "created_at": now})
    outbox.add(conn, OutboxItem(delivery_id, TOPIC, conversation_id, ""), now)


def deliveries_of(conn: Connection, webhook_id: str, page: PageQuery) -> DeliveryList:
    theirs = select(deliveries).where(_d.webhook_id == get(conn, webhook_id).id)
    found = [Delivery(**row) for row in conn.execute(newest_first(theirs, _d.created_at, _d.id, page)).mappings()]
    return DeliveryList(items=found[: page.limit], next=next_cursor([(one.created_at, one.id) for one in found], page))


def resend(conn: Connection, delivery_id: str) -> None:
    """Under the same id, so that a receiver which did get it can tell."""
    again = update(deliveries).where(_d.id == delivery_id).values(state="pending").returning(_d.conversation_id)
    conversation_id = conn.execute(again).scalar()
    if conversation_id is None:
        raise Refusal("not_found", "there is no such delivery")
    outbox.remove(conn, delivery_id)
    outbox.add(conn, OutboxItem(delivery_id, TOPIC, conversation_id, ""), time.time())
