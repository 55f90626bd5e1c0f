"""Statements that every turn runs. SQLAlchemy compiles each once, and is then left out of the way."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Connection, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError


class _Compiled(NamedTuple):
    sql: str
    constants: dict[str, Any]
    # The parameters' order, for a driver that takes them by position.
    order: Sequence[str] | None
    # The places of the columns that SQLite gives as 0 or 1.
    booleans: list[int]


class Prepared:
    """For text, numbers and booleans only. `columns` are those that an insert or an update sets."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update, columns: Iterable[str] = ()) -> None:
        self._statement = statement
        self._columns = list(columns)
        self._compiled: dict[str, _Compiled] = {}

    def run(self, conn: Connection, values: Mapping[str, Any]) -> list[Sequence[Any]]:
        dialect = conn.dialect
        sql, constants, order, booleans = self._compiled.get(dialect.name) or self._compile(dialect)
        given = {**constants, **values} if constants else values
        driver: Any = conn.connection.dbapi_connection
        try:
            cursor = driver.execute(sql, given if order is None else [given[name] for name in order])
            rows: list[Any] = cursor.fetchall() if cursor.description else []
        except dialect.loaded_dbapi.Error as error:
            raise DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error, dialect=dialect) from error
        if booleans:
            rows = list(map(list, rows))
            for row in rows:
                for place in booleans:
                    row[place] = None if row[place] is None else bool(row[place])
        return rows

    def _compile(self, dialect: Dialect) -> _Compiled:
        compiled = self._statement.compile(dialect=dialect, column_keys=self._columns)
        constants = {name: bound.value for bound, name in compiled.bind_names.items() if not bound.required}
        selected = self._statement.selected_columns if isinstance(self._statement, Select) else ()
        booleans = [place for place, column in enumerate(selected) if isinstance(column.type, Boolean)]
        self._compiled[dialect.name] = _Compiled(compiled.string, constants, compiled.positiontup, booleans)
        return self._compiled[dialect.name]
