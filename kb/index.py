"""The entries that hold on one day, made ready to be searched."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kb.embedding import Embedder, Vectors, stretch
from kb.entry import Entry
from kb.evidence import Evidence, weigh
from kb.match import MAX_CANDIDATES
from kb.plain import Phrasings
from kb.products import Fit, Products
from kb.spelling import Speller
from kb.text import has_chinese
from kb.vote import Vote
from kb.voters import bystanders, voters
from kb.words import Thesaurus, Word

# How many of the best are looked through for ones that are not about another product.
_CONSIDERED = 200


@dataclass(frozen=True)
class Leaders:
    """The entries with the most votes, by their positions in the index."""

    positions: list[int]
    doubtful: set[int]
    evidence: Evidence


class Index:
    def __init__(
        self,
        entries: Sequence[Entry],
        words: Sequence[Word],
        embedder: Embedder | None,
        previous: Self | None = None,
    ) -> None:
        self.entries = entries
        self.phrasings = Phrasings(entries)
        self._thesaurus = Thesaurus(words)
        self.products = Products(entries, words, self._thesaurus)
        ballots = [(text, at) for at, entry in enumerate(entries) for text in voters(entry, self._thesaurus)]
        texts = [text for text, _ in ballots]
        self._speller = Speller(texts)
        self._usual_size = len(texts) / len(entries)
        chinese_share = sum(map(has_chinese, texts)) / len(texts)
        # Each bystander has a label of its own, past the entries' positions.
        ballots += [(text, at) for at, text in enumerate(bystanders(entries), len(entries))]
        texts = [text for text, _ in ballots]
        self._vote: Vote = Vote(
            texts,
            np.array([label for _, label in ballots]),
            embedder.embed(texts) if embedder else None,
            stretch=stretch(embedder, chinese_share) if embedder else 1.0,
            previous=previous._vote if previous else None,
        )

    def read(self, text: str) -> str:
        """A customer's text in the FAQ's own spelling. This is what gets embedded."""
        standard = self._thesaurus.standardise(text)
        mended = self._speller.mend(standard)
        return self.products.respell(standard if mended == standard else self._thesaurus.standardise(mended))

    def leaders(self, reading: str, vector: Vectors | None, including: Sequence[int] = ()) -> Leaders:
        tally = self._vote.tally(reading, vector)
        asked = self.products.named_in(reading)
        voted = np.unique(tally.voters[tally.voters < len(self.entries)])
        positions, doubtful = list(including[:MAX_CANDIDATES]), set()
        for position in voted[np.argsort(-tally.scores[voted], kind="stable")[:_CONSIDERED]].tolist():
            if len(positions) == MAX_CANDIDATES:
                break
            if position not in positions and (fit := self.products.fit(asked, position)) is not Fit.OTHER_PRODUCT:
                positions.append(position)
                if fit is Fit.DOUBTFUL:
                    doubtful.add(position)
        return Leaders(positions, doubtful, weigh(self._vote, tally, positions, reading, self._usual_size))
