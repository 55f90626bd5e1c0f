"""The knowledge base: reading FAQ files, embeddings and matching."""
