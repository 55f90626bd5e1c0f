"""Softmax regression over a message's features and its embedding."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graph.interpret.classifier.examples import Label
from graph.interpret.classifier.features import Features, features
from graph.interpret.classifier.mixtures import mixtures
from graph.reading import Mode

Floats = NDArray[np.float32]
Chances = dict[Label, float]

_PASSES = 5
_RATE = 0.5
_MEANING_RATE = 2
_BATCH = 16
# Fitted scores are too sure of texts that were not among the examples.
_CAUTION = 0.9
# Cues explain most examples, which would leave wording and meaning unlearnt. So each step hides this share of them.
_CUES_HIDDEN = 0.25
# Each step also moves the labels of the same intent, request and mode, so that rare labels learn from their neighbours.
_SHARED = (0.5, 0.5, 0.3)
# Most features occur in one example. They take three quarters of the memory, and add no accuracy.
_LEAST_SEEN = 2
# A label with fewer examples is shown them repeatedly: a shop's five must hold against our hundreds.
_LEAST_SHOWN, _OWN_LEAST_SHOWN = 24, 80
# A shop's label with fewer examples than this is handicapped while learning, and so reaches further afterwards.
_WELL_TAUGHT = 100
_HANDICAP = 2


@dataclass(frozen=True)
class Weights:
    keys: NDArray[np.uint32]
    """The features' keys, sorted. Row n of `alone` and `joint` belongs to key n."""
    alone: NDArray[np.float16]
    """For features with no embedding."""
    joint: NDArray[np.float16]
    meaning: Floats
    """A row for each dimension of the embedding, to go with `joint`."""


class Classifier:
    def __init__(self, labels: Sequence[Label], weights: Weights) -> None:
        self._labels = labels
        self._weights = weights

    def chances(self, plain: str, vector: Floats | None = None) -> Chances:
        """The probability of each label for a normalised text."""
        weights = self._weights
        rows, values, _ = _encoded(features(plain), weights.keys)
        if vector is None:
            scores = values @ weights.alone[rows]
        else:
            scores = values @ weights.joint[rows] + vector @ weights.meaning
        return dict(zip(self._labels, _softmax(_CAUTION * scores).tolist(), strict=True))


def fit(texts: Sequence[str], labels: Sequence[Label], vectors: Floats | None) -> Weights:
    """Columns follow the labels' first appearance. The same input gives the same weights."""
    sizes = Counter(labels)
    columns = {label: column for column, label in enumerate(sizes)}
    handicaps, spread = _handicaps(sizes), _spread(list(sizes))
    repeats = {label: (_OWN_LEAST_SHOWN if label.is_own else _LEAST_SHOWN) // size for label, size in sizes.items()}
    shown = [index for index, label in enumerate(labels) for _ in range(max(1, repeats[label]))]
    found = [features(text) for text in texts]
    keys, seen = np.unique([key for index in shown for key in found[index].weighted()[0]], return_counts=True)
    keys = keys[seen >= _LEAST_SEEN].astype(np.uint32)
    inputs = [_encoded(one, keys) for one in found]

    shuffler = np.random.default_rng(0)
    order = np.concatenate([shuffler.permutation(_pairs(texts, labels, shown, seed)) for seed in range(_PASSES)])
    batches = np.array_split(order, len(order) // _BATCH)
    dense = np.zeros((len(texts), 0), np.float32) if vectors is None else vectors
    # Two models learn side by side, which halves the time: the first by wording alone, the second with meaning too.
    wording = np.zeros((len(keys), 2 * len(columns)), np.float32)
    meaning = np.zeros((dense.shape[1], len(columns)), np.float32)
    for batch, rate in zip(batches, np.linspace(_RATE, 0, len(batches), endpoint=False).tolist(), strict=True):
        # The mean of two embeddings is near enough to that of the joined text, and costs nothing.
        means = dense[batch].sum(axis=1)
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        meant = means @ meaning
        meaning_steps = np.empty_like(meant)
        for place, (index, other) in enumerate(batch.tolist()):
            rows, values, cues = inputs[index] if index == other else _encoded(found[index].joined(found[other]), keys)
            values = np.where(cues, values * (shuffler.random(len(cues)) >= _CUES_HIDDEN) / (1 - _CUES_HIDDEN), values)
            current = wording[rows]
            scores = (values @ current).reshape(2, -1) - handicaps[labels[index]]
            scores[1] += meant[place]
            errors = _softmax(scores)
            errors[:, columns[labels[index]]] -= 1
            steps = rate * (errors @ spread)
            wording[rows] = current - values[:, None] * steps.ravel()
            meaning_steps[place] = steps[1]
        meaning -= _MEANING_RATE * means.T @ meaning_steps
    alone, joint = np.hsplit(wording.astype(np.float16), 2)
    return Weights(keys, alone, joint, meaning)


def _pairs(texts: Sequence[str], labels: Sequence[Label], shown: Sequence[int], seed: int) -> NDArray[np.intp]:
    """One pass: each example paired with itself, and new mixtures, since a chance pair that came again would stick."""
    mixed = mixtures([texts[index] for index in shown], [labels[index] for index in shown], seed)
    return np.array([*zip(shown, shown, strict=True), *((shown[first], shown[second]) for first, second in mixed)])


def _handicaps(sizes: Counter[Label]) -> dict[Label, Floats]:
    """What is taken off each column's score while an example of each label is learnt.

    The examples of a built-in request meet a shop's labels at their full strength, and so keep their ground.
    """
    shortfalls = [max(_WELL_TAUGHT / size, 1) if label.is_own else 1 for label, size in sizes.items()]
    handicaps = _HANDICAP * np.log(shortfalls, dtype=np.float32)
    return {label: handicaps * (label.is_own or label.mode is not Mode.DO) for label in sizes}


def _spread(labels: Sequence[Label]) -> Floats:
    """How far a step for each label moves each other one."""
    spread = np.eye(len(labels), dtype=np.float32)
    facets = zip(*((label.act or label.intent, label.request, label.mode) for label in labels), strict=True)
    for share, facet in zip(_SHARED, facets, strict=True):
        spread += share * np.array([[one is not None and one == other for other in facet] for one in facet])
    return spread


def _encoded(found: Features, keys: NDArray[np.uint32]) -> tuple[NDArray[np.intp], Floats, NDArray[np.bool_]]:
    """The rows of the features that have weights, their values, and which of them are cues."""
    own, values = found.weighted()
    wanted = np.array(own, np.uint32)
    rows = np.searchsorted(keys, wanted) % len(keys)
    [known] = np.nonzero(keys[rows] == wanted)
    return rows[known], np.array(values, np.float32)[known], known >= len(found.wording)


def _softmax(scores: Floats) -> Floats:
    raised: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised
