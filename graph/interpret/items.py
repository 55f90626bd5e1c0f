"""Which lines of an order a message is about: those that it names, or all but those that the customer keeps."""

from graph.interpret.parts import clause_spans
from graph.interpret.phrases import PHRASES
from graph.interpret.picks import shared_name
from graph.shop import Order
from kb.text import normalise


def items_in(text: str, order: Order) -> str | None:
    """Their titles, or None when it is about the whole order or names no line."""
    normalised, titles = normalise(text).replace(normalise(order.title), " "), [item.title for item in order.items]
    if len(titles) < 2:
        return None
    named: set[str] = set()
    kept: set[str] = set()
    for start, end in clause_spans(normalised):
        clause = normalised[start:end]
        (kept if PHRASES["keeps"].search(clause) else named).update(_lines(clause, titles))
    meant = [title for title in titles if title in (named or titles) and title not in kept]
    return ", ".join(meant) if 0 < len(meant) < len(titles) else None


def _lines(clause: str, titles: list[str]) -> list[str]:
    """The longest names go first, so that the 床 of 床垫 does not also name the bed."""
    clause, found = PHRASES["no_goods"].sub(" ", clause), []
    for title in sorted(titles, key=lambda title: -len(shared_name(clause, normalise(title)))):
        if name := shared_name(clause, normalise(title)):
            found.append(title)
            clause = clause.replace(name, " ")
    return found
