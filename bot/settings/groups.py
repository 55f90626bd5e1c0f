"""The server's own groups of settings."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, PositiveInt

from bot.wire.desk import DeskRules
from graph.values import Language


class Group(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class LimitSettings(Group):
    message_chars: PositiveInt = 4000
    # A larger packet closes the socket before Kefu sees it, so this stays far above any message.
    packet_bytes: PositiveInt = 4_000_000
    body_bytes: PositiveInt = 1_000_000
    # Of a picture, and of any other file.
    upload_bytes: PositiveInt = 10_000_000
    file_bytes: PositiveInt = 50_000_000
    # Cameras sold as 50 and 64 megapixels have a little more than that.
    upload_pixels: PositiveInt = 65_000_000
    attachments_per_message: PositiveInt = 9
    uploads_per_conversation: PositiveInt = 200
    file_bytes_per_conversation: PositiveInt = 500_000_000
    rate_enabled: bool = True
    messages_per_minute: PositiveInt = 60
    sessions_per_minute: PositiveInt = 120
    uploads_per_minute: PositiveInt = 30
    assists_per_minute: PositiveInt = 20
    login_tries_per_minute: PositiveInt = 10
    events_per_socket: PositiveInt = 500
    turns_in_flight: PositiveInt = 2000
    unread_events: PositiveInt = 2000
    customer_token_days: PositiveFloat = 90
    staff_token_days: PositiveFloat = 14


class Desk(DeskRules):
    """What the console edits, and the rest."""

    close_idle_after_s: PositiveFloat = 7200


class Timing(Group):
    sweep_s: PositiveFloat = 1
    lease_s: PositiveFloat = 10
    head_s: PositiveFloat = 20
    drain_s: PositiveFloat = 20


def _in_both_languages(value: object) -> object:
    return value if isinstance(value, dict) else {"zh": value, "en": value}


class Widget(Group):
    color: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")] = "#2563eb"
    position: Literal["left", "right"] = "right"
    avatar: str | None = None
    title: Annotated[dict[Language, str], BeforeValidator(_in_both_languages)] = {}
    greeting: Annotated[dict[Language, str], BeforeValidator(_in_both_languages)] = {}
    suggestions: Annotated[dict[Language, list[str]], BeforeValidator(_in_both_languages)] = {}
