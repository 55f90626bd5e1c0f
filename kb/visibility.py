"""Which entries a customer may be given, where some are limited to channels, sites or pages."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kb.entry import Entry, entry_id
from kb.where import narrowness

Holding = frozenset[str]
"""Those of an FAQ's rules that hold at a customer's location. Locations with the same ones get the same answers."""

Mask = NDArray[np.bool_]


def with_lent_phrasings(entries: Sequence[Entry]) -> list[Entry]:
    """A limited entry stands in for the unlimited one with its question, so it answers to that one's words too."""
    if not any(entry.where for entry in entries):
        return list(entries)
    general = {entry_id(entry.question): entry for entry in entries if not entry.where}

    def lent(entry: Entry) -> Entry:
        if not entry.where or (lender := general.get(entry_id(entry.question))) is None:
            return entry
        more = {
            "similar": tuple(dict.fromkeys(entry.similar + lender.similar)),
            "keywords": tuple(dict.fromkeys(entry.keywords + lender.keywords)),
            "topics": lender.topics if entry.topics is None else entry.topics,
        }
        return entry.model_copy(update=more)

    return list(map(lent, entries))


class Visibility:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._unlimited = np.array([not entry.where for entry in entries])
        namesakes: dict[str, list[int]] = defaultdict(list)
        for position, entry in enumerate(() if self._unlimited.all() else entries):
            namesakes[entry_id(entry.question)].append(position)
        self._limited = [group for group in namesakes.values() if not self._unlimited[group].all()]

    def mask(self, holding: Holding) -> Mask:
        """By position. Of the entries that share a question and hold here, only the narrowest is visible."""
        visible = self._unlimited.copy()
        for group in self._limited:
            rules = {at: holding.intersection(self._entries[at].where) for at in group}
            if here := {at: max(map(narrowness, held)) for at, held in rules.items() if held}:
                visible[group] = False
                visible[max(here, key=lambda at: (here[at], -len(self._entries[at].where)))] = True
        return visible
