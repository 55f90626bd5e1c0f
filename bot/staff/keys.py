"""API keys. One acts as an account with its role and no team, and only its digest is stored."""

import secrets
import time

from sqlalchemy import ColumnElement, Connection, insert, select, update

from bot.refusal import Refusal
from bot.store.paging import newest_first, next_cursor
from bot.store.tables.integrations import api_keys
from bot.store.tokens import digest_of
from bot.wire.integrations import ApiKey, ApiKeyList, NewKey
from bot.wire.paging import PageQuery
from bot.wire.staff import Staff

KEY_PREFIX = "kefu_key_"
ACCOUNT_PREFIX = "key:"
_c = api_keys.c


def add(conn: Connection, new: NewKey, author: str) -> ApiKey:
    key = KEY_PREFIX + secrets.token_urlsafe(32)
    made = ApiKey(**dict(new), id=secrets.token_hex(8), created_by=author, created_at=time.time(), key=key)
    conn.execute(insert(api_keys), made.model_dump(exclude={"key"}) | {"digest": digest_of(key)})
    return made


def page_of(conn: Connection, page: PageQuery) -> ApiKeyList:
    rows = conn.execute(newest_first(select(api_keys), _c.created_at, _c.id, page)).mappings()
    found = [ApiKey(**row) for row in rows]
    return ApiKeyList(items=found[: page.limit], next=next_cursor([(key.created_at, key.id) for key in found], page))


def revoke(conn: Connection, key_id: str) -> None:
    if not conn.execute(
        update(api_keys).where(_c.id == key_id, _c.revoked_at.is_(None)).values(revoked_at=time.time())
    ).rowcount:
        raise Refusal("not_found", "there is no such key, or it is already revoked")


def account_with(conn: Connection, key: str) -> Staff:
    return _account(conn, _c.digest == digest_of(key))


def account_named(conn: Connection, account_id: str) -> Staff:
    return _account(conn, _c.id == account_id.removeprefix(ACCOUNT_PREFIX))


def _account(conn: Connection, which: ColumnElement[bool]) -> Staff:
    row = conn.execute(select(api_keys).where(which, _c.revoked_at.is_(None))).first()
    if row is None:
        raise Refusal("bad_token", "this API key does not exist, or is revoked")
    return Staff(
        id=ACCOUNT_PREFIX + row.id,
        name=ACCOUNT_PREFIX + row.name,
        display_name=row.name,
        role=row.role,
        teams=[],
        capacity=0,
        disabled=False,
        away=False,
        connected=False,
    )
