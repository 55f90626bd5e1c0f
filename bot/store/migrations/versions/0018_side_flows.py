"""Releases of the flows that run beside the main one."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    for name in ("side_name", "side", "configured"):
        op.add_column("flow_releases", sa.Column(name, sa.Text(), nullable=True))
