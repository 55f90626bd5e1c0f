"""An order's optional fields. A shop may use their names for something else, so what does not fit is left out."""

from datetime import datetime

from pydantic import JsonValue, TypeAdapter, ValidationError

from graph.shop import Item, Notes

MAX_NOTE = 1000

_SHAPES: dict[str, TypeAdapter[object]] = {
    "delivered_at": TypeAdapter(datetime),
    # All or none, since a list with a line missing would misstate the order.
    "items": TypeAdapter(list[Item]),
    "notes": TypeAdapter(dict[str, JsonValue]),
}
EXTRAS = tuple(_SHAPES)


def sifted(order: dict[str, JsonValue]) -> tuple[dict[str, JsonValue], list[str]]:
    """The order without what cannot be read, and the names of those fields."""
    unfit = [name for name, shape in _SHAPES.items() if name in order and not _fits(shape, order[name])]
    kept = {name: value for name, value in order.items() if name not in unfit}
    if isinstance(notes := kept.get("notes"), dict):
        given = {name: notes[name] for name in Notes.model_fields if notes.get(name, "") != ""}
        sentences = {name: note for name, note in given.items() if isinstance(note, str) and len(note) <= MAX_NOTE}
        kept["notes"] = {name: note.strip() for name, note in sentences.items() if note.strip()}
        unfit += [f"notes.{name}" for name in given if name not in sentences]
    return kept, unfit


def _fits(shape: TypeAdapter[object], value: JsonValue) -> bool:
    try:
        shape.validate_python(value)
    except ValidationError:
        return False
    return True
