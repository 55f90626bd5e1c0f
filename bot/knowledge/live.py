"""The knowledge base as a running server sees it: always a whole version, and soon the latest."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property, lru_cache
from itertools import zip_longest
from threading import Lock

from cachetools import LRUCache

from bot.knowledge import store
from bot.knowledge.vectors import Progress, StoredEmbedder
from bot.settings import Settings
from bot.store.database import Database
from kb.embedding import Embedder, EmbeddingUnavailable
from kb.entry import Entry
from kb.match import Match
from kb.matcher import Matcher
from kb.visibility import Holding
from kb.where import Location

log = logging.getLogger(__name__)

_CACHED_MATCHES = 4096
# With more texts than this to embed, as after a change of model, a start matches by keywords until they are done.
_MOST_EMBEDDED_AT_START = 1500
_RETRY_EMBEDDING_S = 30

_Key = tuple[str, Holding | None]


@dataclass(frozen=True)
class _Edition:
    contents: store.Contents
    day: date
    matcher: Matcher
    # The matcher should have had embeddings, and is to be made again from this time on.
    retry_at: float | None
    matches: LRUCache[_Key, Match] = field(default_factory=lambda: LRUCache(_CACHED_MATCHES))

    @cached_property
    def by_keywords(self) -> Matcher:
        return self.matcher.without_embeddings()

    @cached_property
    def is_elsewhere(self) -> Callable[[str, date, Holding | None], bool]:
        """Every page view asks about the same few texts."""
        return lru_cache(_CACHED_MATCHES)(self.matcher.is_elsewhere)

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.contents.entries}


class LiveKnowledge:
    """`refresh`, `match` and `match_all` block, and are meant for worker threads. The rest never wait.

    Whatever reaches a customer is matched at their `location`. With none, as for reports, limits hide nothing.
    """

    def __init__(self, db: Database, settings: Settings, embedder: Embedder | None) -> None:
        self._db = db
        self._settings = settings
        self._embedder = embedder
        self._refreshing, self._caching = Lock(), Lock()
        self._edition: _Edition | None = None

    @property
    def version(self) -> int:
        return self._edition.contents.version if self._edition else 0

    @property
    def entries(self) -> Sequence[Entry]:
        return self._edition.contents.entries if self._edition else ()

    def entry(self, entry_id: str) -> Entry | None:
        return self._edition.by_id.get(entry_id) if self._edition else None

    def links(self) -> Mapping[str, tuple[str, ...]]:
        """By entry id, the topics that it borrows from."""
        edition = self._edition
        return edition.matcher.links(edition.day) if edition else {}

    def today(self) -> date:
        """In the shop's time zone, by which promotions start and end."""
        return datetime.now(self._settings.timezone).date()

    def refresh(self, progress: Progress | None = None, *, hurry: bool = True) -> bool:
        """Whether anything changed. Questions are matched with the old version until the new one is ready.

        A first call that is in a hurry leaves a long embedding job to the next call.
        """
        with self._refreshing:
            old, today = self._edition, self.today()
            retry = old is not None and old.retry_at is not None and old.retry_at <= time.monotonic()
            if old and not retry and old.day == today and self._db.read_now(store.current_version) == self.version:
                return False
            contents = self._db.read_now(store.contents)
            most_new = _MOST_EMBEDDED_AT_START if hurry and old is None else None
            self._edition = self._edition_of(contents, progress, most_new)
            return True

    def with_contents(self, contents: store.Contents) -> "LiveKnowledge":
        """A copy that matches with other contents, such as a draft's, until it is refreshed. This blocks."""
        other = LiveKnowledge(self._db, self._settings, self._embedder)
        other._edition = self._edition_of(contents, None, None)
        return other

    def _edition_of(self, contents: store.Contents, progress: Progress | None, most_new: int | None) -> _Edition:
        old, today = self._edition, self.today()
        stored = self._embedder and StoredEmbedder(self._db, self._embedder, progress, most_new=most_new)
        matcher = Matcher(
            contents.entries,
            self._embedder,
            words=contents.words,
            boldness=self._settings.knowledge.boldness,
            version=contents.version,
            entry_embedder=stored,
            previous=old.matcher if old else None,
        )
        retry_at = None
        try:
            matcher.prepare(today)
        except EmbeddingUnavailable as error:
            log.warning("Matching by keywords for now, because %s", error)
            matcher, retry_at = matcher.without_embeddings(), time.monotonic() + (_RETRY_EMBEDDING_S if old else 0)
            matcher.prepare(today)
        return _Edition(contents, today, matcher, retry_at)

    def starters(self, texts: Sequence[str], location: Location) -> list[str]:
        """Without those that ask for an entry which is limited to other places."""
        if (edition := self._edition) is None:
            return list(texts)
        holding = edition.matcher.holding(location)
        return [text for text in texts if not edition.is_elsewhere(text, edition.day, holding)]

    def cached(self, text: str, location: Location | None = None) -> Match | None:
        if (edition := self._edition) is None:
            return None
        key = text, edition.matcher.holding(location)
        with self._caching:
            return edition.matches.get(key)

    def match(self, text: str, location: Location | None = None) -> Match:
        return self.match_all([text], [location])[0]

    def skim(self, text: str, location: Location | None = None) -> Match:
        """By wording alone, and so not remembered."""
        edition = self._loaded()
        return edition.matcher.skim(text, edition.day, edition.matcher.holding(location))

    def _loaded(self) -> _Edition:
        if self._edition is None:
            self.refresh()
        assert self._edition is not None
        return self._edition

    def match_all(self, texts: Sequence[str], locations: Sequence[Location | None] = ()) -> list[Match]:
        """Cheaper than one at a time, because the texts are embedded together. Each text has its own location."""
        edition = self._loaded()
        keys = [(text, edition.matcher.holding(location)) for text, location in zip_longest(texts, locations)]
        with self._caching:
            found = {key: edition.matches[key] for key in keys if key in edition.matches}
        new = [key for key in dict.fromkeys(keys) if key not in found]
        try:
            found.update(_matched(edition.matcher, new, edition.day))
            with self._caching:
                edition.matches.update(found)
        except EmbeddingUnavailable as error:
            # These matches are not cached, so the same question does better once the endpoint is back.
            log.warning("Matching by keywords for now, because %s", error)
            found.update(_matched(edition.by_keywords, new, edition.day))
        return [found[key] for key in keys]


def _matched(matcher: Matcher, keys: Sequence[_Key], day: date) -> dict[_Key, Match]:
    found: dict[_Key, Match] = {}
    for holding in {holding for _, holding in keys}:
        alike = [key for key in keys if key[1] == holding]
        found.update(zip(alike, matcher.match_all([text for text, _ in alike], day, holding), strict=True))
    return found
