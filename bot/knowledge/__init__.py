"""The stored knowledge base, and the live index of it."""
