"""Channels that Kefu connects to, and a conversation's thread."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("thread", sa.Text()))
    op.add_column("conversations", sa.Column("outbound", sa.Text()))
    op.create_table(
        "channels",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("settings", sa.Text()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("pulls_asked", sa.Integer(), nullable=False),
        sa.Column("lease_owner", sa.Text()),
        sa.Column("lease_until", sa.Double(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.PrimaryKeyConstraint("name", name="pk_channels"),
    )
    op.create_table(
        "channel_threads",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text()),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("verified", sa.Boolean(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.Column("sends_left", sa.Integer()),
        sa.Column("sends_until", sa.Double()),
        sa.Column("granted_at", sa.Double(), nullable=False),
        sa.Column("counter", sa.Integer(), nullable=False),
        sa.Column("rendered_through", sa.Integer(), nullable=False),
        sa.Column("question", sa.Integer()),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.Double()),
        sa.Column("welcomed_at", sa.Double()),
        sa.PrimaryKeyConstraint("conversation_id", name="pk_channel_threads"),
    )
    _index_where_set("channel_threads", "channel", "thread", unique=True)
    op.create_index("ix_channel_threads_channel_sender", "channel_threads", ["channel", "sender"])
    op.create_table(
        "channel_receipts",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("waiting", sa.Text()),
        sa.PrimaryKeyConstraint("channel", "id", name="pk_channel_receipts"),
    )
    op.create_index("ix_channel_receipts_conversation_id", "channel_receipts", ["conversation_id"])
    op.create_index("ix_channel_receipts_channel_at", "channel_receipts", ["channel", "at"])
    op.create_table(
        "channel_parts",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("position", sa.Integer()),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("key", sa.Text()),
        sa.Column("sent_id", sa.Text()),
        sa.PrimaryKeyConstraint("conversation_id", "number", name="pk_channel_parts"),
    )
    op.create_index("ix_channel_parts_at", "channel_parts", ["at"])
    _index_where_set("channel_parts", "key")
    _index_where_set("channel_parts", "sent_id")
    op.create_table(
        "channel_links",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("tier", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("channel", "sender", name="pk_channel_links"),
    )
    op.create_index("ix_channel_links_customer_id", "channel_links", ["customer_id"])


def _index_where_set(table: str, *columns: str, unique: bool = False) -> None:
    where = sa.text(f"{columns[-1]} IS NOT NULL")
    name = f"ix_{table}_{'_'.join(columns)}"
    op.create_index(name, table, list(columns), unique=unique, sqlite_where=where, postgresql_where=where)
