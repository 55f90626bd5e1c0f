"""Softmax regression over a message's features and its embedding."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graph.interpret.classifier.examples import Label
from graph.interpret.classifier.features import CUE_MARK, feature_key, features
from graph.interpret.classifier.mixtures import mixtures

Floats = NDArray[np.float32]
Chances = dict[Label, float]

_PASSES = 6
_RATE = 0.8
# Cues explain most examples, which would leave wording and meaning unlearnt. So each step hides this share of them.
_CUES_HIDDEN = 0.25
# Each step also moves the other labels of the same intent, so that rare labels learn from their neighbours.
_SHARED = 0.5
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
        keys, values, _ = _encoded(plain)
        rows = np.searchsorted(weights.keys, keys) % len(weights.keys)
        values *= weights.keys[rows] == keys
        if vector is None:
            scores = values @ weights.alone[rows]
        else:
            scores = values @ weights.joint[rows] + vector @ weights.meaning
        return dict(zip(self._labels, _softmax(scores).tolist(), strict=True))


def fit(texts: Sequence[str], labels: Sequence[Label], vectors: Floats | None) -> Weights:
    """Columns follow the labels' first appearance. The same input gives the same weights."""
    texts, labels, vectors = _with_mixtures(texts, labels, vectors)
    columns = {label: column for column, label in enumerate(dict.fromkeys(labels))}
    families = [label.act or label.intent for label in columns]
    spread = (np.eye(len(columns)) + _SHARED * np.equal.outer(families, families)).astype(np.float32)
    encoded = [_encoded(text) for text in texts]
    keys = np.unique(np.concatenate([keys for keys, _, _ in encoded]))
    inputs = [(np.searchsorted(keys, own), values, cues) for own, values, cues in encoded]
    sizes = Counter(labels)
    repeats = {label: (_OWN_LEAST_SHOWN if label.is_own else _LEAST_SHOWN) // size for label, size in sizes.items()}
    shown = np.repeat(np.arange(len(texts)), [max(1, repeats[label]) for label in labels])
    shortfalls = [max(_WELL_TAUGHT / sizes[label], 1) if label.is_own else 1 for label in columns]
    handicaps = _HANDICAP * np.log(shortfalls, dtype=np.float32)
    shuffler = np.random.default_rng(0)
    order = np.concatenate([shuffler.permutation(shown) for _ in range(_PASSES)])
    rates = np.linspace(_RATE, 0, len(order), endpoint=False)

    dense = np.zeros((len(texts), 0), np.float32) if vectors is None else vectors
    # Two models learn side by side, which halves the time: the first by wording alone, the second with meaning too.
    wording = np.zeros((len(keys), 2 * len(columns)), np.float32)
    meaning = np.zeros((dense.shape[1], len(columns)), np.float32)
    for index, rate in zip(order.tolist(), rates.tolist(), strict=True):
        rows, values, cues = inputs[index]
        values = np.where(cues, values * (shuffler.random(len(cues)) >= _CUES_HIDDEN) / (1 - _CUES_HIDDEN), values)
        current = wording[rows]
        scores = (values @ current).reshape(2, -1) - handicaps
        scores[1] += dense[index] @ meaning
        errors = _softmax(scores)
        errors[:, columns[labels[index]]] -= 1
        steps = rate * (errors @ spread)
        wording[rows] = current - values[:, None] * steps.ravel()
        meaning -= dense[index][:, None] * steps[1]
    alone, joint = np.hsplit(wording.astype(np.float16), 2)
    return Weights(keys, alone, joint, meaning)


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


def _encoded(plain: str) -> tuple[NDArray[np.uint32], Floats, NDArray[np.bool_]]:
    """The features' keys, their values, and which of them are cues."""
    found = features(plain)
    keys = np.array([feature_key(name) for name in found], np.uint32)
    return keys, np.array(list(found.values()), np.float32), np.array([name[0] == CUE_MARK for name in found])


def _softmax(scores: Floats) -> Floats:
    raised: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised
