"""Embeddings from an OpenAI-compatible endpoint."""

import time
from collections.abc import Sequence

import numpy as np
import openai

from bot.knowledge.settings import KnowledgeSettings
from bot.llm.connection import open_client
from kb.embedding import EmbeddingUnavailable, Vectors

# The small models that such endpoints serve often refuse more than 512 tokens.
_LONGEST_TEXT = 480
# After a failure, callers are told at once for this long, so that each customer does not wait out a timeout.
_REST_S = 10.0


class EndpointEmbedder:
    def __init__(self, settings: KnowledgeSettings) -> None:
        self.name = f"{settings.embedding_model}@{settings.embedding_base_url}"
        self._settings = settings
        self._failure = ""
        self._resting_until = 0.0
        key = settings.embedding_api_key.get_secret_value() if settings.embedding_api_key else ""
        client = open_client(settings.embedding_base_url or "", key)
        self._client = client.with_options(timeout=settings.embedding_timeout_s)

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self.embed([""])[:0]
        if time.monotonic() < self._resting_until:
            raise EmbeddingUnavailable(self._failure)
        size = self._settings.embedding_batch_size
        # A customer is waiting for a lone text; an import can afford to sit out a rate limit.
        client = self._client.with_options(max_retries=0 if len(texts) == 1 else 2)
        try:
            return np.concatenate([self._request(client, texts[at : at + size]) for at in range(0, len(texts), size)])
        except (openai.OpenAIError, ValueError, TypeError, AttributeError) as error:
            self._failure = f"the embedding endpoint failed: {str(error)[:300]}"
            # A text that the endpoint rejects says nothing about the next one.
            if not isinstance(error, openai.BadRequestError):
                self._resting_until = time.monotonic() + _REST_S
            raise EmbeddingUnavailable(self._failure) from error

    def _request(self, client: openai.OpenAI, texts: Sequence[str]) -> Vectors:
        reply = client.embeddings.create(
            model=self._settings.embedding_model,
            input=[text[:_LONGEST_TEXT].strip() or "?" for text in texts],
            encoding_format="float",
        )
        vectors = np.array([row.embedding for row in sorted(reply.data, key=lambda row: row.index or 0)], np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise ValueError(f"its reply does not hold one vector for each of {len(texts)} texts")
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors
