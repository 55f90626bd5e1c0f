"""Files of any type, kept in parts. Each stored picture becomes a file of one part, and its message's attachment."""

import json
import secrets

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_FILLED = (("name", sa.Text()), ("size", sa.BigInteger()), ("secret", sa.Text()), ("state", sa.Text()))


def upgrade() -> None:
    conn = op.get_bind()
    op.create_table(
        "upload_parts",
        sa.Column("upload_id", sa.Text(), nullable=False),
        sa.Column("start", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("upload_id", "start", name="pk_upload_parts"),
    )
    op.create_index("ix_upload_parts_conversation_id", "upload_parts", ["conversation_id"])
    op.execute("INSERT INTO upload_parts SELECT id, 0, conversation_id, content FROM uploads")
    with op.batch_alter_table("uploads", recreate="auto") as table:
        table.drop_column("content")
        for name, column_type in _FILLED:
            table.add_column(sa.Column(name, column_type))
    _describe_pictures(conn)
    with op.batch_alter_table("uploads") as table:
        for name, column_type in _FILLED:
            table.alter_column(name, existing_type=column_type, nullable=False)
        for name in ("width", "height"):
            table.alter_column(name, existing_type=sa.Integer(), nullable=True)
    op.create_index("ix_uploads_state_created_at", "uploads", ["state", "created_at"])


def _describe_pictures(conn: sa.Connection) -> None:
    stored = sa.text(
        "SELECT u.id, u.media_type, u.width, u.height, length(p.content) AS size "
        "FROM uploads u JOIN upload_parts p ON p.upload_id = u.id"
    )
    # Any of them may be a ticket's evidence, so none counts as abandoned.
    fill = sa.text("UPDATE uploads SET name = :name, size = :size, secret = :secret, state = 'sent' WHERE id = :id")
    attachments = {}
    for row in conn.execute(stored).all():
        name = "image.jpg" if row.media_type == "image/jpeg" else "image.png"
        conn.execute(fill, {"id": row.id, "name": name, "size": row.size, "secret": secrets.token_hex(32)})
        attachments[row.id] = row._asdict() | {"kind": "image", "name": name, "url": f"api/v1/uploads/{row.id}"}
    shown = sa.text(
        "SELECT conversation_id, position, extras FROM log "
        "WHERE conversation_id IN (SELECT conversation_id FROM uploads) AND extras LIKE '%\"image\"%'"
    )
    attach = sa.text(
        "UPDATE log SET extras = :extras WHERE conversation_id = :conversation_id AND position = :position"
    )
    for row in conn.execute(shown).all():
        extras = json.loads(row.extras)
        if attachment := attachments.get(extras.get("image", {}).get("id")):
            conn.execute(attach, row._asdict() | {"extras": json.dumps(extras | {"attachments": [attachment]})})
