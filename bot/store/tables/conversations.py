"""Conversations, their logs and their tickets."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text, false, text

from bot.store.tables import index_where_set, metadata

# SQLite uses a partial index only for a query that spells its condition out.
MAY_BE_ARCHIVED = "holder = 'closed' AND archived_at IS NULL"

# The columns are described on `bot.store.conversations.Conversation`.
conversations = Table(
    "conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
    Column("updated_at", Double),
    Column("revision", Integer, nullable=False),
    Column("customer_id", Text),
    Column("customer_name", Text),
    Column("tier", Text, nullable=False),
    Column("context", Text),
    Column("contact", Text),
    Column("holder", Text, nullable=False),
    Column("holds", Integer, nullable=False),
    Column("agent_id", Text),
    Column("agent_name", Text),
    Column("team", Text),
    Column("priority", Integer, nullable=False),
    Column("reason", Text),
    Column("summary", Text),
    Column("queued_at", Double),
    Column("unanswered_since", Double),
    Column("offered", Boolean, nullable=False),
    Column("left_message", Boolean, nullable=False),
    Column("rating", Integer),
    Column("preview", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("seq", Integer, nullable=False),
    Column("customer_seq", Integer),
    Column("read_seq", Integer, nullable=False, server_default="0"),
    Column("last_input", Integer, nullable=False),
    Column("handled_through", Integer, nullable=False),
    Column("lease_owner", Text),
    Column("lease_until", Double),
    Column("dialogue", Text),
    Column("has_tickets", Boolean, nullable=False),
    Column("minute", Integer, nullable=False),
    Column("minute_messages", Integer, nullable=False),
    Column("digest_at", Double),
    Column("thread", Text),
    Column("outbound", Text),
    Column("identity_id", Text),
    Column("record_name", Text),
    Column("blocked", Boolean, nullable=False, server_default=false()),
    Column("index_at", Double),
    Column("archived_at", Double),
    Index(None, "holder", "updated_at"),
    Index(
        "ix_conversations_to_archive",
        *("holder", "updated_at", "id"),
        sqlite_where=text(MAY_BE_ARCHIVED),
        postgresql_where=text(MAY_BE_ARCHIVED),
    ),
    index_where_set("conversations", "holder", "team", "priority", "queued_at"),
    index_where_set("conversations", "offered", "queued_at"),
    index_where_set("conversations", "digest_at"),
    index_where_set("conversations", "customer_id"),
    index_where_set("conversations", "identity_id"),
    index_where_set("conversations", "index_at"),
    index_where_set("conversations", "lease_until"),
)

# The columns are described on `bot.store.log.LogEntry`.
log = Table(
    "log",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("seq", Integer),
    Column("client_id", Text),
    Column("role", Text),
    Column("kind", Text),
    Column("text", Text, nullable=False),
    Column("reply_to", Integer),
    Column("staff_id", Text),
    Column("turn", Integer),
    Column("entry_id", Text),
    Column("extras", Text),
    Column("input", Text),
    Column("helpful", Boolean),
    Column("score", Integer),
    index_where_set("log", "conversation_id", "seq", unique=True),
    index_where_set("log", "conversation_id", "client_id", unique=True),
)

# Each change of holder.
moves = Table(
    "moves",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False, index=True),
    Column("holder", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("team", Text),
    Column("staff_id", Text),
)

# A turn is named by the position of the last input that it handled.
traces = Table(
    "traces",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("turn", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False, index=True),
    Column("body", Text, nullable=False),
)

# An old conversation's rows of `log` and `traces`, packed by `bot.store.archive`.
archives = Table(
    "archives",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("first_traced_at", Double),
    Column("log", LargeBinary),
    Column("traces", LargeBinary),
    index_where_set("archives", "first_traced_at"),
)

# The columns are described on `bot.store.tickets.StoredTicket`. The rows are short, so any filter may read them all.
tickets = Table(
    "tickets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("conversation_id", Text),
    Column("revision", Integer, nullable=False),
    Column("reference", Text, nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("live", Boolean, nullable=False),
    Column("team", Text, nullable=False),
    Column("pause_id", Text),
    # Set from the start of a review until its decision is accepted.
    Column("review_since", Double),
    Column("wake_at", Double),
    Column("created_at", Double, nullable=False, index=True),
    Column("updated_at", Double, nullable=False),
    Column("internal", Boolean, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("tags", Text, nullable=False),
    # What a search looks in, normalised.
    Column("words", Text, nullable=False),
    Column("request", Text),
    Column("order_id", Text),
    Column("assignee_id", Text),
    Column("remind_id", Text),
    Column("due_at", Double),
    Column("snoozed_until", Double),
    Column("closed_at", Double),
    Index(None, "conversation_id", "created_at"),
    index_where_set("tickets", "review_since"),
    index_where_set("tickets", "wake_at"),
    index_where_set("tickets", "order_id"),
    index_where_set("tickets", "snoozed_until"),
    index_where_set("tickets", "remind_id"),
    Index(None, "closed_at", "assignee_id"),
)

ticket_states = Table(
    "ticket_states",
    metadata,
    Column("ticket_id", Text, primary_key=True),
    Column("outline", Text, nullable=False),
    # The flow's run. An internal ticket has none.
    Column("state", Text),
)

# Saved filters of the Tickets page.
ticket_views = Table(
    "ticket_views",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("shared", Boolean, nullable=False),
    Column("filter", Text, nullable=False),
)

# A ticket's timeline: who caused each revision, the fields that it changed, and any decision or comment.
ticket_changes = Table(
    "ticket_changes",
    metadata,
    Column("ticket_id", Text, primary_key=True),
    Column("revision", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("author", Text, nullable=False),
    Column("changed", Text, nullable=False),
)

# Work for the outside, written in the transaction that caused it.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("topic", Text, nullable=False),
    Column("conversation_id", Text),
    Column("payload", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("owner", Text),
    Column("due_at", Double, nullable=False, index=True),
)

# The columns are described on `bot.store.uploads.Upload`.
uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("media_type", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("width", Integer),
    Column("height", Integer),
    Column("secret", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Index(None, "state", "created_at"),
)

upload_parts = Table(
    "upload_parts",
    metadata,
    Column("upload_id", Text, primary_key=True),
    # The offset of its first byte.
    Column("start", BigInteger, primary_key=True, autoincrement=False),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("content", LargeBinary, nullable=False),
)
