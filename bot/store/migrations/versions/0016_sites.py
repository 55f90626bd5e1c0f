"""The sites that embed the widget."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "sites",
        sa.Column("origin", sa.Text(), primary_key=True),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.Column("loaded_at", sa.Double()),
    )
