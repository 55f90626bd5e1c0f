"""A backup: one zip file with the store, as SQLite whatever it came from, and the data folder's other files."""

import contextlib
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from bot.refusal import Refusal
from bot.settings import SETTINGS_FILE, Settings, load_settings
from bot.store.copy import copy_store
from bot.store.database import SQLITE_FILE, Database, has_store, open_database
from bot.store.migrate import migrate
from bot.store.moved import NOTE, record_move, refuse_if_moved
from bot.store.sqlite import SqliteDatabase

MARK = b"Kefu backup 1"
_DATABASES = (".db", ".sqlite3")
_TRANSIENT = (".lock", "-wal", "-shm", "-journal", ".zip", NOTE)


def back_up(settings: Settings, archive: Path) -> None:
    """Safe beside a live server. The archive appears only once it is whole."""
    if not has_store(settings):
        raise Refusal("not_found", f"there is no store in {settings.data}; name the data folder with --data")
    if archive.exists():
        raise Refusal("conflict", f"{archive} already exists")
    with _naming_file_faults(), open_database(settings) as db:
        others = [path for path in sorted(settings.data.rglob("*")) if _is_kept(path, db)]
        with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
            partial, snapshot = Path(folder) / "backup.zip", Path(folder) / "snapshot"
            # It holds secrets and conversations.
            partial.touch(mode=0o600)
            with zipfile.ZipFile(
                partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as zipped:
                zipped.comment = MARK
                zipped.write(_snapshot_store(db, snapshot), SQLITE_FILE)
                for path in others:
                    name = path.relative_to(settings.data).as_posix()
                    if name != SQLITE_FILE:
                        zipped.write(_snapshot(path, snapshot) if path.suffix in _DATABASES else path, name)
            partial.rename(archive)


def restore(archive: Path, data: Path) -> None:
    """Into a folder with no store. A `kefu.toml` that is already there wins, so that it can name another database."""
    load_settings(data)
    if (data / SQLITE_FILE).exists():
        raise Refusal("in_use", f"{data} already has a store; restore into a new folder, or move this one away")
    with _naming_file_faults(), tempfile.TemporaryDirectory(dir=data) as folder:
        unpacked = Path(folder)
        _unpack(archive, unpacked)
        with SqliteDatabase(unpacked / SQLITE_FILE) as saved:
            migrate(saved)
            settings = load_settings(data if (data / SETTINGS_FILE).exists() else unpacked)
            if settings.database_url:
                with open_database(settings) as target:
                    copy_store(saved, target)
                    if not target.is_own_file_of(data):
                        record_move(data, target.address)
            else:
                refuse_if_moved(data)
        if settings.database_url:
            (unpacked / SQLITE_FILE).unlink()
        for path in [path for path in unpacked.rglob("*") if path.is_file()]:
            _put_in_place(path, data / path.relative_to(unpacked))


def _is_kept(path: Path, db: Database) -> bool:
    is_the_store = str(path) == db.engine.url.database
    return path.is_file() and not path.name.endswith(_TRANSIENT) and not is_the_store


def _snapshot_store(db: Database, snapshot: Path) -> Path:
    if db.engine.dialect.name == "sqlite":
        return _snapshot(Path(db.engine.url.database or ""), snapshot)
    with SqliteDatabase(snapshot) as copy:
        migrate(copy)
        copy_store(db, copy)
    return snapshot


def _snapshot(database: Path, snapshot: Path) -> Path:
    snapshot.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(database)) as source:
        source.execute("VACUUM INTO ?", (str(snapshot),))
    return snapshot


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as zipped:
            if zipped.comment != MARK:
                raise Refusal("bad_backup", f"{archive} is not a backup that this Kefu can read")
            zipped.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise Refusal("bad_backup", f"{archive} is damaged, or is not a backup: {error}") from error


def _put_in_place(path: Path, target: Path) -> None:
    if target.name != SETTINGS_FILE or not target.exists():
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.chmod(0o600)
        shutil.move(path, target)


@contextlib.contextmanager
def _naming_file_faults() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise Refusal("storage_failed", str(error)) from error
