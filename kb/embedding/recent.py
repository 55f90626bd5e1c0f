"""Embed a message once, however many parts of a turn look at it."""

from collections.abc import Sequence
from threading import Lock

from cachetools import LRUCache

from kb.embedding.embedder import Embedder, Vectors

_KEPT = 2048
# More texts than this in one call are a corpus, which would only push the messages out.
_LARGEST_REMEMBERED_CALL = 128


class RecentEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._recent: LRUCache[str, Vectors] = LRUCache(_KEPT)
        self._lock = Lock()

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        if not 0 < len(texts) <= _LARGEST_REMEMBERED_CALL:
            return self._embedder.embed(texts)
        with self._lock:
            rows = {text: self._recent[text] for text in texts if text in self._recent}
        if missing := [text for text in dict.fromkeys(texts) if text not in rows]:
            rows |= {text: row.copy() for text, row in zip(missing, self._embedder.embed(missing), strict=True)}
            with self._lock:
                self._recent.update(rows)
        return np.stack([rows[text] for text in texts])
