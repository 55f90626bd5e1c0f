"""Softmax regression over the sparse pieces of short texts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def fit_softmax(
    inputs: sparse.csr_array, labels: Sequence[int], passes: int, rate: float, hidden: float
) -> NDArray[np.float32]:
    """A row for each piece and a column for each label. The same input gives the same weights.

    Each step hides the share `hidden` of a text's pieces.
    """
    weights = np.zeros((inputs.shape[1], max(labels) + 1), np.float32)
    chance = np.random.default_rng(0)
    order = np.concatenate([chance.permutation(len(labels)) for _ in range(passes)]).tolist()
    for step, text in enumerate(order):
        span = slice(inputs.indptr[text], inputs.indptr[text + 1])
        shown = chance.random(span.stop - span.start) >= hidden
        rows, values = inputs.indices[span][shown], inputs.data[span][shown] / (1 - hidden)
        current = weights[rows]
        scores = values @ current
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[labels[text]] -= 1
        weights[rows] = current - (rate * (1 - step / len(order)) * values)[:, None] * errors
    return weights
