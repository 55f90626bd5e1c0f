"""Merging gaps, and taking them apart again.

A merged gap keeps its row, so that new questions still find it. Its questions are listed under the gap at the top,
and each remembers its own.
"""

from collections.abc import Collection, Mapping

from sqlalchemy import ColumnElement, Connection, func, select, update

from bot.refusal import Refusal
from bot.store import shared_state
from bot.store.tables.insight import gaps, questions

_g, _q = gaps.c, questions.c
_OWN = func.coalesce(_q.own_gap_id, _q.gap_id)

# The gap that each merged one went into.
Merges = Mapping[str, str]


def merges(conn: Connection) -> dict[str, str]:
    return {id: into for id, into in conn.execute(select(_g.id, _g.merged_into).where(_g.merged_into.is_not(None)))}  # noqa: C416


def listed_as(gap_id: str, merged: Merges) -> str:
    while gap_id in merged:
        gap_id = merged[gap_id]
    return gap_id


def find(conn: Connection, gap_id: str) -> str:
    """The id under which it is listed."""
    if conn.scalar(select(_g.id).where(_g.id == gap_id)) is None:
        raise Refusal("not_found", "there is no such gap")
    return listed_as(gap_id, merges(conn))


def merge(conn: Connection, gap_id: str, into: str) -> None:
    shared_state.lock(conn)
    gap_id, into = find(conn, gap_id), find(conn, into)
    if gap_id == into:
        raise Refusal("conflict", "these are one gap already")
    conn.execute(update(gaps).where(_g.id == gap_id).values(merged_into=into))
    conn.execute(update(questions).where(_q.gap_id == gap_id).values(own_gap_id=_OWN, gap_id=into))


def separate(conn: Connection, gap_id: str) -> None:
    """It takes with it the questions that have joined it since, and the gaps that had been merged into it."""
    shared_state.lock(conn)
    top, merged = find(conn, gap_id), merges(conn)
    if merged.pop(gap_id, None) is None:
        raise Refusal("conflict", "this gap is not merged into another")
    conn.execute(update(gaps).where(_g.id == gap_id).values(merged_into=None))
    leaving = [id for id in (gap_id, *merged) if listed_as(id, merged) == gap_id]
    conn.execute(update(questions).where(_grouped_in(top, leaving)).values(gap_id=gap_id))


def withdraw(conn: Connection, gap_id: str) -> None:
    """Before a gap's row is deleted. Another of those that it is merged with takes its place and its questions."""
    merged = merges(conn)
    top = listed_as(gap_id, merged)
    heir = merged.get(gap_id) or min((id for id, into in merged.items() if into == gap_id), default=None)
    conn.execute(
        update(questions).where(_grouped_in(top, [gap_id])).values(own_gap_id=heir, gap_id=top if heir else None)
    )
    if heir and top == gap_id:
        conn.execute(update(gaps).where(_g.id == heir).values(merged_into=None))
        conn.execute(update(questions).where(_q.gap_id == top).values(gap_id=heir))
    conn.execute(update(gaps).where(_g.merged_into == gap_id).values(merged_into=heir))
    conn.execute(update(gaps).where(_g.id == gap_id).values(merged_into=None))


def _grouped_in(top: str, own: Collection[str]) -> ColumnElement[bool]:
    return (_q.gap_id == top) & _OWN.in_(own)
