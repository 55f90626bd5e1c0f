"""Which of a flow's details a message gives."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from graph.engine.tables import TRACKING, Rules
from graph.interpret import told
from graph.interpret.details.revision import revised
from graph.interpret.phrases import PHRASES
from graph.reading import Entity, EntityKind
from graph.state.ticket import REFERENCE_PREFIX, Ticket
from graph.values import LANGUAGES
from kb.text import normalise

_REFERENCE = re.compile(rf"(?<![a-z\d]){REFERENCE_PREFIX}?((?:[a-z][a-z\d]){{4}})(?![a-z\d])", re.IGNORECASE)
# Not inside a number, or a word in Latin letters.
_EDGE = r"(?!(?<=[a-z\d])[a-z\d])"
# These are worth keeping whatever the request, as are a shop's own kinds. The rest count only where they are wanted.
_ALWAYS = {EntityKind.ORDER, EntityKind.TRACKING, EntityKind.PHONE, EntityKind.PRODUCT, EntityKind.ADDRESS}
_WHERE_WANTED = {*EntityKind, *told.KINDS} - _ALWAYS


def details_in(text: str, entities: Sequence[Entity], wanted: Iterable[str], flow: Rules) -> dict[str, str]:
    """What the message names as such, and whatever else will do for the details that are wanted, in their order."""
    rows, found = flow.tables.details, {}
    for entity in entities:
        if entity.kind in rows and entity.kind not in found and entity.kind not in _WHERE_WANTED:
            found[entity.kind] = entity.value
    # What is told to be a return parcel is no order, so it is placed first.
    for name in sorted(wanted, key=lambda name: name != told.RETURN_TRACKING):
        if name in found or (row := rows.get(name)) is None:
            continue
        # A number that nothing names goes to the first detail that can take it, and to no other.
        taken = [value for other, value in found.items() if other not in (*row.takes, TRACKING)]
        values = (entity.value for kind in row.takes for entity in entities if entity.kind == kind)
        if value := next((value for value in values if value not in taken), None):
            found[name] = value
        elif row.finder and (match := row.finder.search(unicodedata.normalize("NFKC", text))):
            found[name] = told.first_group(match)
        elif value := _after_label(text, name, flow) or _choice_in(text, name, flow):
            found[name] = value
    if told.RETURN_TRACKING in found:
        found.pop(TRACKING, None)
    return found


def _after_label(text: str, name: str, flow: Rules) -> str | None:
    """As in a form that is filled in: the label, a colon, and the rest of the clause."""
    if told.QUOTED not in flow.tables.details[name].takes:
        return None
    labels = "|".join(re.escape(flow.label(name, language)) for language in LANGUAGES)
    found = re.search(rf"(?:{labels}) ?[:：] ?([^，。；;\n]{{1,300}})", text, re.IGNORECASE)
    return found[1].strip() if found else None


def _choice_in(text: str, name: str, flow: Rules) -> str | None:
    """The one choice that the text names. A lone letter or a bare number could be anything, so it is asked for."""
    row = flow.tables.details[name]
    if not row.choices or row.takes or row.free_text:
        return None
    text, named = PHRASES["declined"].sub(" ", normalise(text)), []
    for choice in sorted(flow.choices(name), key=len, reverse=True):
        text, times = re.subn(f"{_EDGE}{re.escape(normalise(choice))}{_EDGE}", " ", text)
        named += [choice] if times and len(choice) > 1 and not choice.isdigit() else []
    return named[0] if len(named) == 1 else None


def differing(ticket: Ticket, details: dict[str, str]) -> dict[str, str]:
    held = ticket.findings.details
    return {name: value for name, value in details.items() if held.get(name, value) != value}


def revision_of(ticket: Ticket, text: str) -> dict[str, str]:
    """The ticket's address, if the text is one more piece of it."""
    held = ticket.findings.details.get(EntityKind.ADDRESS)
    address = revised(held, text) if held else None
    return {EntityKind.ADDRESS.value: address} if address else {}


def reference_in(text: str) -> str | None:
    found = _REFERENCE.search(unicodedata.normalize("NFKC", text))
    return REFERENCE_PREFIX + found[1].upper() if found else None
