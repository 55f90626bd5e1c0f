"""Bearer tokens. Only their digests are stored."""

import hashlib
import secrets
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from bot.store.tables.staff import tokens

DAY_S = 86_400


class TokenKind(StrEnum):
    CUSTOMER = "customer"
    STAFF = "staff"
    # A customer's that has been replaced. It opens nothing unless their identity comes with it.
    RETIRED = "retired"


class Grant(NamedTuple):
    digest: str
    kind: TokenKind
    subject: str
    expires_at: float


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue(conn: Connection, kind: TokenKind, subject: str, expires_at: float) -> str:
    token = secrets.token_urlsafe(32)
    conn.execute(insert(tokens), Grant(digest_of(token), kind, subject, expires_at)._asdict())
    return token


def find(conn: Connection, token: str, now: float) -> Grant | None:
    row = conn.execute(select(tokens).where(tokens.c.digest == digest_of(token), tokens.c.expires_at > now)).first()
    return Grant(*row) if row else None


def still_valid(conn: Connection, digests: list[str], now: float) -> set[str]:
    query = select(tokens.c.digest).where(tokens.c.digest.in_(digests), tokens.c.expires_at > now)
    return set(conn.execute(query).scalars())


def extend(conn: Connection, digest: str, expires_at: float) -> None:
    conn.execute(update(tokens).where(tokens.c.digest == digest).values(expires_at=expires_at))


def retire(conn: Connection, digest: str) -> None:
    conn.execute(update(tokens).where(tokens.c.digest == digest).values(kind=TokenKind.RETIRED))


def retire_all(conn: Connection, subject: str) -> list[str]:
    """Returns their digests."""
    retiring = update(tokens).where(tokens.c.subject == subject).values(kind=TokenKind.RETIRED)
    return list(conn.execute(retiring.returning(tokens.c.digest)).scalars())


def revoke(conn: Connection, digest: str) -> None:
    conn.execute(delete(tokens).where(tokens.c.digest == digest))


def revoke_all(conn: Connection, subject: str) -> None:
    conn.execute(delete(tokens).where(tokens.c.subject == subject))


def forget_expired(conn: Connection, now: float) -> None:
    conn.execute(delete(tokens).where(tokens.c.expires_at <= now))


def revoke_others(conn: Connection, subject: str, kept: str) -> list[str]:
    others = delete(tokens).where(tokens.c.subject == subject, tokens.c.digest != kept)
    return list(conn.scalars(others.returning(tokens.c.digest)))
