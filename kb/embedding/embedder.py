"""What an embedding model looks like to the rest of Kefu."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Vectors: TypeAlias = "NDArray[np.float32]"


class EmbeddingUnavailable(Exception):
    """The model cannot be fetched, read or reached. The message names the cause."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only with others made under the same name."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text. Safe to call from several threads."""
