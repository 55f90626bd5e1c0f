"""The schema, a module an area. Times are Unix seconds, and structured values are JSON text."""

from sqlalchemy import Index, MetaData, text

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    }
)


def index_where_set(table: str, *columns: str, unique: bool = False) -> Index:
    """An index over only the rows whose last column is not null."""
    where = text(f"{columns[-1]} IS NOT NULL")
    name = f"ix_{table}_{'_'.join(columns)}"
    return Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)
