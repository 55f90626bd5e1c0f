"""Which of the library's topics each entry covers, and so borrows from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.content import content_units
from kb.entry import Entry
from kb.lexical import Floats
from kb.products import Products
from kb.topics.files import library
from kb.topics.model import TopicModel
from kb.visibility import Mask

# An entry is linked to the topics that each have this chance, when together they are sure...
_PART, _SURE = 0.3, 0.8
# ...and they know this share of its words: 破壁机能打冰块吗 is nearest to cold-chain delivery, and is not about it.
_KNOWN = 0.7
# Of two entries that claim a topic, the one this far ahead gets it. Else neither does.
_AHEAD = 0.1
# An entry with this chance of a topic covers it wholly, linked or not.
_COVERS = 0.45
# A question is about a topic that the FAQ lacks from this chance on.
_ABOUT = 0.6
_MOST_READ = 12

# A topic, and the limits that its claimants share. Entries for different places are no rivals.
_Contest = tuple[int, tuple[str, ...]]


class TopicEvidence(NamedTuple):
    # From 0 to 1: how far the question is about each candidate's topics, or about ones related to them.
    closeness: list[float]
    # The chance of its likeliest topic among those that no entry covers.
    lacking: float
    # That topic, when it is fairly sure.
    lacking_topic: str | None


class Links:
    def __init__(
        self,
        entries: Sequence[Entry],
        voters: Sequence[Mapping[str, float]],
        profiles: NDArray[np.float16],
        model: TopicModel,
        products: Products,
    ) -> None:
        """`voters` has each entry's texts with their weights, and `profiles` a row for each text, in that order."""
        self._entries, self._voters, self._model, self._products = entries, voters, model, products
        self._known: dict[int, float] = {}
        self._own: dict[int, frozenset[str]] = {}
        self._profiles = np.zeros((len(entries), len(model.ids)), np.float16)
        self._nearest: list[list[int]] = []
        self._linked: dict[int, list[int]] = defaultdict(list)
        claims: dict[_Contest, list[tuple[float, int]]] = defaultdict(list)
        covered = np.zeros(len(model.ids), np.float32)
        start = 0
        for position, (entry, texts) in enumerate(zip(entries, voters, strict=True)):
            mixed, agreed = _chances(profiles[start : start + len(texts)], texts)
            start += len(texts)
            if entry.topics is None:
                either = np.maximum(mixed, agreed)
                topics = sorted(np.flatnonzero(either >= _PART).tolist(), key=lambda topic: -either[topic])
                self._nearest.append(topics or [int(agreed.argmax())])
                if max(mixed[topics].sum(), agreed[topics].sum()) >= _SURE and self._may_borrow(position):
                    for topic in topics:
                        claims[topic, entry.where].append((float(either[topic]) * self.known(position), position))
            else:
                topics = [model.ids.index(topic) for topic in dict.fromkeys(entry.topics) if topic in model.ids]
                self._nearest.append(topics)
                self._linked[position], self._known[position] = topics, float(bool(topics))
                mixed = np.bincount(np.array(topics, np.intp), minlength=len(covered)).astype(np.float32)
            self._profiles[position] = np.sqrt(mixed)
            np.maximum(covered, mixed, out=covered)
        self._settle(claims)
        self._take_in_parts(covered)
        self._lacking = _lacking(covered, self._linked.values())

    def lacking_among(self, visible: Mask) -> Floats:
        """For each topic, how far these entries leave it uncovered."""
        covered = self._profiles[visible].max(axis=0, initial=0).astype(np.float32) ** 2
        return _lacking(covered, (topics for position, topics in self._linked.items() if visible[position]))

    def topics(self, position: int) -> tuple[str, ...]:
        linked = self._linked.get(position, ())
        return tuple(self._model.ids[topic] for topic in self._nearest[position] if topic in linked)

    def weigh(
        self,
        profiles: Floats,
        units: Sequence[set[str]],
        positions: Sequence[list[int]],
        uncovered: Floats | None = None,
    ) -> list[TopicEvidence]:
        """For each question, from its profile, its `content_units` and the positions of its candidates.

        `uncovered` comes from `lacking_among`, where some entries are hidden.
        """
        uncovered = self._lacking if uncovered is None else uncovered
        chances, likeliest = profiles**2, profiles.argmax(axis=1).tolist()
        # The share of each question's words that its likeliest topic knows.
        known = [
            len(own & self._model.words(topic)) / max(len(own), 1) for own, topic in zip(units, likeliest, strict=True)
        ]
        related = chances @ self._model.related.T * np.array(known, np.float32)[:, None] ** 2
        asking = [question for question, own in enumerate(positions) for _ in own]
        entries = self._profiles[list(chain.from_iterable(positions))].astype(np.float32)
        nearest = np.maximum(np.vecdot(entries, profiles[asking]), np.vecdot(entries**2, related[asking]))
        closeness = iter(np.minimum(nearest, 1).tolist())
        lacking = (chances * uncovered).max(axis=1).tolist()
        is_about = ((chances.max(axis=1) >= _ABOUT) & (uncovered[likeliest] >= 0.5)).tolist()
        return [
            TopicEvidence(
                list(islice(closeness, len(positions[at]))),
                lacking[at],
                self._model.ids[topic] if is_about[at] and len(units[at]) > 1 and known[at] >= _KNOWN else None,
            )
            for at, topic in enumerate(likeliest)
        ]

    def known(self, position: int) -> float:
        """The share of the words in an entry's phrasings that its nearest topics know."""
        if position not in self._known:
            texts = islice((text for text, weight in self._voters[position].items() if weight == 1), _MOST_READ)
            words = [self._model.words(topic) for topic in self._nearest[position]]
            units = [set(content_units(self._products.without_only_kind(text))) for text in texts]
            shares = [1 - len(each.difference(*words)) / len(each) for each in units if each]
            self._known[position] = sum(shares) / max(len(shares), 1)
        return self._known[position]

    def covered(self, position: int, units: set[str], closeness: float) -> float:
        """The share of a question's `content_units` that an entry has. Borrowed ones count as the topic is close."""
        if position not in self._own:
            self._own[position] = frozenset(content_units(" ".join(self._voters[position])))
        rest = units - self._own[position]
        missing = rest.difference(*map(self._model.words, self._linked.get(position, ())))
        return (len(units) - len(rest) + sqrt(closeness) * (len(rest) - len(missing))) / max(len(units), 1)

    def _may_borrow(self, position: int) -> bool:
        return self.known(position) >= _KNOWN and not self._products.is_about_one(position)

    def _take_in_parts(self, covered: Floats) -> None:
        """An entry that was linked by itself also covers the parts of its topic that no other entry does."""
        ids = self._model.ids
        parts = {ids.index(topic.id): ids.index(topic.part_of) for topic in library().values() if topic.part_of}
        taken = {topic for topics in self._linked.values() for topic in topics}
        for position, topics in self._linked.items():
            for part, whole in parts.items() if self._entries[position].topics is None else ():
                if whole in topics and part not in taken and covered[part] < _COVERS:
                    topics.append(part)
                    self._nearest[position] += [part] * (part not in self._nearest[position])
                    self._profiles[position, part] = self._profiles[position, whole]

    def _settle(self, claims: Mapping[_Contest, list[tuple[float, int]]]) -> None:
        """The lead's choice goes first. Rows that repeat one answer are no rivals."""
        chosen = {(topic, self._entries[at].where) for at, topics in self._linked.items() for topic in topics}
        for (topic, where), claimants in claims.items():
            strength, first = max(claimants)
            close = [position for other, position in claimants if other > strength - _AHEAD]
            if (topic, where) not in chosen and all(
                self._entries[at].answer == self._entries[first].answer for at in close
            ):
                for position in close:
                    self._linked[position].append(topic)


def _lacking(covered: Floats, linked: Iterable[list[int]]) -> Floats:
    lacking: Floats = 1 - np.sqrt(np.minimum(covered / _COVERS, 1))
    lacking[[topic for topics in linked for topic in topics]] = 0
    return lacking


def _chances(profiles: NDArray[np.float16], texts: Mapping[str, float]) -> tuple[Floats, Floats]:
    """Each topic's chance as the texts' mean, which suits a broad entry, and as what they all agree on."""
    weights = np.array(list(texts.values()), np.float32)
    weights /= weights.sum()
    chances = profiles.astype(np.float32) ** 2
    agreed = np.exp(weights @ np.log(chances + 1e-6))
    return weights @ chances, agreed / agreed.sum()
