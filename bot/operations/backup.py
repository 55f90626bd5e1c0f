"""A backup: one zip file with the store, as SQLite whatever it came from, and the data folder's other files."""

import contextlib
import logging
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from bot.refusal import Refusal
from bot.settings import SETTINGS_FILE, Settings, load_settings, written_settings
from bot.store.connect import connect_database, database_at, has_store, open_database
from bot.store.copy import copy_store, prepare_target
from bot.store.database import SQLITE_FILE, Database
from bot.store.migrate import migrate
from bot.store.moved import NOTE, record_move
from bot.store.sqlite import SqliteDatabase

log = logging.getLogger(__name__)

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


def restore(archive: Path, data: Path, tell: Callable[[str], object] = log.info) -> str:
    """Into a folder with no store. A `kefu.toml` that is already there wins, so that it can name another database.

    Returns where the store now is. `tell` hears that before anything is written there.
    """
    load_settings(data)
    if (data / SQLITE_FILE).exists():
        raise Refusal("in_use", f"{data} already has a store; restore into a new folder, or move this one away")
    with _naming_file_faults(), tempfile.TemporaryDirectory(dir=data) as folder:
        unpacked = Path(folder)
        _unpack(archive, unpacked)
        settings = load_settings(data if (data / SETTINGS_FILE).exists() else unpacked)
        with (
            SqliteDatabase(unpacked / SQLITE_FILE) as saved,
            connect_database(settings.model_copy(update={"data": data})) as target,
        ):
            tell(f"Restoring the store into {target.address}")
            migrate(saved)
            elsewhere = not target.is_own_file_of(data)
            if elsewhere:
                prepare_target(target)
                copy_store(saved, target)
                record_move(data, target.address)
        if elsewhere:
            (unpacked / SQLITE_FILE).unlink()
        for path in [path for path in unpacked.rglob("*") if path.is_file()]:
            _put_in_place(path, data / path.relative_to(unpacked))
    if (named := _database_in_the_file(data)) not in (None, target.address):
        tell(
            f"Warning: database_url in {data / SETTINGS_FILE} is {named}, not {target.address}. "
            "Correct it, or a command run without KEFU_DATABASE_URL will use that other database."
        )
    return target.address


def _database_in_the_file(data: Path) -> str | None:
    if not (url := written_settings(data).get("database_url")):
        return None
    try:
        with database_at(str(url)) as database:
            return database.address
    except Refusal:
        return "unusable"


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
