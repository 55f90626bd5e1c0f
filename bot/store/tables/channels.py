"""Channels that Kefu connects to: their set-up, their threads, and what came in and goes out."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text

from bot.store.tables import index_where_set, metadata

# The columns are described on `bot.store.channels.ChannelRow`.
channels = Table(
    "channels",
    metadata,
    Column("name", Text, primary_key=True),
    Column("settings", Text),
    Column("state", Text, nullable=False),
    Column("pulls_asked", Integer, nullable=False),
    Column("lease_owner", Text),
    Column("lease_until", Double, nullable=False),
    Column("error", Text),
)

# The columns are described on `bot.store.threads.Thread`.
threads = Table(
    "channel_threads",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("thread", Text),
    Column("sender", Text, nullable=False),
    Column("verified", Boolean, nullable=False),
    Column("context", Text, nullable=False),
    Column("sends_left", Integer),
    Column("sends_until", Double),
    Column("granted_at", Double, nullable=False),
    Column("counter", Integer, nullable=False),
    Column("rendered_through", Integer, nullable=False),
    Column("question", Integer),
    Column("tries", Integer, nullable=False),
    Column("retry_at", Double),
    Column("welcomed_at", Double),
    index_where_set("channel_threads", "channel", "thread", unique=True),
    Index(None, "channel", "sender"),
)

# Each id that a channel has brought. `waiting` is the message, until its files are fetched and it is in the log.
receipts = Table(
    "channel_receipts",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("number", Integer, nullable=False),
    Column("at", Double, nullable=False),
    Column("waiting", Text),
    Index(None, "channel", "at"),
)

# The columns are described on `bot.store.reply_parts.StoredPart`.
parts = Table(
    "channel_parts",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("position", Integer),
    Column("at", Double, nullable=False, index=True),
    Column("body", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("key", Text),
    Column("sent_id", Text),
    index_where_set("channel_parts", "key"),
    index_where_set("channel_parts", "sent_id"),
)

# Which of the shop's customers a sender is.
links = Table(
    "channel_links",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("sender", Text, primary_key=True),
    Column("customer_id", Text, nullable=False, index=True),
    Column("name", Text),
    Column("tier", Text, nullable=False),
)
