"""Copying one store into another, whole."""

import importlib
import pkgutil

from sqlalchemy import Connection, MetaData, Table, delete, func, insert, select

from bot.refusal import Refusal
from bot.store import tables
from bot.store.database import Database

ROWS_AT_ONCE = 2000
# Images are large.
_IMAGES_AT_ONCE = 20
# What a store holds before a shop has used it.
_SEEDED = {"teams", "kb_head", "flow_versions", "flow_releases", "presence", "insight_state"}


def whole_schema() -> MetaData:
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    return tables.metadata


def copy_store(source: Database, target: Database) -> int:
    """One moment of the source goes into one transaction of the target. Returns the number of rows."""
    return source.read_now(lambda reading: target.write_now(_copy, reading))


def _copy(writing: Connection, reading: Connection) -> int:
    every_table = whole_schema().sorted_tables
    for table in reversed(every_table):
        if table.name not in _SEEDED and writing.execute(select(table).limit(1)).first():
            raise Refusal("in_use", f"the target already has data (in {table.name}); give an empty database")
        writing.execute(delete(table))
    return sum(_copy_table(table, reading, writing) for table in every_table)


def _copy_table(table: Table, reading: Connection, writing: Connection) -> int:
    copied, at_once = 0, _IMAGES_AT_ONCE if table.name == "uploads" else ROWS_AT_ONCE
    for rows in reading.execute(select(table).execution_options(yield_per=at_once)).mappings().partitions():
        writing.execute(insert(table), [dict(row) for row in rows])
        copied += len(rows)
    counter = table.autoincrement_column
    if copied and counter is not None and writing.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, counter.name)
        writing.execute(select(func.setval(sequence, select(func.max(counter)).scalar_subquery())))
    return copied
