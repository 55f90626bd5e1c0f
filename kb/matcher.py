"""Find the entry that answers a question, or say that there is none."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache, partial
from threading import Lock

from kb.calibration import DEFAULT_BOLDNESS, Calibration, decide, shipped_calibration
from kb.checks import ParsedQuestion
from kb.embedding import Embedder
from kb.entry import MAX_QUESTION_CHARACTERS, Entry
from kb.index import Index, Leaders, Scope
from kb.match import MAX_CANDIDATES, Candidate, Decision, Match
from kb.products import Fit
from kb.visibility import Holding
from kb.where import Location, holds
from kb.words import Word

_BATCH = 128
_SHORTEST_TWIN_BYTES = 24
_LIKELY = 0.5
# A wrong answer costs most, so one that wording alone gives a lower chance is checked against its embedding.
_SURE = 0.9
_LOCATIONS_KEPT = 1024
_SUITS = (Fit.AGREES, Fit.FINE)


class Matcher:
    """One version of the knowledge base. Safe to share between threads."""

    def __init__(
        self,
        entries: Sequence[Entry],
        embedder: Embedder | None,
        *,
        words: Sequence[Word] = (),
        boldness: float = DEFAULT_BOLDNESS,
        version: int = 0,
        entry_embedder: Embedder | None = None,
        previous: "Matcher | None" = None,
        calibration: Calibration | None = None,
    ) -> None:
        """With no embedder it matches by wording alone.

        `entry_embedder` is the same model with saved vectors. What `previous` worked out for a text is reused.
        """
        self.entries = tuple(entries)
        self.version = version
        self._rules = frozenset(rule for entry in self.entries for rule in entry.where)
        self._holding = lru_cache(_LOCATIONS_KEPT)(partial(_holding, self._rules))
        self._words = words
        self._boldness = boldness
        self._embedder = embedder
        self._entry_embedder = (entry_embedder or embedder) if embedder else None
        self._calibration = calibration or shipped_calibration()
        self._lock = Lock()
        self._index: Index | None = previous._index if previous else None
        self._indexed: list[Entry] | None = None
        self._day: date | None = None

    def without_embeddings(self) -> "Matcher":
        return Matcher(
            self.entries, None, words=self._words, boldness=self._boldness, version=self.version, previous=self
        )

    def prepare(self, today: date) -> Index | None:
        """Index the entries that hold today, if there are any. Left uncalled, the first match pays for it."""
        with self._lock:
            if today != self._day:
                valid = [entry for entry in self.entries if entry.is_valid(today)]
                if valid != self._indexed:
                    self._index = Index(valid, self._words, self._entry_embedder, self._index) if valid else None
                self._indexed, self._day = valid, today
            return self._index

    def links(self, today: date) -> Mapping[str, tuple[str, ...]]:
        """By entry id, the library's topics that it borrows from. An entry that borrows nothing is left out."""
        if (index := self.prepare(today)) is None:
            return {}
        return {entry.id: topics for at, entry in enumerate(index.entries) if (topics := index.links.topics(at))}

    def holding(self, location: Location | None) -> Holding | None:
        """What the other methods need to know of a location. With None, no entry is hidden."""
        return self._holding(location) if self._rules and location else None

    def is_elsewhere(self, text: str, today: date, holding: Holding | None) -> bool:
        """Whether the text has an answer in some other place, and none here. By wording alone."""
        if holding is None or (index := self.prepare(today)) is None or index.scope(holding) is None:
            return False
        anywhere = self.skim(text, today)
        has_answer = anywhere.decision is Decision.ANSWER or bool(index.phrasings.owners(text))
        return has_answer and self.skim(text, today, holding).decision is not Decision.ANSWER

    def match(self, text: str, today: date, holding: Holding | None = None) -> Match:
        return self.match_all([text], today, holding)[0]

    def match_all(self, texts: Sequence[str], today: date, holding: Holding | None = None) -> list[Match]:
        """Cheaper than one at a time, because the texts are embedded and voted on together."""
        return self._match_all(texts, today, self._embedder, holding)

    def skim(self, text: str, today: date, holding: Holding | None = None) -> Match:
        """By wording alone."""
        return self._match_all([text], today, None, holding)[0]

    def _match_all(
        self, texts: Sequence[str], today: date, embedder: Embedder | None, holding: Holding | None
    ) -> list[Match]:
        index = self.prepare(today)
        scope = index.scope(holding) if index else None
        if index is None or not texts or (scope and scope.is_empty):
            return [Match(Decision.NONE, version=self.version) for _ in texts]
        texts = [text[:MAX_QUESTION_CHARACTERS] for text in texts]
        batches = (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH))
        return [match for batch in batches for match in self._batch(index, batch, embedder, scope)]

    def _batch(self, index: Index, texts: Sequence[str], embedder: Embedder | None, scope: Scope | None) -> list[Match]:
        owners_of = partial(index.phrasings.owners, visible=scope.visible if scope else None)
        asked = [ParsedQuestion(index.read(text), index.products) for text in texts]
        owners = [
            owners_of(text) or (owners_of(question.text) if question.text != text else [])
            for text, question in zip(texts, asked, strict=True)
        ]
        leaders = index.leaders(asked, embedder, owners, scope)
        matches = [self._match(index, *question) for question in zip(asked, owners, leaders, strict=True)]
        narrow = [
            at
            for at, match in enumerate(matches)
            if match.decision is Decision.ANSWER and match.confidence < _SURE and not leaders[at].evidence.embedded
        ]
        if embedder and narrow:
            again = index.leaders([asked[at] for at in narrow], embedder, [()] * len(narrow), scope, embed_all=True)
            for at, found in zip(narrow, again, strict=True):
                matches[at] = self._match(index, asked[at], [], found)
        return matches

    def _match(self, index: Index, asked: ParsedQuestion, owners: list[int], leaders: Leaders) -> Match:
        reading = asked.text
        fits = dict(zip(leaders.positions, leaders.fits, strict=True))
        weighed = self._calibration.chances(leaders.evidence, leaders.fits)
        chances = _pool_twins(dict(zip(fits, weighed, strict=True)), index.entries)
        ranked = sorted(chances, key=lambda position: (position not in owners, -chances[position]))[:MAX_CANDIDATES]
        if not owners and ranked and fits[ranked[0]] in _SUITS and index.phrasings.nearly(reading, ranked[0]):
            owners = ranked[:1]
        if owners:
            chances = {position: 1 / len(owners) if position in owners else 0.0 for position in ranked}
            decision = Decision.ANSWER if len(owners) == 1 else Decision.CHOICES
        elif leaders.off_topic or not any(character.isalnum() for character in reading):
            decision = Decision.NONE
        elif asked.is_only_goods and (about := [at for at in ranked if index.checks.is_about(asked, at)]):
            # Nothing says which of these entries is meant, and the goods may have others.
            chances = {position: 1 / (len(about) + 1) if position in about else 0.0 for position in ranked}
            ranked, decision = sorted(ranked, key=lambda position: position not in about), Decision.CHOICES
        else:
            decision = decide([chances[position] for position in ranked], self._boldness)
            if decision is Decision.ANSWER and (
                fits[ranked[0]] not in _SUITS
                or index.checks.doubts(asked, ranked[0], index.links.topics(ranked[0]), ranked[1:])
            ):
                decision = Decision.CHOICES
        candidates = tuple(Candidate(index.entries[position], chances[position]) for position in ranked)
        confidence = candidates[0].score if candidates else 0.0
        return Match(
            decision,
            confidence,
            candidates,
            len(owners) == 1,
            self.version,
            None if owners or confidence >= _LIKELY else leaders.lacking_topic,
            index.products.subjects(reading),
        )


def _holding(rules: frozenset[str], location: Location) -> Holding:
    return frozenset(rule for rule in rules if holds(rule, location))


def _pool_twins(chances: dict[int, float], entries: Sequence[Entry]) -> dict[int, float]:
    """Two bare columns can give an answer several phrasings only by repeating it. Such rows are no rivals."""
    pooled = dict.fromkeys(chances, 0.0)
    first: dict[object, int] = {}
    for position in sorted(chances, key=lambda position: -chances[position]):
        entry = entries[position]
        # "Yes" can answer two questions that have nothing to do with each other.
        bare = not entry.similar and len(entry.answer.encode()) >= _SHORTEST_TWIN_BYTES
        leader = first.setdefault((entry.answer, entry.needs_person) if bare else position, position)
        pooled[leader] += chances[position]
    return pooled
