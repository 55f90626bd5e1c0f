"""Which of the library's topics a text is about: softmax regression over its wording.

Embeddings added nothing here. So the library is never embedded, and one fit serves every model and every FAQ.
"""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.content import content_units
from kb.embedding.folders import model_folder
from kb.fitted import load_or_fit
from kb.grams import grams
from kb.lexical import Floats, Rows, membership
from kb.softmax import fit_softmax
from kb.terms import QuestionTerms, TermCounts
from kb.text import normalise
from kb.topics.files import data_files, library

_PASSES, _RATE = 4, 8.0
# Each step hides this share of a text's pieces, since customers leave out and misspell as much.
_HIDDEN = 0.5
# Weights are kept as whole multiples of this, in a byte each.
_STEP = 1 / 8
_BLOCK = 4096
_KEPT = 4
_RECIPE = ("topics/model.py", "softmax.py", "grams.py", "related_terms.txt", "content.py", "text.py")


class TopicModel:
    def __init__(self, keys: NDArray[np.uint32], weights: NDArray[np.int8], words: bytes, related: Floats) -> None:
        self.ids = tuple(library())
        # From 0 to 1, for each two topics: asking for an invoice is near to changing one.
        self.related = related
        # Row n of the weights belongs to key n. The keys are sorted.
        self._keys = keys
        self._weights = weights
        self._lines = words.decode().split("\n")
        self._words: dict[int, frozenset[str]] = {}

    def question_profiles(self, asked: QuestionTerms) -> Floats:
        """The square root of each topic's chance, in a row for each text of `grams`. Profiles compare as cosines."""
        rows = self._rows(asked.terms)
        # Pieces that the library lacks count in the length, so a strange text is sure of no topic.
        values = asked.unit(1 + np.log(asked.counts)) * (rows >= 0)
        return _profiles(asked.matrix(values, np.arange(len(rows)), len(rows)) @ self._weights[rows].astype(np.float32))

    def profiles(self, texts: TermCounts) -> NDArray[np.float16]:
        """The same for an FAQ's texts, which share most of their pieces."""
        rows = self._rows(texts.terms)
        blocks = []
        for start in range(0, texts.matrix.shape[0], _BLOCK):
            block = _unit_rows(texts.matrix[start : start + _BLOCK])
            used = np.unique(block.indices)
            used = used[rows[used] >= 0]
            blocks.append(_profiles(block[:, used] @ self._weights[rows[used]].astype(np.float32)).astype(np.float16))
        return np.concatenate(blocks)

    def words(self, topic: int) -> frozenset[str]:
        """The `content_units` of all of a topic's texts."""
        if topic not in self._words:
            self._words[topic] = frozenset(self._lines[topic].split())
        return self._words[topic]

    def _rows(self, pieces: Iterable[str]) -> Rows:
        """-1 for a piece that the library lacks."""
        keys = _keys(pieces)
        rows = np.searchsorted(self._keys, keys) % len(self._keys)
        return np.where(self._keys[rows] == keys, rows, -1)


@cache
def topic_model() -> TopicModel:
    """Fitted on first use, and kept in the cache folder."""
    path = model_folder("no-embedder") / "topics" / f"{_fingerprint()}.npz"
    arrays = load_or_fit(path, _fit, _KEPT)
    return TopicModel(arrays["keys"], arrays["weights"], arrays["words"].tobytes(), arrays["related"])


def _fit() -> dict[str, Any]:
    by_topic = [
        [normalise(text) for text in (*topic.title.values(), *topic.headings, *topic.answers, *topic.phrasings)]
        for topic in library().values()
    ]
    labels = [label for label, texts in enumerate(by_topic) for _ in texts]
    counts = TermCounts([text for texts in by_topic for text in texts], grams)
    inputs = _unit_rows(counts.matrix)
    keys, rows = np.unique(_keys(counts.terms), return_index=True)
    words = "\n".join(" ".join(sorted(set(content_units(" ".join(texts))))) for texts in by_topic)
    return {
        "keys": keys,
        "weights": _weights(inputs, labels)[rows],
        "words": np.frombuffer(words.encode(), np.uint8),
        "related": _related(inputs, labels),
    }


def _weights(inputs: sparse.csr_array, labels: list[int]) -> NDArray[np.int8]:
    weights = fit_softmax(inputs, labels, _PASSES, _RATE, _HIDDEN)
    weights /= _STEP
    return np.clip(np.rint(weights, out=weights), -127, 127, out=weights).astype(np.int8)


def _related(inputs: sparse.csr_array, labels: list[int]) -> Floats:
    """The cosines between topics, by the pieces that set each apart from the rest."""
    centres = (membership(np.array(labels)) @ inputs).toarray()
    centres -= centres.mean(axis=0)
    centres *= np.maximum(np.log(len(centres) / (1 + (centres > 0).sum(axis=0))), 0)
    products = centres @ centres.T
    lengths = np.sqrt(products.diagonal())
    related: Floats = np.maximum(products / np.outer(lengths, lengths), 0)
    return related


def _unit_rows(counts: sparse.csr_array) -> sparse.csr_array:
    values = 1 + np.log(counts.data)
    row_of = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    values /= np.sqrt(np.bincount(row_of, values**2)).astype(np.float32)[row_of]
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


def _profiles(steps: Floats) -> Floats:
    roots = np.exp((steps - steps.max(axis=-1, keepdims=True)) * (_STEP / 2))
    profiles: Floats = roots / np.linalg.norm(roots, axis=-1, keepdims=True)
    return profiles


def _keys(pieces: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(zlib.crc32, map(str.encode, pieces)), np.uint32)


def _fingerprint() -> str:
    recipe = [Path(__file__).parents[1] / name for name in _RECIPE]
    return hashlib.sha256(b"".join(path.read_bytes() for path in (*data_files(), *recipe))).hexdigest()[:16]
