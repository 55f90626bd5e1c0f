"""From a password to a token, and from a token to its account."""

import asyncio
import time

from sqlalchemy import Connection

from bot.refusal import Refusal
from bot.settings import Settings
from bot.staff import keys
from bot.staff.passwords import password_matches
from bot.store import staff, tokens
from bot.store.database import Database
from bot.store.tokens import DAY_S, TokenKind
from bot.wire.staff import LoggedIn, Login, Staff


async def log_in(db: Database, settings: Settings, login: Login) -> LoggedIn:
    credentials = await db.read(staff.credentials, login.name)
    if not await asyncio.to_thread(password_matches, credentials[1] if credentials else None, login.password):
        raise _bad_login()
    return await db.write(_issue, login.name, credentials, settings.limits.staff_token_days * DAY_S)


def signed_in(conn: Connection, token: str, now: float) -> Staff:
    grant = tokens.find(conn, token, now)
    account = staff.find(conn, grant.subject, now) if grant and grant.kind == TokenKind.STAFF else None
    if account is None or account.disabled:
        raise Refusal("bad_token", "log in first: the token is missing, expired or revoked")
    return account


def caller(conn: Connection, token: str, now: float) -> Staff:
    """The REST API also takes API keys."""
    return keys.account_with(conn, token) if token.startswith(keys.KEY_PREFIX) else signed_in(conn, token, now)


def _issue(conn: Connection, name: str, checked: tuple[str, str] | None, lifetime: float) -> LoggedIn:
    now = time.time()
    # The password may have been changed while the old one was being checked.
    account = staff.find(conn, checked[0], now) if checked and checked == staff.credentials(conn, name) else None
    if account is None or account.disabled:
        raise _bad_login()
    return LoggedIn(token=tokens.issue(conn, TokenKind.STAFF, account.id, now + lifetime), staff=account)


def _bad_login() -> Refusal:
    return Refusal("bad_login", "the name or the password is wrong, or the account is disabled")
