"""Which of a flow's details a message gives."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from graph.engine.definition import Flow
from graph.interpret.details.revision import revised
from graph.reading import Entity, EntityKind
from graph.state.ticket import REFERENCE_PREFIX, Ticket

_REFERENCE = re.compile(rf"(?<![a-z\d]){REFERENCE_PREFIX}?((?:[a-z][a-z\d]){{4}})(?![a-z\d])", re.IGNORECASE)
_LONGEST = 300
_SHORTEST_ORDER = 6


def wanted_by(request: str | None, flow: Flow) -> list[str]:
    row = flow.request(request)
    return [holder for name in (*row.needs, *row.optional) for holder in flow.holders(name)] if row else []


def details_in(text: str, entities: Sequence[Entity], wanted: Iterable[str], flow: Flow) -> dict[str, str]:
    """What the message names as such, and whatever else will do for the details that are wanted."""
    rows, found = flow.tables.details, {}
    for entity in entities:
        if entity.kind in rows and entity.kind not in found:
            found[entity.kind] = entity.value
    for name in wanted:
        if name in found or (row := rows.get(name)) is None:
            continue
        # A number that nothing names goes to the first detail that can take it, and to no other.
        taken = [value for other, value in found.items() if other not in row.takes]
        if value := next(
            (entity.value for entity in entities if entity.kind in row.takes and entity.value not in taken), None
        ):
            found[name] = value
        elif row.pattern and (match := row.pattern.search(unicodedata.normalize("NFKC", text))):
            found[name] = next((group for group in match.groups() if group), match[0]).strip()[:_LONGEST]
    return found


def revision_of(ticket: Ticket, text: str) -> dict[str, str]:
    """The ticket's address, if the text is one more piece of it."""
    held = ticket.findings.details.get(EntityKind.ADDRESS)
    address = revised(held, text) if held else None
    return {EntityKind.ADDRESS.value: address} if address else {}


def orders_in(entities: Sequence[Entity]) -> list[str]:
    long = [entity for entity in entities if entity.kind == EntityKind.NUMBER and len(entity.value) >= _SHORTEST_ORDER]
    return list(dict.fromkeys(e.value for e in entities if e.kind == EntityKind.ORDER or e in long))


def reference_in(text: str) -> str | None:
    found = _REFERENCE.search(unicodedata.normalize("NFKC", text))
    return REFERENCE_PREFIX + found[1].upper() if found else None
