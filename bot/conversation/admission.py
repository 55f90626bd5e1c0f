"""Letting a customer in: sessions, tokens and signed identity."""

import secrets
import time
from typing import Annotated, Any, NamedTuple

import jwt
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from bot.conversation.work import Work
from bot.refusal import Refusal
from bot.store import conversations, tokens
from bot.store.conversations import ConversationRow
from bot.store.tables.conversations import conversations as table
from bot.store.tokens import DAY_S, TokenKind
from bot.wire.base import NO_NUL, Payload, Text
from graph.values import ConversationId, Language, Tier

EXPIRY_GRACE_S = 5
# How far the shop's clock may be ahead of ours.
CLOCK_SKEW_S = 60
# As seconds this is thirty thousand years away, and as milliseconds it is 2001.
_NOT_SECONDS = 1e12


def _as_tier(value: object) -> Tier:
    """A shop's own tier names must not lock its customers out."""
    return next((tier for tier in Tier if tier == str(value).lower()), Tier.STANDARD)


class Identity(Payload):
    sub: Annotated[str, Field(min_length=1, max_length=200, pattern=NO_NUL, coerce_numbers_to_str=True)]
    name: Text | None = None
    tier: Annotated[Tier, BeforeValidator(_as_tier)] = Tier.STANDARD


def _in_seconds(moment: float) -> float:
    """JavaScript and Java count in milliseconds."""
    while moment >= _NOT_SECONDS:
        moment /= 1000
    return moment


class _Lifetime(Payload):
    exp: Annotated[float, AfterValidator(_in_seconds)]
    nbf: Annotated[float, AfterValidator(_in_seconds)] = 0


class Admitted(NamedTuple):
    conversation_id: ConversationId
    token: str


def verified_identity(signed: str, secret: str) -> Identity:
    try:
        # PyJWT checks the signature alone. It would refuse a numeric `sub`, any `aud`, and a clock that is ahead.
        unchecked: Any = {f"verify_{claim}": False for claim in ("sub", "aud", "jti", "iat", "nbf", "exp")}
        claims = jwt.decode(signed, secret, ["HS256"], unchecked | {"require": ["sub", "exp"]})
        lifetime, identity = _Lifetime.model_validate(claims), Identity.model_validate(claims)
    except jwt.PyJWTError as error:
        raise Refusal("bad_identity", f"the identity is not accepted: {error}") from error
    except ValidationError as error:
        raise Refusal("bad_identity", f"the identity's {error.errors()[0]['loc'][0]} is not usable") from error
    if lifetime.exp < time.time() - EXPIRY_GRACE_S:
        raise Refusal("bad_identity", "the identity has expired")
    if lifetime.nbf > time.time() + CLOCK_SKEW_S:
        raise Refusal("bad_identity", "the identity is not valid yet; check the shop's clock")
    return identity


def language_of(locale: str | None, default: Language) -> Language:
    if not locale:
        return default
    return "zh" if locale.lower().startswith("zh") else "en"


def admit(work: Work, token: str | None, identity: Identity | None, language: Language) -> Admitted:
    lifetime = work.settings.limits.customer_token_days * DAY_S
    if token:
        conversation = _resume(work, token, lifetime)
    else:
        conversation = (identity and _still_open(work, identity)) or start(work, "web", language)
        token = tokens.issue(work.conn, TokenKind.CUSTOMER, conversation.id, work.now + lifetime)
    if identity:
        identify(conversation, identity)
    if conversation.customer_seq is None:
        conversation.language = language
    return Admitted(conversation.id, token)


def start(work: Work, channel: str, language: Language) -> ConversationRow:
    conversation_id = ConversationId(secrets.token_hex(12))
    conversations.add(work.conn, ConversationRow(conversation_id, channel, language, created_at=work.now))
    return work.open(conversation_id)


def identify(conversation: ConversationRow, identity: Identity) -> None:
    if conversation.customer_id not in (None, identity.sub):
        raise Refusal("wrong_identity", "this session belongs to another user")
    conversation.customer_id, conversation.tier = identity.sub, identity.tier
    conversation.customer_name = identity.name and identity.name[:100]


def _resume(work: Work, token: str, lifetime: float) -> ConversationRow:
    grant = tokens.find(work.conn, token, work.now)
    if grant is None or grant.kind != TokenKind.CUSTOMER:
        raise Refusal("bad_token", "this session has expired or does not exist")
    if grant.expires_at < work.now + lifetime / 2:
        tokens.extend(work.conn, grant.digest, work.now + lifetime)
    return work.open(grant.subject)


def _still_open(work: Work, identity: Identity) -> ConversationRow | None:
    """A signed-in customer carries on from any device."""
    theirs = (table.c.customer_id == identity.sub, table.c.channel == "web", table.c.holder != "closed")
    latest = conversations.where(work.conn, *theirs, limit=1)
    return work.open(latest[0].id) if latest else None
