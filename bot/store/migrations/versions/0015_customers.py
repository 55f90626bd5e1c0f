"""Customers' records, made for the conversations that are there; tags, wrap-up reasons and the search's index."""

import hashlib
from typing import Any

import sqlalchemy as sa
from alembic import op

from bot.store.search import searchable, visitor_name

revision = "0015"
down_revision = "0014"

_AT_ONCE = 2000
_CONVERSATIONS = sa.text(
    "SELECT c.id, c.channel, c.created_at, c.updated_at, c.customer_id, c.customer_name, c.contact, c.thread,"
    " t.sender, t.verified FROM conversations c"
    " LEFT JOIN channel_threads t ON t.conversation_id = c.id AND t.channel = c.channel"
    " WHERE c.updated_at IS NOT NULL ORDER BY c.updated_at"
)


def upgrade() -> None:
    op.add_column("conversations", sa.Column("identity_id", sa.Text))
    op.add_column("conversations", sa.Column("record_name", sa.Text))
    op.add_column("conversations", sa.Column("blocked", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("conversations", sa.Column("index_at", sa.Double))
    customers = op.create_table(
        "customers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False, index=True),
        *(
            sa.Column(name, sa.Text)
            for name in ("handle", "given_name", "given_contact", "merged_into", "name", "contacts", "tags")
        ),
        sa.Column("blocked_at", sa.Double),
        sa.Column("blocked_by", sa.Text),
        sa.Column("block_reason", sa.Text),
        sa.Column("words", sa.Text, nullable=False),
    )
    op.create_table(
        "customer_notes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("identity_id", sa.Text, nullable=False, index=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("staff_id", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "conversation_tags",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("tag", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Index("ix_conversation_tags_tag_at", "tag", "at"),
    )
    op.create_table(
        "wrap_ups",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("visit", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False, index=True),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("staff_id", sa.Text, nullable=False),
    )
    op.create_table(
        "shown_numbers",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("number", sa.Text, primary_key=True),
    )
    op.create_table(
        "conversation_words",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("updated_at", sa.Double, index=True),
        sa.Column("words", sa.Text, nullable=False),
    )
    op.execute("UPDATE conversations SET index_at = updated_at")
    _make_records(customers)
    for table, column in [
        ("conversations", "identity_id"),
        ("conversations", "index_at"),
        ("customers", "merged_into"),
        ("customers", "tags"),
    ]:
        where = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"ix_{table}_{column}", table, [column], sqlite_where=where, postgresql_where=where)


def _make_records(customers: sa.Table) -> None:
    conn = op.get_bind()
    records: dict[str, dict[str, Any]] = {}
    filed = []
    for row in conn.execute(_CONVERSATIONS):
        if row.customer_id:
            key, kind, handle = _digest("account", row.customer_id), "account", row.customer_id
        elif row.sender:
            kind, handle = "sender" if row.verified else "unverified", row.sender
            key = _digest(kind, row.channel, handle)
        else:
            key, kind, handle = row.id, "guest", row.thread
        earlier = records.get(key, {})
        records[key] = {
            "id": key,
            "kind": kind,
            "channel": row.channel,
            "handle": handle,
            "created_at": min(row.created_at, earlier.get("created_at", row.created_at)),
            "seen_at": row.updated_at,
            "given_name": row.customer_name or earlier.get("given_name"),
            "given_contact": row.contact or earlier.get("given_contact"),
        }
        filed.append({"key": key, "id": row.id})
    for key, one in records.items():
        one["words"] = searchable([visitor_name(key), one["handle"], one["given_name"], one["given_contact"]])
    file = sa.text("UPDATE conversations SET identity_id = :key WHERE id = :id")
    for statement, rows in (customers.insert(), list(records.values())), (file, filed):
        for start in range(0, len(rows), _AT_ONCE):
            conn.execute(statement, rows[start : start + _AT_ONCE])


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24]
