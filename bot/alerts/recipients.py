"""The robots and mailboxes that get alerts, and the alerts that wait for each."""

import re
import secrets
import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update
from yarl import URL

from bot.conversation.work import Work
from bot.reach import checked_url
from bot.refusal import Refusal
from bot.settings.integrations import WebhookSettings
from bot.store import outbox, staff
from bot.store.outbox import OutboxItem
from bot.store.shared_state import upsert
from bot.store.tables.conversations import outbox as outbox_table
from bot.store.tables.desk import alert_recipients, alerts
from bot.wire.deadlines import AlertKind, DeadlinePassed, Recipient, RecipientChoices, RecipientList, RecipientSetup

TOPIC = "alert"
MOST = 50
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]+(\.[\w-]+)+", re.ASCII)
_c, _a = alert_recipients.c, alerts.c


class StoredRecipient(NamedTuple):
    id: str
    choices: RecipientChoices
    address: str
    secret: str
    failures: int


def every(conn: Connection, *, only: str | None = None, lock: bool = False) -> list[StoredRecipient]:
    query = select(*_c[StoredRecipient._fields]).where(*([] if only is None else [_c.id == only])).order_by(_c.id)
    rows = conn.execute(query.with_for_update() if lock else query)
    return [StoredRecipient(key, RecipientChoices.model_validate_json(choices), *rest) for key, choices, *rest in rows]


def get(conn: Connection, recipient_id: str) -> StoredRecipient:
    if not (found := every(conn, only=recipient_id)):
        raise Refusal("not_found", "there is no such recipient")
    return found[0]


def listed(conn: Connection) -> RecipientList:
    waiting = select(func.count()).where(_a.recipient_id == _c.id).scalar_subquery()
    rows = conn.execute(select(alert_recipients, waiting.label("waiting")).order_by(_c.created_at)).mappings()
    return RecipientList(items=[_view(dict(row)) for row in rows])


def shown(conn: Connection, recipient_id: str) -> Recipient:
    key = get(conn, recipient_id).id
    return next(one for one in listed(conn).items if one.id == key)


def _view(row: dict[str, Any]) -> Recipient:
    choices, address = RecipientChoices.model_validate_json(row["choices"]), row["address"]
    if choices.kind is not AlertKind.EMAIL:
        address = f"{URL(address).host}/…{address[-4:]}"
    return Recipient(**row | dict(choices) | {"address": address, "signed": bool(row["secret"])})


def save(conn: Connection, settings: WebhookSettings, setup: RecipientSetup, recipient_id: str | None) -> Recipient:
    old = None if recipient_id is None else get(conn, recipient_id)
    address = _checked_address(setup.kind, setup.address or (old.address if old else ""), settings)
    others = [one for one in every(conn) if one.id != recipient_id]
    if any(one.address == address for one in others):
        raise Refusal("same_address", "another recipient has this address; give that one more teams instead")
    if len(others) >= MOST:
        raise Refusal("too_many", f"there can be {MOST} recipients")
    if unknown := set(setup.teams) - set(staff.team_names(conn)):
        raise Refusal("unknown_team", f"there is no team named {min(unknown)}")
    values = {
        "choices": setup.model_dump_json(exclude={"address", "secret"}),
        "address": address,
        "secret": (old.secret if old else "") if setup.secret is None else setup.secret,
        "failures": 0,
        "error": None,
        "error_detail": None,
    }
    key = old.id if old else secrets.token_hex(8)
    if old:
        conn.execute(update(alert_recipients).where(_c.id == key).values(values))
        if old.failures:
            # What was held up by a wrong address goes out now, and not at the next retry.
            idle = (outbox_table.c.id == _item_id(key), outbox_table.c.owner.is_(None))
            conn.execute(update(outbox_table).where(*idle).values(due_at=time.time()))
    else:
        conn.execute(insert(alert_recipients), values | {"id": key, "created_at": time.time()})
    return shown(conn, key)


def _checked_address(kind: AlertKind, address: str, settings: WebhookSettings) -> str:
    if kind is AlertKind.EMAIL:
        if not _EMAIL.fullmatch(address):
            raise Refusal("bad_email", "address: give one email address")
    else:
        checked_url(address, settings)
    return address


def remove(conn: Connection, recipient_id: str) -> None:
    conn.execute(delete(alert_recipients).where(_c.id == get(conn, recipient_id).id))
    conn.execute(delete(alerts).where(_a.recipient_id == recipient_id))
    outbox.remove(conn, _item_id(recipient_id))


def enqueue(work: Work) -> None:
    """A recipient has one outbox item however many alerts wait, so one worker at a time writes to it."""
    for event in work.events:
        if isinstance(passed := event.payload, DeadlinePassed):
            for recipient in every(work.conn, lock=True):
                if _wants(recipient.choices, passed):
                    _add(work, recipient.id, passed)


def _wants(choices: RecipientChoices, passed: DeadlinePassed) -> bool:
    theirs = not choices.teams or passed.team in choices.teams or passed.escalated_to in choices.teams
    return choices.enabled and theirs and passed.stage in choices.stages


def _add(work: Work, recipient_id: str, passed: DeadlinePassed) -> None:
    alert = {"id": secrets.token_hex(8), "recipient_id": recipient_id, "conversation_id": passed.session_id}
    work.conn.execute(insert(alerts), alert | {"at": work.now, "body": passed.model_dump_json()})
    item = OutboxItem(_item_id(recipient_id), TOPIC, None, recipient_id)
    work.conn.execute(
        upsert(work.conn, outbox_table).values(**item._asdict(), due_at=work.now).on_conflict_do_nothing()
    )
    work.has_outbox_items = True


def _item_id(recipient_id: str) -> str:
    return f"{TOPIC}:{recipient_id}"
