"""Decoding Socket.IO packets so that one which is not usable JSON still gets its acknowledgement."""

import json
from types import SimpleNamespace

from pydantic_core import from_json
from socketio.packet import Packet

MALFORMED = "<malformed>"


def _loads(text: str) -> object:
    """The parser refuses more than 200 levels of nesting, and text that is not Unicode."""
    try:
        return from_json(text)
    except ValueError:
        return [MALFORMED]


class CheckedPacket(Packet):  # type: ignore[misc]
    json = SimpleNamespace(loads=_loads, dumps=json.dumps)
