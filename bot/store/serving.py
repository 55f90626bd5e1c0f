"""The lock that keeps a SQLite store to one server."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from bot.refusal import Refusal


@contextlib.contextmanager
def no_other_server(store: Path) -> Iterator[None]:
    lock = FileLock(f"{store}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise Refusal("in_use", f"a running Kefu is serving {store}; stop it first") from None
    try:
        yield
    finally:
        lock.release()
