"""Softmax regression over a message's features and its embedding."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graph.interpret.classifier.chances import Chances, Labels
from graph.interpret.classifier.example_pairs import example_pairs
from graph.interpret.classifier.examples import Label
from graph.interpret.classifier.features import CUE_COLUMNS, CUE_VALUE, Features, cue_columns, features, wording_value
from graph.reading import Mode

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

# Fewer and larger steps are as accurate on average, but then any change to the examples moves many verdicts.
_PASSES = 10
_RATE = 0.26
_MEANING_RATE = 2
_BATCH = 24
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
class ClassifierWeights:
    keys: NDArray[np.uint32]
    """The wording's keys, sorted. Row n of `alone` and `joint` belongs to key n, and the cues' rows follow."""
    alone: NDArray[np.float16]
    """For features with no embedding."""
    joint: NDArray[np.float16]
    meaning: Floats
    """A row for each dimension of the embedding, to go with `joint`."""


class Classifier:
    def __init__(self, labels: Sequence[Label], weights: ClassifierWeights) -> None:
        self._labels = Labels(labels)
        self._weights = weights
        self._rows = _rows_by_key(weights.keys)

    def chances(self, normalised: str, vector: Floats | None = None) -> Chances:
        """The probability of each label for a normalised text."""
        weights, found = self._weights, features(normalised)
        worded = _rows(found, self._rows)
        cued = [len(self._rows) + column for column in cue_columns(found.cues, found.length)]
        values = np.array([wording_value(len(found.wording))] * len(worded) + [CUE_VALUE] * len(cued), np.float32)
        scores = values.dot((weights.alone if vector is None else weights.joint).take(worded + cued, axis=0))
        if vector is not None:
            scores += vector.dot(weights.meaning)
        return Chances(self._labels, _softmax(_CAUTION * scores))


def fit(texts: Sequence[str], labels: Sequence[Label], vectors: Floats | None) -> ClassifierWeights:
    """Columns follow the labels' first appearance. The same input gives the same weights."""
    sizes = Counter(labels)
    columns = {label: column for column, label in enumerate(sizes)}
    answers = np.array([columns[label] for label in labels])
    handicaps, spread = _handicaps(sizes), _spread(list(sizes))
    repeats = {label: (_OWN_LEAST_SHOWN if label.is_own else _LEAST_SHOWN) // size for label, size in sizes.items()}
    shown = [index for index, label in enumerate(labels) for _ in range(max(1, repeats[label]))]
    training = _TrainingSet([features(text) for text in texts], shown, vectors)
    shuffler = np.random.default_rng(0)
    order = np.concatenate([shuffler.permutation(_pairs(texts, labels, shown, seed)) for seed in range(_PASSES)])
    batches = np.array_split(order, len(order) // _BATCH)

    # Two models learn side by side, which halves the time: the first by wording alone, the second with meaning too.
    wording = np.zeros((training.rows, 2 * len(columns)), np.float32)
    meaning = np.zeros((training.vectors.shape[1], len(columns)), np.float32)
    for batch, rate in zip(batches, np.linspace(_RATE, 0, len(batches), endpoint=False).tolist(), strict=True):
        rows, values, meant = training.joined(batch, shuffler)
        right = answers[batch[:, 0]]
        current = wording[rows]
        scores = (values @ current).reshape(len(batch), 2, -1) - handicaps[right, None]
        scores[:, 1] += meant @ meaning
        errors = _softmax(scores)
        errors[np.arange(len(batch)), :, right] -= 1
        steps = rate * (errors @ spread)
        current -= values.T @ steps.reshape(len(batch), -1)
        wording[rows] = current
        meaning -= meant.T @ (_MEANING_RATE * steps[:, 1])
    alone, joint = np.hsplit(wording.astype(np.float16), 2)
    return ClassifierWeights(training.keys, alone, joint, meaning)


class _TrainingSet:
    """The examples as numbers, from which those of two texts run together follow nearly enough, and far cheaper."""

    def __init__(self, found: Sequence[Features], shown: Sequence[int], vectors: Floats | None) -> None:
        keys, seen = np.unique([key for index in shown for key in found[index].wording], return_counts=True)
        self.keys = keys[seen >= _LEAST_SEEN].astype(np.uint32)
        self.vectors = np.zeros((len(found), 0), np.float32) if vectors is None else vectors
        self._found = found
        rows = _rows_by_key(self.keys)
        self._wording = [np.array(_rows(one, rows), np.intp) for one in found]
        self._counts = np.array([len(one.wording) for one in found])
        self.rows = len(self.keys) + CUE_COLUMNS

    def joined(self, pairs: Rows, hider: np.random.Generator) -> tuple[Rows, Floats, Floats]:
        """The rows of weights that these pairs touch, each pair's values for them, and its embedding."""
        first, second = pairs.T
        mixed = first != second
        cued = np.zeros((len(pairs), CUE_COLUMNS), np.float32)
        for row, (one, other) in zip(cued, ((self._found[a], self._found[b]) for a, b in pairs.tolist()), strict=True):
            row.put(cue_columns(one.cues | other.cues, one.length + (one is not other) * other.length), CUE_VALUE)
        cued *= (hider.random(cued.shape) >= _CUES_HIDDEN) / (1 - _CUES_HIDDEN)
        wording = [np.concatenate([self._wording[one], self._wording[other]]) for one, other in pairs.tolist()]
        counts = self._counts[first] + mixed * self._counts[second]
        meant = self.vectors[first] + self.vectors[second]
        meant /= np.linalg.norm(meant, axis=1, keepdims=True)
        return *_inputs(wording, counts.tolist(), cued, len(self.keys)), meant


def _pairs(texts: Sequence[str], labels: Sequence[Label], shown: Sequence[int], seed: int) -> Rows:
    """One pass: each example paired with itself, and new pairs, since a chance pair that came again would stick."""
    mixed = example_pairs([texts[index] for index in shown], [labels[index] for index in shown], seed)
    return np.array([*zip(shown, shown, strict=True), *((shown[first], shown[second]) for first, second in mixed)])


def _handicaps(sizes: Counter[Label]) -> Floats:
    """What is taken off each column's score while an example is learnt, in a row for each label.

    The examples of a built-in request meet a shop's labels at their full strength, and so keep their ground.
    """
    shortfalls = [max(_WELL_TAUGHT / size, 1) if label.is_own else 1 for label, size in sizes.items()]
    handicaps = _HANDICAP * np.log(shortfalls, dtype=np.float32)
    return np.array([handicaps * (label.is_own or label.mode is not Mode.DO) for label in sizes])


def _spread(labels: Sequence[Label]) -> Floats:
    """How far a step for each label moves each other one."""
    spread = np.eye(len(labels), dtype=np.float32)
    facets = zip(*((label.act or label.intent, label.request, label.mode) for label in labels), strict=True)
    for share, facet in zip(_SHARED, facets, strict=True):
        spread += share * np.array([[one is not None and one == other for other in facet] for one in facet])
    return spread


def _rows_by_key(keys: NDArray[np.uint32]) -> dict[int, int]:
    return {key: row for row, key in enumerate(keys.tolist())}


def _rows(found: Features, rows: Mapping[int, int]) -> list[int]:
    """Those of the wording's keys that have weights."""
    return [rows[key] for key in found.wording if key in rows]


def _inputs(wording: Sequence[Rows], counts: Sequence[int], cued: Floats, first_cue: int) -> tuple[Rows, Floats]:
    """The rows of weights that some texts touch, and each text's values for them."""
    rows, places = np.unique(np.concatenate(wording), return_inverse=True)
    owners = np.repeat(np.arange(len(wording)), [len(own) for own in wording])
    values = np.zeros((len(wording), len(rows)), np.float32)
    values[owners, places] = np.array([wording_value(count) for count in counts])[owners]
    [present] = np.nonzero(cued.any(axis=0))
    return np.concatenate([rows, first_cue + present]), np.hstack([values, cued[:, present]])


def _softmax(scores: Floats) -> Floats:
    raised: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised
