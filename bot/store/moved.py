"""A note in the data folder that its store is in another database.

A command whose environment lacks the URL would otherwise use an abandoned SQLite file, or make an empty one.
"""

import logging
from pathlib import Path

from bot.refusal import Refusal

log = logging.getLogger(__name__)

NOTE = "store-moved.txt"


def record_move(data: Path, address: str) -> None:
    try:
        if _destination(data) != address:
            (data / NOTE).write_text(f"{address}\n", encoding="utf-8")
    except OSError as error:
        # A container's data folder may be read-only, when PostgreSQL holds everything.
        log.warning("Cannot note in %s that its store is in %s: %s", data, address, error)


def refuse_if_moved(data: Path) -> None:
    if (address := _destination(data)) is not None:
        raise Refusal(
            "store_moved",
            f"the store of {data} has moved to {address}; set KEFU_DATABASE_URL, or database_url in kefu.toml. "
            f"To use the folder's own SQLite file instead, delete {data / NOTE}",
        )


def _destination(data: Path) -> str | None:
    note = data / NOTE
    return note.read_text(encoding="utf-8", errors="replace").strip() if note.exists() else None
