"""Cursors that are plain numbers: a place in a list, or the id that the next page starts below."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.refusal import Refusal
from bot.wire.paging import PageQuery

T = TypeVar("T")

_LARGEST = 2**31 - 1


def number_in(text: str, code: str = "not_found") -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise Refusal(
            code, "there is nothing at this address" if code == "not_found" else "cursor: it is not one of ours"
        )
    return int(text)


def page_of(items: Sequence[T], query: PageQuery) -> tuple[Sequence[T], str | None]:
    start = number_in(query.cursor, "invalid") if query.cursor else 0
    end = start + query.limit
    return items[start:end], str(end) if end < len(items) else None


def below(cursor: str | None) -> int:
    return number_in(cursor, "invalid") if cursor else _LARGEST


def newest_first(found: Sequence[T], limit: int, number: Callable[[T], object]) -> tuple[list[T], str | None]:
    """`found` holds one more than the limit, if there are more."""
    return list(found[:limit]), str(number(found[limit - 1])) if len(found) > limit else None
