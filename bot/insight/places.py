"""Cursors for lists that run from the newest to the oldest, and that grow while they are being read."""

import math

from sqlalchemy import ColumnElement, and_, or_, true

from bot.refusal import Refusal


def place(at: float, id: str) -> str:
    return f"{at!r}_{id}"


def after_place(cursor: str | None, at: ColumnElement[float], id: ColumnElement[str]) -> ColumnElement[bool]:
    if cursor is None:
        return true()
    moment, _, last_id = cursor.partition("_")
    try:
        last_at = float(moment)
    except ValueError:
        last_at = math.nan
    if not math.isfinite(last_at):
        raise Refusal("invalid", "cursor: it is not one of ours")
    return and_(at <= last_at, or_(at < last_at, id < last_id))
