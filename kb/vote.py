"""Labelled texts vote on a new one: kernel ridge regression over wording, meaning and topic, with no training step.

A text's vote counts for more the closer it is, and for less where others like it have voted already. So what tells
two labels apart weighs more than what they share.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from kb.embedding import Embedder, Vectors
from kb.grams import grams
from kb.lexical import Floats, LexicalSpace, Rows, membership
from kb.terms import QuestionTerms
from kb.topics.model import topic_model
from kb.visibility import Mask

if TYPE_CHECKING:
    from kb.shortlist import Shortlist

# Up to here all texts vote, and the system is solved ahead for every question. Its memory grows with the square.
ALL_VOTE_UP_TO = 4000
_RIDGE = 0.25
# What closeness in meaning and in topic count for, where closeness in wording counts 1.
_MEANING, _TOPIC = 0.8, 0.4
_BLOCK = 256
# Where hidden labels took this many votes, which a visible one might have had, the nearest visible texts vote again.
_TAKEN, _VOTE_AGAIN = 0.05, 320


@dataclass(frozen=True)
class Tally:
    """A row for each text that was voted on."""

    # By label: near 1 for a label's own text, near 0 for an unrelated one.
    scores: Floats
    # Whether any of the label's texts had a vote.
    voted: NDArray[np.bool_]
    # The text's topics, as `TopicModel.question_profiles` gives them.
    profiles: Floats
    # By row, for the texts whose meaning had a say.
    vectors: dict[int, Vectors]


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
            targets = membership(self._label_of).T.toarray()
            self._weights_by_wording = self._solve(self._everyone._replace(vectors=None), targets)
            self._weights = self._weights_by_wording if vectors is None else self._solve(self._everyone, targets)

    def tally(
        self,
        texts: Sequence[str],
        embedder: Embedder | None,
        unsettled: Callable[[Floats], Rows],
        visible: Mask | None = None,
    ) -> Tally:
        """The texts are normalised, and without an `embedder` their wording alone decides.

        Embedding a text costs ten times all the rest. So they are voted on by wording first, and `unsettled` says from
        those scores which of them need their meaning too. With `visible`, only those labels' texts vote.
        """
        asked = QuestionTerms(texts, grams)
        wording, profiles = self.space.wording(asked), self._topics.question_profiles(asked)
        if self._shortlist:
            # Here a second vote would cost as much as the embedding.
            vectors = dict(enumerate(embedder.embed(texts))) if embedder else {}
            return self._tally_by_shortlist(self._shortlist, texts, wording, profiles, vectors, visible)
        lexical, topical = (wording @ self._by_piece).toarray(), profiles @ self._everyone.profiles.T
        scores = self._votes(self._kernel(lexical, None, topical), visible, by_meaning=False)
        vectors = {}
        if embedder and self._everyone.vectors is not None and len(rows := unsettled(scores)):
            meanings = embedder.embed([texts[row] for row in rows])
            closeness = self._kernel(lexical[rows], meanings @ self._everyone.vectors.T, topical[rows])
            scores[rows] = self._votes(closeness, visible, by_meaning=True)
            vectors = dict(zip(rows.tolist(), meanings, strict=True))
        voted = np.ones(scores.shape, np.bool_)
        return Tally(scores, voted if visible is None else voted & visible, profiles, vectors)

    def _votes(self, closeness: Floats, visible: Mask | None, *, by_meaning: bool) -> Floats:
        scores: Floats = closeness @ (self._weights if by_meaning else self._weights_by_wording)
        if visible is None:
            return scores
        pieces, vectors, profiles = self._everyone
        allowed = np.flatnonzero(visible[self._label_of])
        for at in np.flatnonzero(scores[:, ~visible].clip(0).sum(axis=1) >= _TAKEN):
            rows = allowed[np.argsort(-closeness[at, allowed])[:_VOTE_AGAIN]]
            meanings = vectors[rows] if by_meaning and vectors is not None else None
            votes = self._solve(_Voters(pieces[rows], meanings, profiles[rows]), closeness[at, rows])
            scores[at] = np.bincount(self._label_of[rows], votes, len(self.sizes))
        scores[:, ~visible] = 0
        return scores

    def _tally_by_shortlist(
        self,
        shortlist: Shortlist,
        texts: Sequence[str],
        wording: Any,
        profiles: Floats,
        vectors: dict[int, Vectors],
        visible: Mask | None,
    ) -> Tally:
        allowed = None if visible is None else visible[self._label_of]
        shape = (len(texts), len(self.sizes))
        tally = Tally(np.zeros(shape, np.float32), np.zeros(shape, np.bool_), profiles, vectors)
        for at, text in enumerate(texts):
            rows = shortlist.gather(text, vectors.get(at), allowed)
            theirs = shortlist.vectors(rows) if vectors else None
            voters = _Voters(self.space.matrix[rows], theirs, self.profiles[rows].astype(np.float32))
            lexical = voters.pieces @ wording[at : at + 1].toarray()[0]
            semantic = None if theirs is None else theirs @ vectors[at]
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
