"""The shop's goods, and what customers did with them."""

from sqlalchemy import Column, Double, Index, Integer, LargeBinary, Table, Text

from bot.store.tables import metadata

# Each row is the whole catalogue, so an import of any size is one short write, and every worker loads one moment.
catalogue_versions = Table(
    "catalogue_versions",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("author", Text, nullable=False),
    # The file's name, or the id of the one product that was changed.
    Column("note", Text, nullable=False),
    # The version whose contents it brought back.
    Column("restored", Integer),
    Column("created_at", Double, nullable=False),
    Column("currency", Text, nullable=False),
    Column("products", Integer, nullable=False),
    Column("added", Integer, nullable=False),
    Column("changed", Integer, nullable=False),
    Column("removed", Integer, nullable=False),
    # A line of JSON for each product, compressed with zlib.
    Column("body", LargeBinary, nullable=False),
)

product_events = Table(
    "product_events",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    # Of the input that the turn handled, or of the message whose card was sent or clicked.
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, primary_key=True),
    Column("product_id", Text, primary_key=True),
    Column("detail", Text, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("at", Double, nullable=False),
    Index(None, "at"),
)
