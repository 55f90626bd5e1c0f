"""Staff, their teams and canned replies, and everybody's tokens."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, Text

from bot.store.tables import metadata

staff = Table(
    "staff",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    # The name with its case folded.
    Column("login", Text, nullable=False, unique=True),
    Column("display_name", Text, nullable=False),
    Column("password_hash", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("teams", Text, nullable=False),
    Column("capacity", Integer, nullable=False),
    Column("approval_limit", Text),
    Column("disabled", Boolean, nullable=False),
    Column("away", Boolean, nullable=False),
    Column("seen_at", Double),
    Column("assigned_at", Double),
    Column("created_at", Double, nullable=False),
)

# A row for each worker on which an account has a socket. A dead worker's rows expire.
presence = Table(
    "presence",
    metadata,
    Column("staff_id", Text, primary_key=True),
    Column("worker", Text, primary_key=True),
    Column("until", Double, nullable=False),
)

teams = Table("teams", metadata, Column("name", Text, primary_key=True))

canned = Table(
    "canned",
    metadata,
    Column("id", Text, primary_key=True),
    Column("shortcut", Text, nullable=False, unique=True),
    Column("text", Text, nullable=False),
    Column("revision", Integer, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    # A conversation's id, or an account's.
    Column("subject", Text, nullable=False, index=True),
    Column("expires_at", Double, nullable=False, index=True),
)
