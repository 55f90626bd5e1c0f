"""Choosing a database by its URL."""

from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from bot.refusal import Refusal
from bot.store.database import Database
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
