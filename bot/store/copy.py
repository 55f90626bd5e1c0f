"""Copying one store into another, whole."""

import importlib
import pkgutil

from sqlalchemy import Connection, MetaData, Table, delete, func, insert, inspect, select, text

from bot.refusal import Refusal
from bot.store import tables
from bot.store.database import Database
from bot.store.migrate import migrate, usable_revision

ROWS_AT_ONCE = 2000
# A file's parts are large, and an archive may be.
_PARTS_AT_ONCE = 20
# What a store holds before a shop has used it.
_SEEDED = {"teams", "kb_head", "flow_versions", "flow_releases", "presence", "insight_state"}


def whole_schema() -> MetaData:
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    return tables.metadata


def copy_store(source: Database, target: Database) -> int:
    """One moment of the source goes into one transaction of the target. Returns the number of rows."""
    return source.read_now(lambda reading: target.write_now(_copy, reading, target.address))


def prepare_target(target: Database) -> None:
    """One that is in use is refused before it is migrated, since an older Kefu may be serving it."""
    if usable_revision(target):
        target.read_now(_refuse_if_used, target.address)
    migrate(target)


def _refuse_if_used(conn: Connection, address: str) -> None:
    ours = whole_schema().tables.keys() & set(inspect(conn).get_table_names())
    for name in sorted(ours - _SEEDED):
        if conn.execute(select(text("1")).select_from(tables.metadata.tables[name]).limit(1)).first():
            raise Refusal("in_use", f"{address} already has data (in {name}); give an empty database")


def _copy(writing: Connection, reading: Connection, address: str) -> int:
    _refuse_if_used(writing, address)
    every_table = whole_schema().sorted_tables
    for table in reversed(every_table):
        writing.execute(delete(table))
    return sum(_copy_table(table, reading, writing) for table in every_table)


def _copy_table(table: Table, reading: Connection, writing: Connection) -> int:
    copied, at_once = 0, _PARTS_AT_ONCE if table.name in ("upload_parts", "archives") else ROWS_AT_ONCE
    for rows in reading.execute(select(table).execution_options(yield_per=at_once)).mappings().partitions():
        writing.execute(insert(table), [dict(row) for row in rows])
        copied += len(rows)
    counter = table.autoincrement_column
    if copied and counter is not None and writing.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, counter.name)
        writing.execute(select(func.setval(sequence, select(func.max(counter)).scalar_subquery())))
    return copied
