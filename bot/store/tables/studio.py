"""The draft, the history of changes, saved cases, replays and experiments."""

from sqlalchemy import Column, Double, Integer, Table, Text

from bot.store.tables import metadata

studio_cases = Table(
    "studio_cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("created_at", Double, nullable=False),
)
