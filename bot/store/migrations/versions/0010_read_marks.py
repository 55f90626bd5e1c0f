"""How far a customer has read each conversation."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("read_seq", sa.Integer(), nullable=False, server_default="0"))
    # Only browsers knew. All counts as read, but for what an agent wrote after the customer's last word.
    first_unread = (
        "SELECT min(seq) FROM log WHERE conversation_id = conversations.id AND role = 'agent' "
        "AND log.seq > coalesce(conversations.customer_seq, 0)"
    )
    op.execute(f"UPDATE conversations SET read_seq = coalesce(({first_unread}) - 1, seq)")
