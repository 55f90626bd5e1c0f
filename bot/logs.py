"""Logs on stderr, as text or as JSON lines. They carry ids, and never a secret or what anybody typed."""

import json
import logging
import traceback
from datetime import UTC, datetime

from pydantic import ValidationError

_IDS = ("conversation_id", "ticket_id")


class _Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        ids = {name: getattr(record, name) for name in _IDS if hasattr(record, name)}
        error = record.exc_info[1] if record.exc_info else None
        stack = {"exception": _without_values(error)} if error else {}
        level, message = record.levelname.lower(), record.getMessage()
        if self._as_json:
            line = {"at": at, "level": level, "logger": record.name, "message": message, **ids, **stack}
            return json.dumps(line, ensure_ascii=False)
        head = " ".join([at, level, message, *(f"{name}={value}" for name, value in ids.items())])
        return "\n".join([head, *stack.values()])


def _without_values(error: BaseException) -> str:
    """A validation error would quote its input, which may be a customer's words."""
    if isinstance(error, ValidationError):
        cause = str([(fault["loc"], fault["type"]) for fault in error.errors()])
    else:
        cause = str(error).partition("\n")[0]
    return f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}: {cause}"


def configure_logs(*, as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=as_json))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
    # Each would otherwise add a handler of its own.
    for name in ("socketio.server", "engineio.server"):
        logging.getLogger(name).setLevel(logging.ERROR)
