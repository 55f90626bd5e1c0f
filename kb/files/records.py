"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from kb.files.columns import find_header
from kb.files.notes import FileNote
from kb.files.table import MAX_CELLS, MAX_ROWS, Cell, FileRefused, Place, Row, Table, clean

# Where other help desks put the text of a phrasing or an answer that they keep as an object.
_TEXT_KEYS = ("text", "content", "question", "answer", "name", "value")


def read_records(text: str, place: Place, items_in: Callable[[Any], list[Any]] | None = None) -> Table:
    """`items_in` finds the records in a JSON value. By default they are an FAQ's."""
    place = place._replace(unit="item")
    try:
        items = [item for value in _values(text) for item in (items_in or _items)(value)]
        if len(items) > MAX_ROWS:
            raise FileRefused(place, FileNote("too_many_items", most=MAX_ROWS))
        if all(isinstance(item, list) for item in items):
            rows = [Row(number, [_cell(value) for value in item]) for number, item in enumerate(items, 1)]
        else:
            rows = _rows(items, place)
    except json.JSONDecodeError as error:
        raise FileRefused(place._replace(row=error.lineno, unit="line"), FileNote("bad_json", why=error.msg)) from error
    except RecursionError as error:
        raise FileRefused(place, FileNote("too_deep")) from error
    return Table(place, [row for row in rows if any(row.cells)])


def _values(text: str) -> Iterator[Any]:
    # Numbers are kept as written, so that a long one loses no digit.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    start, at = re.compile(r"\S"), 0
    while found := start.search(text, at):
        value, at = decoder.raw_decode(text, found.start())
        yield value


def _items(value: Any, category: str = "") -> list[Any]:
    """The records in a list, in a wrapper such as {"data": [...]}, under categories, or in {question: answer}."""
    if isinstance(value, list):
        records = [found for item in value for found in (_items(item) if isinstance(item, dict) else [item])]
        return [{"category": category, **item} if category and isinstance(item, dict) else item for item in records]
    if not isinstance(value, dict):
        return [value]
    header = find_header([Row(0, [*value, "?"])])
    if header and header.complete:
        return [value]
    inner = {key: held for key, held in value.items() if _holds_records(held)}
    if inner:
        named = value.get("category") if isinstance(value.get("category"), str) else ""
        return [item for key, held in inner.items() for item in _items(held, named or (key if len(inner) > 1 else ""))]
    return [value] if header or not value else [[*pair] for pair in value.items()]


def _holds_records(value: Any) -> bool:
    if isinstance(value, dict):
        header = find_header([Row(0, [*value, "?"])])
        return bool(header and header.complete) or any(map(_holds_records, value.values()))
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _rows(items: list[Any], place: Place) -> list[Row]:
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise FileRefused(place._replace(row=number), FileNote("not_an_entry"))
    keys = list(dict.fromkeys(key for item in items for key in item))
    if len(keys) * len(items) > MAX_CELLS:
        raise FileRefused(place, FileNote("too_many_keys", count=len(keys)))
    body = (Row(number, [_cell(item.get(key)) for key in keys]) for number, item in enumerate(items, 1))
    return [Row(0, [*map(clean, keys)]), *body]


def _cell(value: Any) -> Cell:
    if isinstance(value, list):
        return [text for item in value if (text := _text(item))]
    return _text(value)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return next((_text(value[key]) for key in _TEXT_KEYS if key in value), "")
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    return "" if value is None else clean(str(value))
