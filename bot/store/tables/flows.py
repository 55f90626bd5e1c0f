"""Flow versions, which of them is live, and wrong guesses at an order's proof."""

from sqlalchemy import Column, Double, ForeignKey, Integer, Table, Text

from bot.store.tables import metadata

# A version never changes. One that was never released is a draft.
flow_versions = Table(
    "flow_versions",
    metadata,
    Column("version", Text, primary_key=True),
    Column("name", Text, nullable=False),
    # As its author wrote it, and as it runs: with what it extends, and with its prompts.
    Column("source", Text, nullable=False),
    Column("document", Text, nullable=False),
    # None for a version from the settings.
    Column("author", Text),
    Column("created_at", Double, nullable=False),
)

# New runs use their flow's latest release. A rollback is one more release.
flow_releases = Table(
    "flow_releases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", Text, ForeignKey("flow_versions.version"), nullable=False),
    Column("author", Text),
    Column("created_at", Double, nullable=False),
    # Null for the main flow. `side` is the `SideFlow` as it then runs, and null when the release removes it.
    Column("side_name", Text),
    Column("side", Text),
    # The `SideFlow` as the settings had it, for a release that came from them.
    Column("configured", Text),
)

order_guesses = Table(
    "order_guesses",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("order_id", Text, nullable=False, index=True),
    Column("at", Double, nullable=False, index=True),
)
