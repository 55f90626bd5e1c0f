"""Bringing a store's schema up to this version's."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from bot.refusal import Refusal
from bot.store.database import Database

SCRIPTS = Path(__file__).with_name("migrations")
_LOCK_KEY = 0x6B656675


def known_revisions() -> list[str]:
    """Read from the file names, so that a store that is up to date never waits for Alembic to load."""
    return sorted(path.name.partition("_")[0] for path in (SCRIPTS / "versions").glob("[0-9]*.py"))


def _stored_revision(conn: Connection) -> str | None:
    if not inspect(conn).has_table("alembic_version"):
        return None
    return conn.execute(text("SELECT version_num FROM alembic_version")).scalar()


def usable_revision(database: Database) -> str | None:
    """None for an empty store. One that this version cannot open is refused."""
    with _naming_the_cause(database):
        revision, known = database.read_now(_stored_revision), known_revisions()
    if revision and revision not in known:
        raise Refusal(
            "newer_store",
            f"this store was made by a newer Kefu (schema {revision}; this one knows up to {known[-1]}). "
            "It was left untouched: upgrade Kefu",
        )
    return revision


def migrate(database: Database) -> None:
    if usable_revision(database) != known_revisions()[-1]:
        with _naming_the_cause(database):
            database.write_now(_upgrade)


@contextlib.contextmanager
def _naming_the_cause(database: Database) -> Iterator[None]:
    """Whoever starts Kefu needs the driver's own words, which a customer is spared."""
    try:
        yield
    except (Refusal, DBAPIError) as error:
        fault = error if isinstance(error, DBAPIError) else error.__cause__
        if not isinstance(fault, DBAPIError):
            raise
        cause = str(fault.orig).partition("\n")[0]
        raise Refusal("storage_failed", f"cannot open the store at {database.engine.url}: {cause}") from error


def _upgrade(conn: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    if conn.dialect.name == "postgresql":
        conn.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        # Workers may start together.
        conn.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _LOCK_KEY})
    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
