"""The knowledge base's vectors, kept in the store so that each text is embedded once for each model."""

import hashlib
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from sqlalchemy import Connection, select
from sqlalchemy.dialects import postgresql, sqlite

from bot.store.database import Database
from bot.store.tables.knowledge import kb_vectors
from kb.embedding import Embedder, EmbeddingUnavailable, Vectors

# Told how many texts are done, of how many.
Progress: TypeAlias = Callable[[int, int], None]

_STORED = np.dtype("<f2")
_READ_AT_ONCE = 5000
_EMBEDDED_AT_ONCE = 200


class StoredEmbedder:
    def __init__(
        self, db: Database, embedder: Embedder, progress: Progress | None = None, *, most_new: int | None = None
    ) -> None:
        """With more than `most_new` texts to embed, `embed` raises `EmbeddingUnavailable` and does not start."""
        self.name = embedder.name
        self._db = db
        self._embedder = embedder
        self._progress = progress or (lambda done, total: None)
        self._most_new = most_new

    def embed(self, texts: Sequence[str]) -> Vectors:
        digests = [self._digest(text) for text in texts]
        stored = self._db.read_now(_load, digests)
        missing = list({d: text for d, text in zip(digests, texts, strict=True) if d not in stored}.items())
        if self._most_new is not None and len(missing) > self._most_new:
            raise EmbeddingUnavailable(f"{len(missing):,} texts are still to be embedded")
        # Each batch is saved as it is done, so an interrupted import loses little work.
        for at in range(0, len(missing), _EMBEDDED_AT_ONCE):
            made = self._make(dict(missing[at : at + _EMBEDDED_AT_ONCE]))
            self._db.write_now(_save, made)
            stored |= made
            self._progress(at + len(made), len(missing))
        vectors = np.frombuffer(b"".join(stored[digest] for digest in digests), _STORED)
        return vectors.reshape(len(texts), -1).astype(np.float32)

    def _digest(self, text: str) -> str:
        return hashlib.blake2b(f"{self.name}\n{text}".encode(), digest_size=16).hexdigest()

    def _make(self, texts: dict[str, str]) -> dict[str, bytes]:
        vectors = self._embedder.embed(list(texts.values())).astype(_STORED)
        return {digest: vector.tobytes() for digest, vector in zip(texts, vectors, strict=True)}


def _load(conn: Connection, digests: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for at in range(0, len(digests), _READ_AT_ONCE):
        rows = conn.execute(select(kb_vectors).where(kb_vectors.c.digest.in_(digests[at : at + _READ_AT_ONCE])))
        found.update((row.digest, row.vector) for row in rows)
    return found


def _save(conn: Connection, vectors: dict[str, bytes]) -> None:
    # Another worker may be embedding the same change.
    insert = postgresql.insert if conn.dialect.name == "postgresql" else sqlite.insert
    rows = [{"digest": digest, "vector": vector} for digest, vector in sorted(vectors.items())]
    conn.execute(insert(kb_vectors).on_conflict_do_nothing(), rows)
