"""What is derived from conversations in the background: figures, gaps and quality findings."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from bot.store.tables import index_where_set, metadata

# Named values: leases, the time zone of the days, the quality rules, and whether the demo is owed its history.
insight_state = Table(
    "insight_state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# How far each conversation has been read.
digests = Table(
    "insight_digests",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    # What each turn's trace said. It outlives the traces.
    Column("turns", Text, nullable=False),
)

# A visit is a stretch of a conversation, from the customer's first message to its close.
visits = Table(
    "insight_visits",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("started_at", Double, nullable=False, index=True),
    Column("closed_at", Double),
    # In the shop's time zone, as 2026-01-31.
    Column("day", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("flow_version", Text),
    Column("outcome", Text, nullable=False),
    Column("intent", Text),
    Column("reason", Text),
    Column("rating", Integer),
    Column("opening", Text, nullable=False),
    Column("first_position", Integer, nullable=False),
    Column("last_position", Integer, nullable=False),
    # What it adds to the tallies.
    Column("marks", Text, nullable=False),
    # Set while it waits for the quality checks, and for the model's judgement.
    Column("check_at", Double),
    Column("judge_at", Double),
    index_where_set("insight_visits", "check_at"),
    index_where_set("insight_visits", "judge_at"),
)

# The sums of the visits' marks, so that a report never reads the visits themselves.
tallies = Table(
    "insight_tallies",
    metadata,
    Column("day", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("mark", Text, primary_key=True),
    Column("times", Integer, nullable=False),
    Column("total", Double, nullable=False),
    sqlite_with_rowid=False,
)

# Questions that the knowledge base did not settle. Their texts are masked.
questions = Table(
    "insight_questions",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    # The entry that was picked, that did not help, or that came closest.
    Column("entry_id", Text),
    Column("agent_answer", Text),
    Column("demo", Boolean, nullable=False),
    # Null until it has been grouped.
    Column("gap_id", Text),
    # The gap that it was grouped into, where that has been merged into another.
    Column("own_gap_id", Text),
    Column("state", Text, nullable=False),
    # The library topic that it is about, if no entry had that: empty for none, and null until it has been looked up.
    Column("topic", Text),
    # Where it was asked, since flows and entries may differ by that.
    Column("channel", Text, nullable=False, server_default="web"),
    Column("page", Text, nullable=False, server_default=""),
    # The round in which it was last put to the live bot, and a digest of that answer, or empty for none.
    Column("round", Integer, nullable=False, server_default="0", index=True),
    Column("answer", Text, nullable=False, server_default=""),
    # The answer that does not fix it, or empty for none. Null until it has been put to the live bot.
    Column("refused_answer", Text),
    Index(None, "gap_id", "state", "at", "kind"),
    Index(None, "topic", "at"),
)

# A group of questions, around the one that founded it.
gaps = Table(
    "insight_gaps",
    metadata,
    Column("id", Text, primary_key=True),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("text", Text, nullable=False),
    # The entry that its founder picked.
    Column("entry_id", Text),
    # Little-endian 16-bit floats, and the name of the model that made them.
    Column("vector", LargeBinary),
    Column("embedder", Text),
    Column("ignored", Boolean, nullable=False),
    Column("asked_at", Double, nullable=False, index=True),
    Column("merged_into", Text),
    index_where_set("insight_gaps", "merged_into"),
)

findings = Table(
    "insight_findings",
    metadata,
    Column("id", Text, primary_key=True),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("visit", Integer, nullable=False),
    Column("position", Integer, nullable=False),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    # An account's id, "bot", or "queue".
    Column("author", Text, nullable=False),
    Column("excerpt", Text, nullable=False),
    Column("found", Text, nullable=False),
    Column("amount", Double),
    Column("demo", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("reviewed_by", Text),
    Column("reviewed_at", Double),
    Index(None, "state", "at", "kind", "author"),
)
