"""`kefu db`."""

from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DATA, DataOption
from bot.refusal import Refusal

app = typer.Typer(name="db", help="The store.", no_args_is_help=True)


@app.command()
def copy(
    url: Annotated[str | None, typer.Argument(help="An empty database. By default, database_url.")] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Copy the data folder's SQLite store into PostgreSQL, all or nothing. Stop the server first."""
    from bot.settings import load_settings
    from bot.store.connect import database_at
    from bot.store.copy import copy_store, prepare_target
    from bot.store.database import SQLITE_FILE
    from bot.store.migrate import migrate
    from bot.store.moved import record_move, refuse_if_moved
    from bot.store.serving import no_other_server
    from bot.store.sqlite import SqliteDatabase

    settings = load_settings(data)
    path = settings.data / SQLITE_FILE
    url = url or (settings.database_url.get_secret_value() if settings.database_url else None)
    if url is None:
        raise Refusal("invalid", "name the target: kefu db copy postgresql://user:password@host/name")
    refuse_if_moved(settings.data)
    if not path.exists():
        raise Refusal("not_found", f"there is no store at {path}; name the data folder with --data")
    with no_other_server(path), SqliteDatabase(path) as source, database_at(url) as target:
        migrate(source)
        prepare_target(target)
        rows = copy_store(source, target)
        record_move(settings.data, target.address)
        print(f"Copied {rows:,} rows to {target.address}. Set KEFU_DATABASE_URL to use it.")
        print(f"Once it works, delete {path}: erasing a customer no longer reaches that file.")


@app.command()
def compact(data: DataOption = DEFAULT_DATA) -> None:
    """Rebuild the SQLite file, without its free space or any fragment of a deleted row. Writes wait meanwhile."""
    import sqlite3

    from bot.settings import load_settings
    from bot.store import scrubbing
    from bot.store.connect import connect_database, has_store
    from bot.store.sqlite import BUSY_TIMEOUT_S

    settings = load_settings(data)
    if not has_store(settings):
        raise Refusal("not_found", f"there is no store in {settings.data}; name the data folder with --data")
    with connect_database(settings) as db:
        if db.engine.dialect.name != "sqlite":
            raise Refusal("invalid", f"this is for SQLite; on {db.address}, run VACUUM FULL")
    try:
        scrubbing.rebuild(db.address, BUSY_TIMEOUT_S)
        if not scrubbing.empty_log(db.address, BUSY_TIMEOUT_S):
            raise Refusal("in_use", f"another program is still reading {db.address}; try again when it has finished")
    except sqlite3.Error as error:
        raise Refusal("storage_failed", f"cannot compact {db.address}: {error}") from error
    print(f"Compacted {db.address}.")
