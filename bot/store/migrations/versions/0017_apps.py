"""What Coze and Dify apps have been asked."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "app_threads",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("app", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("remote_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id", "app", name=op.f("pk_app_threads")),
    )
    op.create_table(
        "app_asks",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("app", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("chat", sa.Text(), nullable=True),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("conversation_id", "app", "digest", name=op.f("pk_app_asks")),
    )
    op.create_index(op.f("ix_app_asks_due_at"), "app_asks", ["due_at"])
