"""The archive of old conversations."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("archived_at", sa.Double(), nullable=True))
    closed = sa.text("holder = 'closed' AND archived_at IS NULL")
    op.create_index(
        "ix_conversations_to_archive",
        "conversations",
        ["holder", "updated_at", "id"],
        sqlite_where=closed,
        postgresql_where=closed,
    )
    op.create_table(
        "archives",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("first_traced_at", sa.Double(), nullable=True),
        sa.Column("log", sa.LargeBinary(), nullable=True),
        sa.Column("traces", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("conversation_id", name=op.f("pk_archives")),
    )
    traced = sa.text("first_traced_at IS NOT NULL")
    op.create_index(
        "ix_archives_first_traced_at", "archives", ["first_traced_at"], sqlite_where=traced, postgresql_where=traced
    )
