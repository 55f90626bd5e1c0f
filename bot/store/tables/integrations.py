"""API keys, webhooks and their delivery log, and the sites that embed the widget."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text

from bot.store.tables import metadata

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("created_by", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("url", Text, nullable=False),
    # Kept whole, because signing needs it.
    Column("secret", Text, nullable=False),
    Column("events", Text, nullable=False),
    Column("enabled", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("webhook_id", Text, nullable=False),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("event", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("result", Text),
    Column("created_at", Double, nullable=False, index=True),
    Column("tried_at", Double),
    Index(None, "webhook_id", "created_at"),
)

sites = Table(
    "sites",
    metadata,
    Column("origin", Text, primary_key=True),
    # In the console. One from the settings has a row only to keep `loaded_at`.
    Column("added", Boolean, nullable=False),
    # When the widget first loaded there.
    Column("loaded_at", Double),
)
