"""A shop's own vocabulary: words that mean the same, and the names of its products."""

import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ConfigDict

from kb.entry import entry_id
from kb.text import SIGN, normalise


class Word(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str
    synonyms: tuple[str, ...] = ()
    # A question that names one product is never answered by an entry about another.
    product: bool = False

    @property
    def id(self) -> str:
        # Stored words are found by this id, which has never counted signs.
        unsigned, signs = SIGN.subn(" ", normalise(self.text))
        return entry_id(unsigned if signs else self.text)


class Thesaurus:
    def __init__(self, words: Sequence[Word] = ()) -> None:
        self._standard = {normalise(other): normalise(word.text) for word in words for other in word.synonyms}
        # A word stands for itself too, so that a synonym inside it is left alone.
        self._standard |= {normalise(word.text): normalise(word.text) for word in words}
        self._pattern = any_of(self._standard)

    def standardise(self, text: str) -> str:
        """The normalised text, with each synonym replaced by its word."""
        return self._pattern.sub(lambda found: self._standard[found[0]], normalise(text))


def any_of(words: Iterable[str]) -> re.Pattern[str]:
    """Finds the longest of the words, though not inside a longer Latin word or number."""

    def whole(word: str) -> str:
        before = "(?<![a-z0-9])" if re.match("[a-z0-9]", word) else ""
        after = "(?![a-z0-9])" if re.match("[a-z0-9]", word[-1]) else ""
        return before + re.escape(word) + after

    return re.compile("|".join(map(whole, sorted(filter(None, words), key=len, reverse=True))) or "(?!)")
