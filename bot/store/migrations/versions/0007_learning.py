"""Suggested phrasings, the topic of an unsettled question, and which of an entry's phrasings were learnt."""

import json
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# Who signed an import that did not go through the draft.
_IMPORTERS = ("command line", "kefu")


def upgrade() -> None:
    op.create_table(
        "written_phrasings",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("written_at", sa.Double(), nullable=False),
        sa.Column("dismissed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("entry_id", "text", name="pk_written_phrasings"),
    )
    op.add_column("insight_questions", sa.Column("topic", sa.Text()))
    op.create_index("ix_insight_questions_topic_at", "insight_questions", ["topic", "at"])
    _mark_learnt(op.get_bind())


def _mark_learnt(conn: sa.Connection) -> None:
    """Replays each entry's history. Old versions and the draft are marked too, so that undoing and publishing work."""
    history = sa.text(
        "SELECT c.id, c.version, c.before, c.after, v.author, v.note FROM kb_changes c "
        "JOIN kb_versions v ON v.version = c.version WHERE c.kind = 'entry' ORDER BY c.id, c.version"
    )
    drafts = sa.text("SELECT id, before, after FROM draft_items WHERE subject = 'entry'")
    # By an entry's id, and then its body as it was stored.
    marked: dict[str, dict[str | None, str | None]] = {}
    changes = []
    for item, rows in groupby(conn.execute(history), key=lambda row: row.id):
        bodies: dict[str | None, str | None] = {}
        for row in rows:
            before = bodies.get(row.before, row.before)
            imported = row.author in _IMPORTERS and row.note.startswith("import ")
            # An undo brings back a body that has been seen, with the marks that it had.
            latest = bodies.setdefault(row.after, _marked(before, row.after, imported))
            if (before, latest) != (row.before, row.after):
                changes.append({"id": item, "version": row.version, "before": before, "after": latest})
        marked[item] = {old: new for old, new in bodies.items() if old != new}
    for change in changes:
        one = "WHERE kind = 'entry' AND id = :id AND version = :version"
        conn.execute(sa.text(f"UPDATE kb_changes SET before = :before, after = :after {one}"), change)
    for item, bodies in marked.items():
        for old, new in bodies.items():
            live = "UPDATE kb_items SET body = :new WHERE kind = 'entry' AND id = :id AND body = :old"
            conn.execute(sa.text(live), {"id": item, "old": old, "new": new})
    for row in conn.execute(drafts).all():
        before = marked.get(row.id, {}).get(row.before, row.before)
        draft = "UPDATE draft_items SET before = :before, after = :after WHERE subject = 'entry' AND id = :id"
        conn.execute(sa.text(draft), {"id": row.id, "before": before, "after": _marked(before, row.after, False)})


def _marked(before: str | None, after: str | None, imported: bool) -> str | None:
    """What a change added is learnt, unless it shows that a file brought it: in doubt, a phrasing is kept."""
    if after is None:
        return None
    old, new = json.loads(before or "{}"), json.loads(after)
    # Only an upload names a new source.
    from_file = imported or new.get("source", "") not in ("", old.get("source"))
    was_learnt, was_there = set(old.get("learnt", ())), set(old.get("similar", ()))
    similar = new.get("similar", ())
    learnt = [text for text in similar if text in was_learnt or not (from_file or text in was_there)]
    return json.dumps(new | {"learnt": learnt}, ensure_ascii=False, separators=(",", ":")) if learnt else after
