"""How a message sounds, learnt from examples. Faults and courtesies, told calmly, are neutral."""

from graph.interpret.sentiment.model import sentiment_model, sentiment_of

__all__ = ["sentiment_model", "sentiment_of"]
