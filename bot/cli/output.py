"""What the commands that import and export share: the store, and the terminal."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bot.refusal import Refusal

if TYPE_CHECKING:
    from bot.settings import Settings
    from bot.store.database import Database


def tolerate_any_character() -> None:
    # A report must not fail, after the work is done, on a character that the terminal lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def opened(data: Path) -> Iterator[tuple["Settings", "Database"]]:
    from bot.settings import load_settings
    from bot.store.connect import open_database

    settings = load_settings(data)
    with open_database(settings) as db:
        yield settings, db


@contextmanager
def progress_bar(label: str = "Embedding") -> Iterator[Callable[[int, int], None]]:
    """The bar appears only once there is something to count. A log gets a line for each tenth."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task, tenths = bar.add_task(label), 0

    def show(done: int, total: int) -> None:
        nonlocal tenths
        if bar.console.is_terminal:
            bar.start()
            bar.update(task, completed=done, total=total)
        elif tenths != (tenths := 10 * done // total):
            say(f"{label} {done}/{total}")

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def emit(data: bytes) -> None:
    """Files and JSON are UTF-8 whatever the terminal's encoding."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def export_format(chosen: str | None, output: Path | None, usual: str) -> str:
    form = chosen or (output.suffix.lower().removeprefix(".") if output else usual)
    if form not in ("xlsx", "csv", "jsonl"):
        raise Refusal("bad_format", f"name the file .xlsx, .csv or .jsonl, not {output}")
    if form == "xlsx" and output is None and sys.stdout.isatty():
        raise Refusal("bad_format", "a workbook cannot be shown here; name a file with --output")
    return form


def write_export(written: bytes, output: Path | None) -> None:
    try:
        if output is None:
            emit(written)
        else:
            output.write_bytes(written)
    except OSError as error:
        raise Refusal("bad_file", f"cannot write {output or 'the output'}: {error.strerror}") from error


def say(text: str) -> None:
    print(text, file=sys.stderr)
