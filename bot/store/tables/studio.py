"""The draft, what is known of changes beyond their versions, playgrounds, saved cases and experiments."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text, false

from bot.store.tables import metadata

# Entries, words and the flow, where the draft differs from what is live. A body is null where the item does not exist.
draft_items = Table(
    "draft_items",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    # What was live when the item was first edited.
    Column("before", Text),
    Column("after", Text),
    Column("revision", Text, nullable=False),
    Column("authors", Text, nullable=False),
    Column("updated_at", Double, nullable=False),
)

# Similar questions that the language model wrote. They are in no draft until somebody accepts them.
written_phrasings = Table(
    "written_phrasings",
    metadata,
    Column("entry_id", Text, primary_key=True),
    Column("text", Text, primary_key=True),
    Column("written_at", Double, nullable=False),
    # Kept, so that it is not suggested again.
    Column("dismissed", Boolean, nullable=False),
)

# The text is kept for each release, since two texts that differ only in comments are one version.
release_notes = Table(
    "release_notes",
    metadata,
    Column("release_id", Integer, primary_key=True, autoincrement=False),
    Column("note", Text, nullable=False),
    Column("source", Text, nullable=False),
)

canned_changes = Table(
    "canned_changes",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("canned_id", Text, nullable=False),
    Column("before", Text),
    Column("after", Text),
    Column("author", Text, nullable=False),
    Column("created_at", Double, nullable=False),
)

playgrounds = Table(
    "playgrounds",
    metadata,
    Column("id", Text, primary_key=True),
    Column("steps", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("updated_at", Double, nullable=False),
)

saved_cases = Table(
    "saved_cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    # The real conversation whose words it copies, if any.
    Column("conversation_id", Text, index=True),
    Column("script", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("created_at", Double, nullable=False),
)

experiments = Table(
    "experiments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("control", Text, nullable=False),
    Column("variant", Text, nullable=False),
    Column("variant_source", Text, nullable=False),
    # The percentage of customers who get the variant, and how many customers each side needs.
    Column("share", Integer, nullable=False),
    Column("sample", Integer, nullable=False),
    Column("author", Text, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("status", Text, nullable=False),
    Column("ended_at", Double),
    Column("ended_by", Text),
)

experiment_members = Table(
    "experiment_members",
    metadata,
    Column("experiment_id", Integer, primary_key=True, autoincrement=False),
    Column("conversation_id", Text, primary_key=True, index=True),
    Column("customer_id", Text),
    Column("version", Text, nullable=False),
    # Of its first visit with a question, once there is one.
    Column("asked_at", Double),
    Column("outcome", Text),
    Column("rating", Integer),
    # The experiment has ended, and these stay as they stood then.
    Column("settled", Boolean, nullable=False, server_default=false()),
    Index(None, "experiment_id", "customer_id"),
)
