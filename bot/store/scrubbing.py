"""Removing what SQLite's files still hold of deleted rows. Each step takes the write lock, on its own connection."""

import contextlib
import sqlite3

# Writes wait while a checkpoint waits for readers.
_READERS_WAIT_S = 0.2


def rebuild(path: str, wait_s: float) -> None:
    """`secure_delete` is not enough: it misses the copies that rows leave when they move between pages."""
    with contextlib.closing(sqlite3.connect(path, timeout=wait_s, isolation_level=None)) as conn:
        conn.execute("VACUUM")


def empty_log(path: str, wait_s: float = _READERS_WAIT_S) -> bool:
    """False while a reader still needs the old pages."""
    with contextlib.closing(sqlite3.connect(path, timeout=wait_s, isolation_level=None)) as conn:
        busy, *_ = conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
