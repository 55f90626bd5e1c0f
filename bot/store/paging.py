"""Cursors for the API's lists. Those that run newest first stay right while rows are added."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, tuple_

from bot.refusal import Refusal
from bot.wire.paging import PageQuery

T = TypeVar("T")
Rows = Select[*tuple[Any, ...]]

LARGEST_NUMBER = 2**31 - 1


def newest_first(query: Rows, at: ColumnElement[float], key: ColumnElement[str], page: PageQuery) -> Rows:
    """Asks for one row more than the page holds, which tells whether another page follows."""
    if page.cursor:
        moment, _, last = page.cursor.partition("_")
        try:
            last_at = float(moment)
        except ValueError:
            last_at = math.nan
        if not math.isfinite(last_at):
            raise _bad_cursor()
        query = query.where(tuple_(at, key) < (last_at, last))
    return query.order_by(at.desc(), key.desc()).limit(page.limit + 1)


def cursor_after(at: float, key: str) -> str:
    return f"{at!r}_{key}"


def next_cursor(marks: list[tuple[float, str]], page: PageQuery) -> str | None:
    """From the time and key of each row that `newest_first` found."""
    return cursor_after(*marks[page.limit - 1]) if len(marks) > page.limit else None


def below(page: PageQuery) -> int:
    """For numbered rows, highest first: the number that this page starts below."""
    return number_in(page.cursor, "invalid") if page.cursor else LARGEST_NUMBER


def next_number(numbers: Sequence[int | str], page: PageQuery) -> str | None:
    """From the numbers found `below`, of which one more than the page holds were asked for."""
    return str(numbers[page.limit - 1]) if len(numbers) > page.limit else None


def page_of(items: Sequence[T], page: PageQuery) -> tuple[Sequence[T], str | None]:
    """For a list that is in memory, by place."""
    start = number_in(page.cursor, "invalid") if page.cursor else 0
    end = start + page.limit
    return items[start:end], str(end) if end < len(items) else None


def number_in(text: str, code: str = "not_found") -> int:
    """A row's number from an address, or with `invalid` from a cursor."""
    if text.isascii() and text.isdecimal() and len(text) < 10:
        return int(text)
    raise _bad_cursor() if code == "invalid" else Refusal(code, "there is nothing at this address")


def _bad_cursor() -> Refusal:
    return Refusal("invalid", "cursor: give the `next` of the page before")
