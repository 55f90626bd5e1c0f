"""Gaps that are checked against the live bot and can be merged, and experiments that keep their own outcomes."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("insight_questions", sa.Column("own_gap_id", sa.Text()))
    op.add_column("insight_questions", sa.Column("round", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("insight_questions", sa.Column("answer", sa.Text(), nullable=False, server_default=""))
    op.add_column("insight_questions", sa.Column("refused_answer", sa.Text()))
    op.add_column("insight_questions", sa.Column("channel", sa.Text(), nullable=False, server_default="web"))
    op.add_column("insight_questions", sa.Column("page", sa.Text(), nullable=False, server_default=""))
    its_channel = "SELECT channel FROM conversations WHERE id = insight_questions.conversation_id"
    op.execute(f"UPDATE insight_questions SET channel = coalesce(({its_channel}), 'web')")
    op.create_index("ix_insight_questions_round", "insight_questions", ["round"])
    # One that was marked as fixed stays so if the bot answers it at all.
    op.execute("UPDATE insight_questions SET refused_answer = '' WHERE state = 'fixed'")
    op.add_column("insight_gaps", sa.Column("merged_into", sa.Text()))
    merged = sa.text("merged_into IS NOT NULL")
    op.create_index(
        "ix_insight_gaps_merged_into", "insight_gaps", ["merged_into"], sqlite_where=merged, postgresql_where=merged
    )

    op.add_column("experiment_members", sa.Column("asked_at", sa.Double()))
    op.add_column("experiment_members", sa.Column("outcome", sa.Text()))
    op.add_column("experiment_members", sa.Column("rating", sa.Integer()))
    op.add_column("experiment_members", sa.Column("settled", sa.Boolean(), nullable=False, server_default=sa.false()))
    # Results stay as they were last shown.
    op.execute(
        "UPDATE experiment_members SET (asked_at, outcome, rating) = ("
        "SELECT v.started_at, v.outcome, v.rating FROM insight_visits v, experiments e "
        "WHERE e.id = experiment_members.experiment_id AND v.conversation_id = experiment_members.conversation_id "
        "AND v.outcome <> 'no_question' AND v.channel <> 'demo' AND v.started_at <= coalesce(e.ended_at, v.started_at) "
        "ORDER BY v.started_at LIMIT 1), "
        "settled = experiment_id IN (SELECT id FROM experiments WHERE ended_at IS NOT NULL)"
    )
