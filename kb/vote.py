"""Labelled texts vote on a new one: kernel ridge regression over wording, meaning and topic, with no training step.

A text's vote counts for more the closer it is, and for less where others like it have voted already. So what tells
two labels apart weighs more than what they share.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from kb.embedding import Vectors
from kb.grams import grams
from kb.lexical import Floats, LexicalSpace, Rows, membership
from kb.terms import QuestionTerms
from kb.topics.model import topic_model

if TYPE_CHECKING:
    from kb.shortlist import Shortlist

# Up to here all texts vote, and one system is solved ahead for every question. Its memory grows with the square.
ALL_VOTE_UP_TO = 4000
_RIDGE = 0.25
# What closeness in meaning and in topic count for, where closeness in wording counts 1.
_MEANING, _TOPIC = 0.8, 0.4
_BLOCK = 256


@dataclass(frozen=True)
class Tally:
    """A row for each text that was voted on."""

    # By label: near 1 for a label's own text, near 0 for an unrelated one.
    scores: Floats
    # Whether any of the label's texts had a vote.
    voted: NDArray[np.bool_]
    # The text's topics, as `TopicModel.question_profiles` gives them.
    profiles: Floats


class _Voters(NamedTuple):
    pieces: Any
    vectors: Vectors | None
    profiles: Floats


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
        self.sizes: list[int] = np.bincount(self._label_of).tolist()
        self._stretch = stretch
        self._centres = np.zeros((len(self.sizes), 0 if vectors is None else vectors.shape[1]), np.float32)
        if vectors is not None:
            self._centres += membership(self._label_of) @ vectors
            self._centres /= np.maximum(np.linalg.norm(self._centres, axis=1, keepdims=True), 1e-9)
        self._topics = topic_model()
        self.profiles = self._topics.profiles(self.space.terms)
        self._shortlist: Shortlist | None = None
        if len(texts) > ALL_VOTE_UP_TO:
            from kb import shortlist

            self._shortlist = shortlist.Shortlist(texts, vectors, previous._shortlist if previous else None)
        else:
            self._everyone = _Voters(self.space.matrix, vectors, self.profiles.astype(np.float32))
            self._by_piece = self.space.matrix.T.tocsr()
            self._weights = self._solve(self._everyone, membership(self._label_of).T.toarray())

    def tally(self, texts: Sequence[str], vectors: Vectors | None) -> Tally:
        """`vectors` are the normalised texts', and None if and only if the vote has no vectors."""
        asked = QuestionTerms(texts, grams)
        wording, profiles = self.space.wording(asked), self._topics.question_profiles(asked)
        if self._shortlist is None:
            voters = self._everyone
            semantic = None if voters.vectors is None or vectors is None else vectors @ voters.vectors.T
            closeness = self._kernel((wording @ self._by_piece).toarray(), semantic, profiles @ voters.profiles.T)
            return Tally(closeness @ self._weights, np.ones((len(texts), len(self.sizes)), np.bool_), profiles)
        shape = (len(texts), len(self.sizes))
        tally = Tally(np.zeros(shape, np.float32), np.zeros(shape, np.bool_), profiles)
        for at, text in enumerate(texts):
            rows = self._shortlist.gather(text, None if vectors is None else vectors[at])
            theirs = None if vectors is None else self._shortlist.vectors(rows)
            voters = _Voters(self.space.matrix[rows], theirs, self.profiles[rows].astype(np.float32))
            semantic = None if theirs is None or vectors is None else theirs @ vectors[at]
            lexical = voters.pieces @ wording[at : at + 1].toarray()[0]
            votes = self._solve(voters, self._kernel(lexical, semantic, voters.profiles @ profiles[at]))
            tally.scores[at] = np.bincount(self._label_of[rows], votes, len(self.sizes))
            tally.voted[at, self._label_of[rows]] = True
        return tally

    def likeness(self, label: int, vector: Vectors) -> float:
        """The cosine to the centre of that label's texts."""
        return 1 - (1 - float(self._centres[label] @ vector)) * self._stretch

    def _kernel(self, lexical: Floats, semantic: Floats | None, topical: Floats) -> Floats:
        """From three kinds of cosine."""
        distance = 1 - lexical + _TOPIC * (1 - topical)
        if semantic is not None:
            distance += _MEANING * self._stretch * (1 - semantic)
        closeness: Floats = np.exp(-distance)
        return closeness

    def _solve(self, voters: _Voters, targets: Floats) -> Floats:
        pieces, vectors, profiles = voters
        size = pieces.shape[0]
        system = np.zeros((size, size), np.float32)
        # The system is symmetric, so one triangle will do; a block at a time keeps the peak of memory low.
        for start in range(0, size, _BLOCK):
            end = start + _BLOCK
            lexical = (pieces[start:end] @ pieces[:end].T).toarray()
            semantic = None if vectors is None else vectors[start:end] @ vectors[:end].T
            system[start:end, :end] = self._kernel(lexical, semantic, profiles[start:end] @ profiles[:end].T)
        # A text with no pieces, or a rounded vector, is still wholly like itself.
        np.fill_diagonal(system, np.maximum(system.diagonal(), 1) + _RIDGE)
        factor = linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
        solved: Floats = linalg.cho_solve(factor, targets, check_finite=False)
        return solved
