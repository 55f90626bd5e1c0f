"""Letting a customer in: sessions, tokens and signed identity."""

import secrets
import time
from typing import Annotated, Any, NamedTuple

import jwt
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from bot.conversation import history, merging
from bot.conversation.work import Work, read_conversation
from bot.events import DISCONNECT, Event, token_room
from bot.refusal import Refusal
from bot.store import conversations, tokens
from bot.store.conversations import WEB, ConversationRow
from bot.store.tokens import DAY_S, Grant, TokenKind
from bot.wire.base import NO_NUL, Payload, Text
from bot.wire.chat import Read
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
    customer_id: str | None
    # The token that came was for a conversation that has been merged into this one.
    moved: bool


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


def admit(work: Work, token: str | None, identity: Identity | None, language: Language, read: int = 0) -> Admitted:
    """`read` is how far this device has read the token's conversation."""
    lifetime = work.settings.limits.customer_token_days * DAY_S
    grant = _grant(work, token, identity, lifetime) if token else None
    conversation = _carry_on(work, grant, identity, language)
    if conversation.customer_seq is None:
        conversation.language = language
    moved = grant is not None and grant.subject != conversation.id
    if grant and read:
        history.mark_read(work, grant.subject, Read(seq=read))
    if grant and moved:
        tokens.retire(work.conn, grant.digest)
    # Read again, since signing in and moving both retire it.
    if not token or (conversation.customer_id and _is_retired(work, token)):
        token = tokens.issue(work.conn, TokenKind.CUSTOMER, conversation.id, work.now + lifetime)
    return Admitted(conversation.id, token, conversation.customer_id, moved)


def new_id() -> ConversationId:
    return ConversationId(secrets.token_hex(12))


def start(work: Work, channel: str, language: Language) -> ConversationRow:
    conversation_id = new_id()
    conversations.add(work.conn, ConversationRow(conversation_id, channel, language, created_at=work.now))
    return work.open(conversation_id)


def identify(conversation: ConversationRow, identity: Identity) -> None:
    if conversation.customer_id not in (None, identity.sub):
        raise Refusal("wrong_identity", "this session belongs to another user")
    conversation.customer_id, conversation.tier = identity.sub, identity.tier
    conversation.customer_name = identity.name and identity.name[:100]


def _carry_on(work: Work, grant: Grant | None, identity: Identity | None, language: Language) -> ConversationRow:
    """A guest's own conversation, or a signed-in customer's open one, from any device."""
    keys = {grant.subject} if grant else set()
    customer_id = identity.sub if identity else grant and read_conversation(work.conn, grant.subject).customer_id
    if customer_id:
        keys.update(merging.candidates(work.conn, customer_id))
    # In one order, so that two devices cannot deadlock.
    theirs = [work.open_row(key) for key in sorted(keys)] or [start(work, WEB, language)]
    if identity:
        for one in theirs:
            if grant and one.customer_id is None:
                # Whoever else has the guest's token has not shown that they are this customer.
                work.events.append(Event(DISCONNECT, tuple(map(token_room, tokens.retire_all(work.conn, one.id)))))
            identify(one, identity)
    return merging.merge(work, theirs)


def _is_retired(work: Work, token: str) -> bool:
    grant = tokens.find(work.conn, token, work.now)
    return grant is None or grant.kind == TokenKind.RETIRED


def _grant(work: Work, token: str, identity: Identity | None, lifetime: float) -> Grant:
    grant = tokens.find(work.conn, token, work.now)
    if grant is None or not (grant.kind == TokenKind.CUSTOMER or (identity and grant.kind == TokenKind.RETIRED)):
        raise Refusal("bad_token", "this session has expired or does not exist")
    if grant.expires_at < work.now + lifetime / 2:
        tokens.extend(work.conn, grant.digest, work.now + lifetime)
    return grant
