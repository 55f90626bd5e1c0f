"""What is known of each language besides its words, and which one a text is in."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

from graph.values import LANGUAGES, Language, Value


class Traits(Value):
    # In English, for the language model.
    name: str
    word: re.Pattern[str]
    least_words: int = 1
    telling: re.Pattern[str] | None = None
    counts_at_least: int = 0
    topic_length: int

    def weight_in(self, normalised: str) -> float:
        words = len(self.word.findall(normalised))
        tells = words >= self.least_words or (self.telling is not None and self.telling.search(normalised) is not None)
        return max(words, self.counts_at_least) if tells else 0


@cache
def traits() -> Mapping[Language, Traits]:
    paths = {language: files(__package__).joinpath(language, "language.toml") for language in LANGUAGES}
    return {name: Traits(**tomllib.loads(path.read_text(encoding="utf-8"))) for name, path in paths.items()}


# Every answer that is sent is checked, and the same few are sent all day.
@lru_cache(maxsize=2048)
def language_of(normalised: str) -> Language | None:
    """None when the text does not tell. In a tie, the language that is listed first wins."""
    weights = {language: each.weight_in(normalised) for language, each in traits().items()}
    best = max(weights, key=weights.__getitem__)
    return best if weights[best] else None
