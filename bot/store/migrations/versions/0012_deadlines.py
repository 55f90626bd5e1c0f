"""The desk's edited settings, its deadlines and their alerts."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "desk_rules",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("changed", sa.Text, nullable=False),
    )
    op.create_table(
        "deadlines",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("conversation_id", sa.Text, index=True),
        sa.Column("ticket_id", sa.Text),
        sa.Column("started_at", sa.Double, nullable=False, index=True),
        sa.Column("open_for", sa.Text),
        sa.Column("policy", sa.Text),
        sa.Column("team", sa.Text),
        sa.Column("staff_id", sa.Text),
        sa.Column("since", sa.Double),
        sa.Column("spent_s", sa.Double, nullable=False),
        sa.Column("warn_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("warned", sa.Boolean, nullable=False),
        sa.Column("missed", sa.Boolean, nullable=False),
        sa.Column("counted_team", sa.Text),
        sa.Column("counted_staff_id", sa.Text),
        sa.Column("next_at", sa.Double),
    )
    for columns, unique in (["target", "open_for"], True), (["next_at"], False):
        name, where = f"ix_deadlines_{'_'.join(columns)}", sa.text(f"{columns[-1]} IS NOT NULL")
        op.create_index(name, "deadlines", columns, unique=unique, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "alert_recipients",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("choices", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("sent_at", sa.Double),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("error_detail", sa.Text),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("recipient_id", sa.Text, nullable=False),
        sa.Column("conversation_id", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_index("ix_alerts_recipient_id_at", "alerts", ["recipient_id", "at"])
    # Reports now count by team, so whatever a team has had is read again.
    op.execute(
        "UPDATE conversations SET digest_at = updated_at"
        " WHERE digest_at IS NULL AND id IN (SELECT conversation_id FROM moves WHERE team IS NOT NULL)"
    )
