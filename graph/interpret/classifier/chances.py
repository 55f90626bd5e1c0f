"""The classifier's chances for its labels, added up in each of the ways that a verdict needs."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from graph.interpret.classifier.examples import PRAISE, Label
from graph.reading import Intent, Mode

Key = TypeVar("Key", bound=Hashable)


class Grouping(Generic[Key]):
    """One way of adding labels up. It is given a key for each label, or None to leave it out."""

    def __init__(self, keys: Sequence[Key | None]) -> None:
        self.keys = list(dict.fromkeys(key for key in keys if key is not None))
        self.members = [[own == key for own in keys] for key in self.keys]
        self.span = slice(0, 0)


class Labels:
    def __init__(self, labels: Sequence[Label]) -> None:
        self.all = labels
        self.intents = Grouping([label.intent for label in labels])
        self.acts = Grouping([label.act for label in labels])
        # The requests, unless they are only asked about.
        self.wanted = Grouping([None if label.mode is Mode.ASK else label.request for label in labels])
        self.requests_within = {
            intent: Grouping([(label.request, label.fault) if label.intent == intent else None for label in labels])
            for intent in self.intents.keys
        }
        self.modes_of = {
            request: Grouping([(label.intent, label.mode) if label.request == request else None for label in labels])
            for request in {label.request for label in labels if label.request}
        }
        # Labels that lead to the same thing. Questions are all looked up, whichever request they are about.
        self.outcomes = Grouping(
            [
                (
                    label.intent,
                    label.act,
                    label.fault,
                    *((None, None) if label.mode is Mode.ASK else (label.request, label.mode)),
                )
                for label in labels
            ]
        )
        groupings: list[Grouping[Any]] = [self.intents, self.acts, self.wanted, self.outcomes]
        groupings += [*self.requests_within.values(), *self.modes_of.values()]
        for grouping, end in zip(groupings, accumulate(len(each.keys) for each in groupings), strict=True):
            grouping.span = slice(end - len(grouping.keys), end)
        self.sums = np.array([row for grouping in groupings for row in grouping.members], np.float64)
        self.is_praise = np.array([label.topic == PRAISE for label in labels])
        self.is_danger = np.array([label.intent == Intent.HIGH_RISK for label in labels])


class Chances:
    def __init__(self, labels: Labels, values: NDArray[np.floating]) -> None:
        self.labels, self.values = labels, values
        # One product gives every sum. Walking the labels for each took longer than classifying.
        self._sums: list[float] = labels.sums.dot(values).tolist()

    @classmethod
    def of(cls, chances: Mapping[Label, float]) -> Self:
        return cls(Labels(list(chances)), np.array(list(chances.values())))

    def by(self, grouping: Grouping[Key]) -> dict[Key, float]:
        return dict(zip(grouping.keys, self._sums[grouping.span], strict=True))

    def best(self, grouping: Grouping[Key]) -> tuple[Key, float]:
        sums = self._sums[grouping.span]
        return grouping.keys[sums.index(most := max(sums))], most
