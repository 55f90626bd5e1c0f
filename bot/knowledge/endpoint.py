"""Embeddings from an OpenAI-compatible endpoint."""

import time
from collections.abc import Sequence

import numpy as np
import openai

from bot.llm.connection import OF_ONE_REQUEST, open_client
from bot.settings.knowledge import KnowledgeSettings
from kb.embedding import EmbeddingUnavailable, Vectors

# The small models that such endpoints serve often refuse more than 512 tokens.
_LONGEST_TEXT = 480
_SHORTEST_CUT = 60
# After a failure, callers are told at once for this long, so that each customer does not wait out a timeout.
_REST_S = 10.0
_FAILURES = (openai.OpenAIError, ValueError, TypeError, AttributeError)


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
        texts = [text[:_LONGEST_TEXT].strip() or "?" for text in texts]
        size = self._settings.embedding_batch_size
        # A customer is waiting for a lone text; an import can afford to sit out a rate limit.
        client = self._client.with_options(max_retries=0 if len(texts) == 1 else 2)
        try:
            return np.concatenate([self._fitted(client, texts[at : at + size]) for at in range(0, len(texts), size)])
        except _FAILURES as error:
            self._failure = f"the embedding endpoint failed: {str(error)[:300]}"
            if not self._takes_other_texts(error):
                self._resting_until = time.monotonic() + _REST_S
            raise EmbeddingUnavailable(self._failure) from error

    def _takes_other_texts(self, error: Exception) -> bool:
        """One customer's text must not pause everybody, but an unpaid account is refused with the same status."""
        if not (isinstance(error, openai.APIStatusError) and error.status_code in OF_ONE_REQUEST):
            return False
        try:
            self._request(self._client.with_options(max_retries=0), ["hello"])
        except _FAILURES:
            return False
        return True

    def _fitted(self, client: openai.OpenAI, texts: Sequence[str]) -> Vectors:
        """What is too large goes again as two batches, or as the first half of its one text."""
        try:
            return self._request(client, texts)
        except openai.APIStatusError as error:
            if error.status_code != 413 or (len(texts) == 1 and len(texts[0]) <= _SHORTEST_CUT):
                raise
        if half := len(texts) // 2:
            return np.concatenate([self._fitted(client, texts[:half]), self._fitted(client, texts[half:])])
        return self._fitted(client, [texts[0][: len(texts[0]) // 2]])

    def _request(self, client: openai.OpenAI, texts: Sequence[str]) -> Vectors:
        reply = client.embeddings.create(
            model=self._settings.embedding_model, input=list(texts), encoding_format="float"
        )
        vectors = np.array([row.embedding for row in sorted(reply.data, key=lambda row: row.index or 0)], np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise ValueError(f"its reply does not hold one vector for each of {len(texts)} texts")
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors
