"""Paging a list, newest first, by a cursor that stays right while rows are added."""

from typing import Any

from sqlalchemy import ColumnElement, Select, tuple_

from bot.refusal import Refusal
from bot.wire.paging import PageQuery

Rows = Select[*tuple[Any, ...]]


def newest_first(query: Rows, at: ColumnElement[float], key: ColumnElement[str], page: PageQuery) -> Rows:
    """Asks for one row more than the page holds, which tells whether another page follows."""
    if page.cursor:
        moment, _, last = page.cursor.partition("_")
        try:
            query = query.where(tuple_(at, key) < (float(moment), last))
        except ValueError:
            raise Refusal("invalid", "cursor: give the `next` of the page before") from None
    return query.order_by(at.desc(), key.desc()).limit(page.limit + 1)


def next_cursor(marks: list[tuple[float, str]], page: PageQuery) -> str | None:
    """From the time and key of each row that `newest_first` found."""
    return "{!r}_{}".format(*marks[page.limit - 1]) if len(marks) > page.limit else None
