"""How alike texts are in their wording, where a piece counts for as much as it tells the labels apart."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.grams import grams
from kb.terms import QuestionTerms, TermCounts

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]


class LexicalSpace:
    def __init__(self, texts: Sequence[str], labels: Rows, previous: Self | None = None) -> None:
        self.terms: TermCounts = TermCounts(texts, grams, previous.terms if previous else None)
        counts = self.terms.matrix
        present = sparse.csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), shape=counts.shape)
        self._weights = _telling(membership(labels) @ present)
        values = (1 + np.log(counts.data)) * self._weights[counts.indices]
        row_of = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(counts.indptr))
        values /= np.sqrt(np.bincount(row_of, values**2, len(texts))).astype(np.float32)[row_of]
        self.matrix = sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)

    def wording(self, asked: QuestionTerms) -> sparse.csr_array:
        """Texts' `grams`, weighted to unit length. Unknown ones, typos among them, say nothing either way."""
        columns = self.terms.columns(asked.terms)
        weights = (1 + np.log(asked.counts)) * self._weights[columns] * (columns >= 0)
        return asked.matrix(asked.unit(weights), np.maximum(columns, 0), self.matrix.shape[1])


def membership(labels: Rows) -> sparse.csr_array:
    """A row for each label, with a one for each of its texts."""
    return sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def _telling(by_label: sparse.csr_array) -> Floats:
    """One, plus what seeing a piece says about the label, in nats.

    Unlike IDF this keeps a word strong when all of one entry's phrasings use it. One imagined sighting, spread over
    the labels, stops a piece that was seen once from looking certain.
    """
    label_count, width = by_label.shape
    seen = np.bincount(by_label.indices, by_label.data, width)
    shares = (by_label.data + 1 / label_count) / (seen[by_label.indices] + 1)
    unseen_share = 1 / label_count / (seen + 1)
    unseen_labels = label_count - np.bincount(by_label.indices, minlength=width)
    entropy = -np.bincount(by_label.indices, shares * np.log(shares), width)
    entropy = entropy - unseen_labels * unseen_share * np.log(unseen_share)
    return np.where(seen > 0, 1 + np.log(label_count) - entropy, 0).astype(np.float32)
