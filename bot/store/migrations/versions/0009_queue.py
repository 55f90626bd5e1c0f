"""Indexes that find the front of a queue, and those who are owed a word, without reading the rest."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    waiting = sa.text("queued_at IS NOT NULL")
    for columns in (["holder", "team", "priority", "queued_at"], ["offered", "queued_at"]):
        name = f"ix_conversations_{'_'.join(columns)}"
        op.create_index(name, "conversations", columns, sqlite_where=waiting, postgresql_where=waiting)
