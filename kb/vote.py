"""Labelled texts vote on a new one: kernel ridge regression over wording and meaning, with no training step.

A text's vote counts for more the closer it is, and for less where others like it have voted already. So what tells
two labels apart weighs more than what they share.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import linalg

from kb.embedding import Vectors
from kb.lexical import Floats, LexicalSpace, Rows, Wording, membership

if TYPE_CHECKING:
    from kb.shortlist import Shortlist

# Up to here all texts vote, and one system is solved ahead for every question. Its memory grows with the square.
ALL_VOTE_UP_TO = 4000
_RIDGE = 0.3
_BLOCK = 256


@dataclass(frozen=True)
class Tally:
    # By label: near 1 for a label's own text, near 0 for an unrelated one.
    scores: Floats
    wording: Wording
    vector: Vectors | None
    # Each voting text's label.
    voters: Rows


class Vote:
    def __init__(
        self,
        texts: Sequence[str],
        labels: Rows,
        vectors: Vectors | None,
        *,
        stretch: float = 1.0,
        previous: Vote | None = None,
    ) -> None:
        """At least one normalised text, each with a label (0, 1, 2...) and a vector; no vectors means wording alone.

        `stretch` comes from `kb.embedding.stretch`. Work that `previous` did on the same texts is reused.
        """
        self._label_of = labels
        self.space: LexicalSpace = LexicalSpace(texts, self._label_of, previous.space if previous else None)
        self.sizes = np.bincount(self._label_of)
        self._stretch = stretch
        self._centres = np.zeros((len(self.sizes), 0 if vectors is None else vectors.shape[1]), np.float32)
        if vectors is not None:
            self._centres += membership(self._label_of) @ vectors
            self._centres /= np.maximum(np.linalg.norm(self._centres, axis=1, keepdims=True), 1e-9)
        self._shortlist: Shortlist | None = None
        if len(texts) > ALL_VOTE_UP_TO:
            from kb import shortlist

            self._shortlist = shortlist.Shortlist(texts, vectors, previous._shortlist if previous else None)
        else:
            self._vectors = vectors
            self._weights = self._solve(self.space.matrix, vectors, membership(self._label_of).T.toarray())

    def tally(self, text: str, vector: Vectors | None) -> Tally:
        """`vector` is the normalised text's, and None if and only if the vote has no vectors."""
        wording = self.space.wording(text)
        if self._shortlist is None:
            voters, pieces, vectors = self._label_of, self.space.matrix, self._vectors
        else:
            rows = self._shortlist.gather(text, vector)
            voters, pieces = self._label_of[rows], self.space.matrix[rows]
            vectors = None if vector is None else self._shortlist.vectors(rows)
        lexical = pieces @ self.space.dense(wording)
        semantic = None if vectors is None or vector is None else self._stretched(vectors @ vector)
        closeness = _kernel(lexical, semantic)
        if self._shortlist is None:
            scores = closeness @ self._weights
        else:
            scores = np.bincount(voters, self._solve(pieces, vectors, closeness), len(self.sizes)).astype(np.float32)
        return Tally(scores, wording, vector, voters)

    def likeness(self, label: int, vector: Vectors) -> float:
        """The cosine to the centre of that label's texts."""
        return 1 - (1 - float(self._centres[label] @ vector)) * self._stretch

    def _stretched(self, cosines: Floats) -> Floats:
        return (1 - (1 - cosines) * self._stretch).astype(np.float32, copy=False)

    def _solve(self, pieces: Any, vectors: Vectors | None, targets: Floats) -> Floats:
        size = pieces.shape[0]
        system = np.zeros((size, size), np.float32)
        # The system is symmetric, so one triangle will do; a block at a time keeps the peak of memory low.
        for start in range(0, size, _BLOCK):
            end = start + _BLOCK
            semantic = None if vectors is None else self._stretched(vectors[start:end] @ vectors[:end].T)
            system[start:end, :end] = _kernel((pieces[start:end] @ pieces[:end].T).toarray(), semantic)
        # A text with no pieces, or a rounded vector, is still wholly like itself.
        np.fill_diagonal(system, np.maximum(system.diagonal(), 1) + _RIDGE)
        factor = linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
        solved: Floats = linalg.cho_solve(factor, targets, check_finite=False)
        return solved


def _kernel(lexical: Floats, semantic: Floats | None) -> Floats:
    closeness: Floats = np.exp(lexical - 1 if semantic is None else lexical + semantic - 2)
    return closeness
