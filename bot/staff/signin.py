"""From a password to a token, and from a token to its account."""

import asyncio
import time

from sqlalchemy import Connection

from bot.refusal import Refusal
from bot.settings import Settings
from bot.staff import keys
from bot.staff.passwords import hash_password, password_matches
from bot.store import staff, tokens
from bot.store.database import Database
from bot.store.tokens import DAY_S, TokenKind
from bot.wire.staff import LoggedIn, Login, PasswordChange, Staff


async def log_in(db: Database, settings: Settings, login: Login) -> LoggedIn:
    credentials = await db.read(staff.credentials, login.name)
    if not await asyncio.to_thread(password_matches, credentials[1] if credentials else None, login.password):
        raise _bad_login()
    return await db.write(_issue, login.name, credentials, settings.limits.staff_token_days * DAY_S)


async def change_password(db: Database, account: Staff, change: PasswordChange, token: str) -> list[str]:
    """Returns the digests of the account's other tokens, which it revokes."""
    if account.id.startswith(keys.ACCOUNT_PREFIX):
        raise Refusal("forbidden", "an API key has no password")
    checked = await db.read(staff.credentials, account.name)
    if not await asyncio.to_thread(password_matches, checked[1] if checked else None, change.current):
        raise Refusal("wrong_password", "the current password is wrong")
    password_hash = await asyncio.to_thread(hash_password, change.password)

    def replace(conn: Connection) -> list[str]:
        staff.lock(conn, account.id)
        # An admin may have reset it meanwhile, which revokes this token.
        signed_in(conn, token, time.time())
        staff.change(conn, account.id, password_hash=password_hash)
        return tokens.revoke_others(conn, account.id, tokens.digest_of(token))

    return await db.write(replace)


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
