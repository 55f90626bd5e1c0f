"""Open the embedding model that the settings name."""

import logging

from bot.settings.knowledge import KnowledgeSettings
from kb.embedding import Embedder, EmbeddingUnavailable, RecentEmbedder, load_embedder

log = logging.getLogger(__name__)


def open_embedder(settings: KnowledgeSettings) -> Embedder | None:
    """None means that questions are matched by keywords alone.

    An endpoint is not called here, and its `embed` raises `EmbeddingUnavailable` whenever it is down.
    """
    if not settings.embedding_model:
        return None
    if settings.embedding_base_url:
        from bot.knowledge.endpoint import EndpointEmbedder

        return RecentEmbedder(EndpointEmbedder(settings))
    try:
        return load_embedder(settings.embedding_model)
    except EmbeddingUnavailable as error:
        log.warning(
            "The embedding model %s is not available: %s\n"
            "Kefu matches by keywords meanwhile, and understands fewer questions. To supply a model, do one of these:\n"
            "  - set HF_ENDPOINT to a Hugging Face mirror that you can reach;\n"
            "  - copy the model's folder here and set KEFU_KNOWLEDGE__EMBEDDING_MODEL to its path;\n"
            "  - set KEFU_KNOWLEDGE__EMBEDDING_BASE_URL, KEFU_KNOWLEDGE__EMBEDDING_MODEL and\n"
            "    KEFU_KNOWLEDGE__EMBEDDING_API_KEY to an OpenAI-compatible endpoint.",
            settings.embedding_model,
            error,
        )
        return None
