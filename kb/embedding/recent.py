"""Embed a message once, however many parts of a turn look at it."""

from collections.abc import Sequence

from kb.embedding.embedder import Embedder, Vectors
from kb.recent import Recent

_KEPT = 2048
# More texts than this in one call are a corpus, which would only push the messages out.
_LARGEST_REMEMBERED_CALL = 128


class RecentEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._recent: Recent[str, Vectors] = Recent(_KEPT)

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        if not 0 < len(texts) <= _LARGEST_REMEMBERED_CALL:
            return self._embedder.embed(texts)
        rows = {text: row for text in texts if (row := self._recent.get(text)) is not None}
        if missing := [text for text in dict.fromkeys(texts) if text not in rows]:
            for text, row in zip(missing, self._embedder.embed(missing), strict=True):
                rows[text] = row.copy()
                self._recent.put(text, rows[text])
        return np.stack([rows[text] for text in texts])
