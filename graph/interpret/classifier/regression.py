"""Softmax regression over a message's features and its embedding."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graph.interpret.classifier.examples import Label
from graph.interpret.classifier.features import CUE_MARK, feature_key, features
from graph.interpret.classifier.mixtures import mixtures
from graph.reading import Mode

Floats = NDArray[np.float32]
Chances = dict[Label, float]
_Encoded = tuple[NDArray[np.uint32], Floats, Floats]
"""The features' keys, their values, and how often each is hidden while learning."""

_PASSES = 6
_RATE = 0.45
_MEANING_RATE = 2
_BATCH = 16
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
        rows, values, _ = _known(_encoded(plain), weights.keys)
        if vector is None:
            scores = values @ weights.alone[rows]
        else:
            scores = values @ weights.joint[rows] + vector @ weights.meaning
        return dict(zip(self._labels, _softmax(scores).tolist(), strict=True))


def fit(texts: Sequence[str], labels: Sequence[Label], vectors: Floats | None) -> Weights:
    """Columns follow the labels' first appearance. The same input gives the same weights."""
    written = len(texts)
    columns = {label: column for column, label in enumerate(dict.fromkeys(labels))}
    sizes = Counter(labels)
    texts, labels, vectors = _with_mixtures(texts, labels, vectors)
    repeats = {label: (_OWN_LEAST_SHOWN if label.is_own else _LEAST_SHOWN) // size for label, size in sizes.items()}
    shown = np.repeat(np.arange(len(texts)), [max(1, repeats[label]) for label in labels])
    encoded = [_encoded(text) for text in texts]
    keys, seen = np.unique(np.concatenate([encoded[index][0] for index in shown[shown < written]]), return_counts=True)
    keys = keys[seen >= _LEAST_SEEN]
    inputs = [_known(one, keys) for one in encoded]
    handicaps, spread = _handicaps(sizes), _spread(list(columns))
    shuffler = np.random.default_rng(0)
    order = np.concatenate([shuffler.permutation(shown) for _ in range(_PASSES)])
    batches = np.array_split(order, len(order) // _BATCH)

    dense = np.zeros((len(texts), 0), np.float32) if vectors is None else vectors
    # Two models learn side by side, which halves the time: the first by wording alone, the second with meaning too.
    wording = np.zeros((len(keys), 2 * len(columns)), np.float32)
    meaning = np.zeros((dense.shape[1], len(columns)), np.float32)
    for batch, rate in zip(batches, np.linspace(_RATE, 0, len(batches), endpoint=False).tolist(), strict=True):
        meant = dense[batch] @ meaning
        meaning_steps = np.empty_like(meant)
        for place, index in enumerate(batch.tolist()):
            rows, values, hidden = inputs[index]
            values = values * (shuffler.random(len(rows), np.float32) >= hidden) / (1 - hidden)
            current = wording[rows]
            scores = (values @ current).reshape(2, -1) - handicaps[labels[index]]
            scores[1] += meant[place]
            errors = _softmax(scores)
            errors[:, columns[labels[index]]] -= 1
            steps = rate * (errors @ spread)
            wording[rows] = current - values[:, None] * steps.ravel()
            meaning_steps[place] = steps[1]
        meaning -= _MEANING_RATE * dense[batch].T @ meaning_steps
    alone, joint = np.hsplit(wording.astype(np.float16), 2)
    return Weights(keys, alone, joint, meaning)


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


def _with_mixtures(
    texts: Sequence[str], labels: Sequence[Label], vectors: Floats | None
) -> tuple[list[str], list[Label], Floats | None]:
    pairs = mixtures(texts, labels)
    joined = [",".join(texts[index] for index in (pair if at % 2 else pair[::-1])) for at, pair in enumerate(pairs)]
    if vectors is not None and pairs:
        # The mean of two embeddings is near enough to that of the joined text, and costs nothing.
        sums = vectors[np.array(pairs)].sum(axis=1)
        vectors = np.concatenate([vectors, sums / np.linalg.norm(sums, axis=1, keepdims=True)])
    return [*texts, *joined], [*labels, *(labels[first] for first, _ in pairs)], vectors


def _encoded(plain: str) -> _Encoded:
    found = features(plain)
    keys = np.array([feature_key(name) for name in found], np.uint32)
    hidden = np.array([_CUES_HIDDEN * (name[0] == CUE_MARK) for name in found], np.float32)
    return keys, np.array(list(found.values()), np.float32), hidden


def _known(encoded: _Encoded, keys: NDArray[np.uint32]) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Only the features that have weights, with their rows in place of their keys."""
    own, values, hidden = encoded
    rows = np.searchsorted(keys, own) % len(keys)
    known = keys[rows] == own
    return rows[known], values[known], hidden[known]


def _softmax(scores: Floats) -> Floats:
    raised: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised
