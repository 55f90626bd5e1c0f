"""Tickets that staff own. The graph's state moves to a table of its own, so that lists read only short rows."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

from kb.text import normalise

revision = "0013"
down_revision = "0012"

_OPEN = ("asking", "review", "working", "with_person")
_FILLED = (("internal", sa.Boolean()), ("priority", sa.Integer()), ("tags", sa.Text()), ("words", sa.Text()))
_TEXTS = ("request", "order_id", "assignee_id", "remind_id")
_TIMES = ("due_at", "snoozed_until", "closed_at")
_AT_ONCE = 1000


def upgrade() -> None:
    op.create_table(
        "ticket_states",
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.Column("outline", sa.Text(), nullable=False),
        sa.Column("state", sa.Text()),
        sa.PrimaryKeyConstraint("ticket_id", name="pk_ticket_states"),
    )
    op.create_table(
        "ticket_views",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("filter", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_ticket_views"),
    )
    op.execute("INSERT INTO ticket_states SELECT id, outline, state FROM tickets")
    with op.batch_alter_table("tickets") as table:
        table.drop_column("outline")
        table.drop_column("state")
        table.alter_column("conversation_id", existing_type=sa.Text(), nullable=True)
        for name, column_type in _FILLED:
            table.add_column(sa.Column(name, column_type))
        for name in (*_TEXTS, *_TIMES):
            table.add_column(sa.Column(name, sa.Text() if name in _TEXTS else sa.Double()))
    _fill(op.get_bind())
    with op.batch_alter_table("tickets") as table:
        for name, column_type in _FILLED:
            table.alter_column(name, existing_type=column_type, nullable=False)
    op.create_index("ix_tickets_closed_at_assignee_id", "tickets", ["closed_at", "assignee_id"])
    for column in ("order_id", "snoozed_until", "remind_id"):
        where = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"ix_tickets_{column}", "tickets", [column], sqlite_where=where, postgresql_where=where)


def _fill(conn: sa.Connection) -> None:
    some = sa.text(
        "SELECT t.id, t.conversation_id, t.updated_at, s.outline, s.state, c.customer_name FROM tickets t "
        "JOIN ticket_states s ON s.ticket_id = t.id LEFT JOIN conversations c ON c.id = t.conversation_id "
        "WHERE t.id > :last ORDER BY t.id LIMIT :most"
    )
    columns = sa.text(
        "UPDATE tickets SET internal = FALSE, priority = :priority, tags = '[]', words = :words, request = :request, "
        "order_id = :order_id, closed_at = :closed_at WHERE id = :id"
    )
    outlines = sa.text("UPDATE ticket_states SET outline = :outline WHERE ticket_id = :id")
    last = ""
    while rows := conn.execute(some, {"last": last, "most": _AT_ONCE}).all():
        values = [_values(row) for row in rows]
        conn.execute(columns, values)
        conn.execute(outlines, values)
        last = rows[-1].id


def _values(row: sa.Row[*tuple[Any, ...]]) -> dict[str, Any]:
    outline, state = json.loads(row.outline), json.loads(row.state)
    said = "\n".join([state["input"]["text"], *state["input"]["notes"]])
    outline |= {"description": said, "result": state["outcome"]["result"]}
    words = [
        outline["reference"],
        outline["title"],
        row.customer_name or row.conversation_id[-4:],
        *outline["details"].values(),
        said,
    ]
    return {
        "id": row.id,
        "outline": json.dumps(outline, ensure_ascii=False),
        "priority": outline["priority"],
        "request": outline["request"],
        "order_id": outline["details"].get("order"),
        "closed_at": None if outline["status"] in _OPEN else row.updated_at,
        "words": normalise(" ".join(words)[:600]),
    }
