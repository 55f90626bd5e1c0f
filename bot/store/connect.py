"""Opening the store that the settings or a URL name."""

from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.database import SQLITE_FILE, Database
from bot.store.migrate import migrate
from bot.store.moved import NOTE, refuse_if_moved
from bot.store.postgres import PostgresDatabase
from bot.store.sqlite import SqliteDatabase

_EXPECTED = "database_url must look like postgresql://user:password@host/name or sqlite:///path/to/kefu.db"


def database_at(address: str) -> Database:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError) as error:
        raise Refusal("bad_settings", _EXPECTED) from error
    if url.get_backend_name() in ("postgresql", "postgres"):
        return PostgresDatabase(url)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return SqliteDatabase(Path(url.database))
    raise Refusal("bad_settings", _EXPECTED)


def connect_database(settings: Settings) -> Database:
    """The store as it is, whatever its schema."""
    if settings.database_url is None:
        refuse_if_moved(settings.data)
        return SqliteDatabase(settings.data / SQLITE_FILE)
    database = database_at(settings.database_url.get_secret_value())
    try:
        if database.is_own_file_of(settings.data):
            refuse_if_moved(settings.data)
    except Refusal:
        database.close()
        raise
    return database


def has_store(settings: Settings) -> bool:
    """False for a data folder whose first start is still to come."""
    return settings.database_url is not None or any((settings.data / name).exists() for name in (SQLITE_FILE, NOTE))


def open_database(settings: Settings) -> Database:
    """The store, migrated to this version's schema."""
    database = connect_database(settings)
    try:
        migrate(database)
    except BaseException:
        database.close()
        raise
    return database
