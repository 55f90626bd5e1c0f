"""The topics that customers ask about everywhere, with the phrasings that a shop's FAQ seldom brings."""

from kb.topics.files import Topic, library

__all__ = ["Topic", "library"]
