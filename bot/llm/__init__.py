"""The client for OpenAI-compatible language models."""
