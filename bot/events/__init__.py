"""Events for sockets, and the rooms that they go to. They are hints: the store is the truth."""

from collections.abc import Callable
from typing import NamedTuple

from bot.wire.base import Payload

# Not sent to anybody: it closes the sockets in its rooms.
DISCONNECT = "disconnect"
ALL_STAFF = "staff"
EVERY_TEAM = "teams"


class Event(NamedTuple):
    name: str
    rooms: tuple[str, ...]
    # A function where building the payload is worth skipping for an empty room.
    payload: Payload | Callable[[], Payload] | None = None

    def built(self) -> Payload | None:
        return self.payload() if callable(self.payload) else self.payload

    def json(self) -> str:
        payload = self.built()
        return payload.model_dump_json(exclude_none=True) if payload else "null"


def chat_room(conversation_id: str) -> str:
    return f"chat:{conversation_id}"


def customer_room(customer_id: str) -> str:
    return f"customer:{customer_id}"


def watch_room(conversation_id: str) -> str:
    return f"watch:{conversation_id}"


def member_room(staff_id: str) -> str:
    return f"member:{staff_id}"


def token_room(digest: str) -> str:
    return f"token:{digest}"


def team_room(team: str) -> str:
    return f"team:{team}"


def rooms_serving(team: str) -> tuple[str, ...]:
    return team_room(team), EVERY_TEAM
