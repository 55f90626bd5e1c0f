"""Sending the alerts that wait, several to a message, and no faster than the robots allow."""

import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import aiohttp
from sqlalchemy import Connection, delete, select, update

from bot.alerts import recipients, robots
from bot.alerts.recipients import StoredRecipient
from bot.alerts.wording import describe
from bot.reach import GuardedResolver, checked_url
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store import deadlines, outbox
from bot.store.database import Database
from bot.store.outbox import OutboxItem
from bot.store.tables.desk import alert_recipients, alerts
from bot.texts import text
from bot.wire.deadlines import AlertKind, DeadlinePassed, DeadlineStage, Recipient

# WeCom and DingTalk take 20 messages a minute, and DingTalk then refuses for ten minutes.
ROBOT_GAP_S = 4
EMAIL_GAP_S = 60
RETRY_AFTER_S = (5, 30, 120, 600)
GIVE_UP_AFTER_S = 86_400
_READ_AT_ONCE = 100
_EMAIL_BYTES = 50_000
_DETAIL_CHARS = 200
_c, _a = alert_recipients.c, alerts.c

# To an address, a subject and a text. It raises a `Refusal`.
SendMail = Callable[[str, str, str], Awaitable[None]]


class Batch(NamedTuple):
    recipient: StoredRecipient
    lines: list[str]
    # Those that the lines tell of, and those that are no longer worth telling.
    told: list[str]
    stale: list[str]


class AlertSender:
    def __init__(self, db: Database, settings: Settings, send_mail: SendMail) -> None:
        self._db, self._settings, self._send_mail = db, settings, send_mail
        self._http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=GuardedResolver(settings.webhooks)),
            timeout=aiohttp.ClientTimeout(settings.webhooks.timeout_s),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def close(self) -> None:
        await self._http.close()

    async def deliver(self, item: OutboxItem) -> None:
        batch = await self._db.read(_next_batch, self._settings, item.payload)
        failure = await self._send(batch.recipient, batch.lines) if batch and batch.lines else None
        await self._db.write(_record, item, batch, failure)

    async def test(self, recipient_id: str) -> Recipient:
        recipient = await self._db.read(recipients.get, recipient_id)
        failure = await self._send(
            recipient, [text(recipient.choices.language or self._settings.language, "alert.test")]
        )
        await self._db.write(_note_result, recipient.id, failure)
        return await self._db.read(recipients.shown, recipient.id)

    async def _send(self, recipient: StoredRecipient, lines: list[str]) -> Refusal | None:
        kind, content = recipient.choices.kind, "\n".join(lines)
        try:
            if kind is AlertKind.EMAIL:
                language = recipient.choices.language or self._settings.language
                many = text(language, "alert.subject", count=len(lines))
                await self._send_mail(recipient.address, many if lines[1:] else content.partition("\n")[0], content)
            else:
                url = checked_url(recipient.address, self._settings.webhooks)
                await robots.post(self._http, kind, url, recipient.secret, content)
        except Refusal as failure:
            return failure
        return None


def _next_batch(conn: Connection, settings: Settings, recipient_id: str) -> Batch | None:
    if not (found := recipients.every(conn, only=recipient_id)):
        return None
    batch, choices = Batch(found[0], [], [], []), found[0].choices
    room = _EMAIL_BYTES if choices.kind is AlertKind.EMAIL else robots.TEXT_BYTES
    waiting = select(_a.id, _a.at, _a.body).where(_a.recipient_id == recipient_id).order_by(_a.at).limit(_READ_AT_ONCE)
    for key, at, body in conn.execute(waiting).all():
        passed = DeadlinePassed.model_validate_json(body)
        if not choices.enabled or at < time.time() - GIVE_UP_AFTER_S or _is_overtaken(conn, passed, choices.stages):
            batch.stale.append(key)
            continue
        line = describe(conn, settings, choices.language or settings.language, passed)
        if (room := room - len(line.encode()) - 1) < 0 and batch.lines:
            break
        batch.lines.append(line)
        batch.told.append(key)
    return batch


def _is_overtaken(conn: Connection, passed: DeadlinePassed, stages: list[DeadlineStage]) -> bool:
    """A warning is no use once the work is done, or once a later alert says that it is late."""
    if passed.stage == "missed":
        return False
    clock = deadlines.find(conn, passed.id)
    return clock is None or not clock.running or (clock.missed and "missed" in stages)


def _record(conn: Connection, item: OutboxItem, batch: Batch | None, failure: Refusal | None) -> None:
    # Under this lock no alert can be added between finding none and removing the item.
    if not recipients.every(conn, only=item.payload, lock=True) or batch is None:
        outbox.remove(conn, item.id)
        return
    recipient = batch.recipient
    conn.execute(delete(alerts).where(_a.id.in_(batch.stale if failure else batch.stale + batch.told)))
    if batch.lines:
        _note_result(conn, recipient.id, failure)
        # The item stays even with nothing left, and so keeps the next message from coming too soon.
        gap = EMAIL_GAP_S if recipient.choices.kind is AlertKind.EMAIL else ROBOT_GAP_S
        wait = RETRY_AFTER_S[min(recipient.failures, len(RETRY_AFTER_S) - 1)] if failure else gap
        outbox.postpone(conn, item.id, time.time() + wait)
    elif conn.execute(select(_a.id).where(_a.recipient_id == recipient.id).limit(1)).first():
        outbox.postpone(conn, item.id, time.time())
    else:
        outbox.remove(conn, item.id)


def _note_result(conn: Connection, recipient_id: str, failure: Refusal | None) -> None:
    this = update(alert_recipients).where(_c.id == recipient_id)
    if failure:
        detail = "".join(filter(str.isprintable, failure.message[:_DETAIL_CHARS]))
        conn.execute(this.values(failures=_c.failures + 1, error=failure.code, error_detail=detail))
    else:
        conn.execute(this.values(failures=0, error=None, error_detail=None, sent_at=time.time()))
