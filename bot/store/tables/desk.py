"""The desk's edited settings, its deadlines and their alerts."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text

from bot.store.tables import index_where_set, metadata

# At most one row: the settings that differ from the file's.
desk_rules = Table(
    "desk_rules",
    metadata,
    Column("id", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("changed", Text, nullable=False),
)

# The columns are described on `bot.store.deadlines.Clock`.
deadlines = Table(
    "deadlines",
    metadata,
    Column("id", Text, primary_key=True),
    Column("target", Text, nullable=False),
    Column("conversation_id", Text, index=True),
    Column("ticket_id", Text),
    Column("started_at", Double, nullable=False, index=True),
    Column("open_for", Text),
    Column("policy", Text),
    Column("team", Text),
    Column("staff_id", Text),
    Column("since", Double),
    Column("spent_s", Double, nullable=False),
    Column("warn_at", Double, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("warned", Boolean, nullable=False),
    Column("missed", Boolean, nullable=False),
    Column("counted_team", Text),
    Column("counted_staff_id", Text),
    Column("next_at", Double),
    index_where_set("deadlines", "target", "open_for", unique=True),
    index_where_set("deadlines", "next_at"),
)

alert_recipients = Table(
    "alert_recipients",
    metadata,
    Column("id", Text, primary_key=True),
    # A `RecipientChoices`.
    Column("choices", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("sent_at", Double),
    # Since the last message that got through.
    Column("failures", Integer, nullable=False),
    Column("error", Text),
    Column("error_detail", Text),
)

# Those that have not been sent yet.
alerts = Table(
    "alerts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("recipient_id", Text, nullable=False),
    Column("conversation_id", Text),
    Column("at", Double, nullable=False),
    # A `DeadlinePassed`.
    Column("body", Text, nullable=False),
    Index(None, "recipient_id", "at"),
)
