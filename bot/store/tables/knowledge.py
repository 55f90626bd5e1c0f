"""The knowledge base, its history, and the vectors of its texts."""

from sqlalchemy import Column, Double, Integer, LargeBinary, Table, Text

from bot.store.tables import metadata

# One row. Every change locks it first, so versions are numbered in the order of their commits.
kb_head = Table(
    "kb_head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("version", Integer, nullable=False),
)

# Entries and words.
kb_items = Table(
    "kb_items",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    # The version that last changed it.
    Column("revision", Integer, nullable=False),
    Column("body", Text, nullable=False),
)

kb_versions = Table(
    "kb_versions",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("author", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("created_at", Double, nullable=False),
)

# An item's body on each side of a version; null where it did not exist.
kb_changes = Table(
    "kb_changes",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, primary_key=True),
    Column("id", Text, primary_key=True, index=True),
    Column("before", Text),
    Column("after", Text),
)

# A cache: any row can be deleted, and is made again when it is needed.
kb_vectors = Table(
    "kb_vectors",
    metadata,
    # Of the model's name and the text.
    Column("digest", Text, primary_key=True),
    # Little-endian 16-bit floats.
    Column("vector", LargeBinary, nullable=False),
)
