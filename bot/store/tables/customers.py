"""Customers' records, and what staff add to a conversation."""

from sqlalchemy import Column, Double, Index, Integer, Table, Text

from bot.store.tables import index_where_set, metadata

# The columns are described on `bot.store.customers.CustomerRow`. The rows are short, so a search may read them all.
customers = Table(
    "customers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("seen_at", Double, nullable=False, index=True),
    Column("handle", Text),
    Column("given_name", Text),
    Column("given_contact", Text),
    Column("merged_into", Text),
    Column("name", Text),
    Column("contacts", Text),
    Column("tags", Text),
    Column("blocked_at", Double),
    Column("blocked_by", Text),
    Column("block_reason", Text),
    Column("words", Text, nullable=False),
    index_where_set("customers", "merged_into"),
    index_where_set("customers", "tags"),
)

notes = Table(
    "customer_notes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("identity_id", Text, nullable=False, index=True),
    Column("at", Double, nullable=False),
    Column("staff_id", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("text", Text, nullable=False),
)

conversation_tags = Table(
    "conversation_tags",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("tag", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Index(None, "tag", "at"),
)

# Why each visit was closed. `visit` is the number of the move that began it, and 0 for the first.
wrap_ups = Table(
    "wrap_ups",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("visit", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False, index=True),
    Column("reason", Text, nullable=False),
    Column("staff_id", Text, nullable=False),
)

# The order and tracking numbers that the shop gave an agent beside a conversation, so that a search finds them.
shown_numbers = Table(
    "shown_numbers",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("number", Text, primary_key=True),
)

# What a search of conversations looks in.
conversation_words = Table(
    "conversation_words",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("updated_at", Double, index=True),
    Column("words", Text, nullable=False),
)
