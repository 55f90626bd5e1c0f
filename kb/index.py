"""The entries that hold on one day, made ready to be searched."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple, Self

import numpy as np
from cachetools import LRUCache

from kb.checks import Checks, ParsedQuestion
from kb.embedding import Embedder, stretch
from kb.entry import Entry
from kb.evidence import Evidence, weigh
from kb.exact_match import Phrasings
from kb.grams import grams
from kb.lexical import Floats, Rows
from kb.products import Fit, Products
from kb.spelling import Speller
from kb.terms import QuestionTerms
from kb.text import has_chinese
from kb.topic_links import Links
from kb.topics.model import topic_model
from kb.visibility import Holding, Mask, Visibility, with_lent_phrasings
from kb.vote import Vote
from kb.voters import off_topic_examples, voters
from kb.words import Thesaurus, Word

# How many of the best are looked through for ones that are not about another product.
_CONSIDERED = 200
# How many of those the calibration weighs.
WEIGHED = 8
# A question is off topic when such examples have this many votes together, and this many times the best entry's.
_OFF_TOPIC, _OFF_TOPIC_LEAD = 0.45, 3
# An entry with fewer texts gets few votes even for its own questions.
_WELL_PHRASED = 8
# With this lead in votes by wording alone, an entry needs no embedding to win. Embeddings add less in Chinese.
_DECISIVE, _DECISIVE_IN_CHINESE = 0.5, 0.3
_SCOPES_KEPT = 256


@dataclass(frozen=True)
class Leaders:
    """The entries with the most votes, by their positions in the index."""

    positions: list[int]
    fits: list[Fit]
    evidence: Evidence
    # The library's topic that the question is about, if no entry covers it.
    lacking_topic: str | None
    # The texts that no shop answers have taken most of the votes.
    off_topic: bool


class Scope(NamedTuple):
    """The part of an index that customers at some locations may be given."""

    # By label: the entries' positions, and then the off-topic examples.
    visible: Mask
    uncovered: Floats
    is_empty: bool


class Index:
    def __init__(
        self,
        entries: Sequence[Entry],
        words: Sequence[Word],
        embedder: Embedder | None,
        previous: Self | None = None,
    ) -> None:
        self.entries = entries = with_lent_phrasings(entries)
        self._visibility = Visibility(entries)
        self._scopes: LRUCache[Holding, Scope | None] = LRUCache(_SCOPES_KEPT)
        self._scoping = Lock()
        self.phrasings = Phrasings(entries)
        self._thesaurus = Thesaurus(words)
        self.products = Products(entries, words, self._thesaurus)
        self.checks = Checks(entries, self._thesaurus, self.products)
        weighted = [voters(entry, self._thesaurus) for entry in entries]
        ballots = [(text, at) for at, texts in enumerate(weighted) for text in texts]
        texts = [text for text, _ in ballots]
        self._speller = Speller(texts)
        chinese_share = sum(map(has_chinese, texts)) / len(texts)
        # Each off-topic example has a label of its own, past the entries' positions.
        ballots += [(text, at) for at, text in enumerate(off_topic_examples(entries), len(entries))]
        texts = [text for text, _ in ballots]
        self._vote: Vote = Vote(
            texts,
            np.array([label for _, label in ballots]),
            embedder.embed(texts) if embedder else None,
            stretch=stretch(embedder, chinese_share) if embedder else 1.0,
            previous=previous._vote if previous else None,
        )
        self.links = Links(entries, weighted, self._vote.profiles, topic_model(), self.products)

    def scope(self, holding: Holding | None) -> Scope | None:
        """None where nothing is hidden."""
        if holding is None:
            return None
        with self._scoping:
            if holding not in self._scopes:
                self._scopes[holding] = self._scope(self._visibility.mask(holding))
            return self._scopes[holding]

    def _scope(self, visible: Mask) -> Scope | None:
        if visible.all():
            return None
        labels = np.pad(visible, (0, len(self._vote.sizes) - len(visible)), constant_values=True)
        return Scope(labels, self.links.lacking_among(visible), not visible.any())

    def read(self, text: str) -> str:
        """A customer's text in the FAQ's own spelling. This is what gets embedded."""
        standard = self._thesaurus.standardise(text)
        mended = self._speller.mend(standard)
        return self.products.respell(standard if mended == standard else self._thesaurus.standardise(mended))

    def leaders(
        self,
        asked: Sequence[ParsedQuestion],
        embedder: Embedder | None,
        owners: Sequence[Sequence[int]],
        scope: Scope | None = None,
        *,
        embed_all: bool = False,
    ) -> list[Leaders]:
        """For a batch of questions, since on arrays this small numpy's time goes to the calls.

        `owners` has the entries that each question is a phrasing of. They are weighed whatever their votes.
        """

        def unsettled(scores: Floats) -> Rows:
            best = np.sort(scores[:, : len(self.entries)])[:, -2:]
            leads = best[:, -1] - best[:, :-1].sum(axis=1)
            enough = [_DECISIVE_IN_CHINESE if has_chinese(question.text) else _DECISIVE for question in asked]
            return np.flatnonzero((leads < enough) & [not its for its in owners] | embed_all)

        tally = self._vote.tally(
            [question.text for question in asked], embedder, unsettled, scope.visible if scope else None
        )
        scores, others = np.hsplit(tally.scores, [len(self.entries)])
        voted = tally.voted[:, : len(self.entries)]
        ranked = np.where(voted, -scores, np.inf).argsort(kind="stable")[:, :_CONSIDERED].tolist()
        fits = [
            self._fitting(question, order[:count], given)
            for question, order, count, given in zip(asked, ranked, voted.sum(axis=1).tolist(), owners, strict=True)
        ]
        # The names of goods mislead the library, to which 破壁机 looks like a breakage.
        if rests := {at: question.rest for at, question in enumerate(asked) if question.rest != question.text}:
            tally.profiles[list(rests)] = topic_model().question_profiles(QuestionTerms(list(rests.values()), grams))
        words = [question.words for question in asked]
        topics = self.links.weigh(tally.profiles, words, list(map(list, fits)), scope.uncovered if scope else None)
        outvoted = (others.sum(axis=1) > np.maximum(_OFF_TOPIC, _OFF_TOPIC_LEAD * scores.max(axis=1))).tolist()
        found = []
        for at, best in enumerate(scores.argmax(axis=1).tolist()):
            votes = {position: scores.item(at, position) for position in fits[at]}
            evidence = weigh(self._vote, self.links, asked[at], tally.vectors.get(at), votes, topics[at])
            off_topic = outvoted[at] and self._vote.sizes[best] >= _WELL_PHRASED
            found.append(Leaders(list(votes), list(fits[at].values()), evidence, topics[at].lacking_topic, off_topic))
        return found

    def _fitting(self, asked: ParsedQuestion, ranked: Sequence[int], including: Sequence[int]) -> dict[int, Fit]:
        fits = dict.fromkeys(including[:WEIGHED], Fit.FINE)
        for position in ranked:
            if len(fits) == WEIGHED:
                break
            if position not in fits and (fit := self.checks.fit(asked, position)) is not Fit.OTHER_PRODUCT:
                fits[position] = fit
        return fits
