"""Texts as vectors. Importing this package is cheap: the model's libraries load with the model."""

from kb.embedding.embedder import DEFAULT_MODEL, Embedder, EmbeddingUnavailable, Vectors
from kb.embedding.fixed import embed_fixed
from kb.embedding.load import load_embedder
from kb.embedding.recent import RecentEmbedder
from kb.embedding.scale import stretch

__all__ = [
    "DEFAULT_MODEL",
    "Embedder",
    "EmbeddingUnavailable",
    "RecentEmbedder",
    "Vectors",
    "embed_fixed",
    "load_embedder",
    "stretch",
]
