"""Classes of words in a message, with what the customer denies taken out."""

import re
from functools import lru_cache

from graph.lang.patterns import Patterns
from kb.prefilter import PatternSet

DENIED = "¬"
RULES = Patterns("rules.toml")

_CUES = Patterns("cues.toml")
CUE_NAMES = tuple(_CUES.names)
_CUE_SET = PatternSet({name: _CUES[name] for name in CUE_NAMES})
_SPELLINGS = Patterns("spellings.toml")
_SPELLED = _SPELLINGS.compile("|".join(f"(<<{word}>>)" for word in _SPELLINGS.names))
_ALL_SPELLED = _SPELLINGS.compile(rf"(?<![a-z])(?:(?:{_SPELLED.pattern})\ ?)+(?![a-z])")


def without_pinyin(normalised: str) -> str:
    """The few words that decide where a message goes, put back into their own script."""
    return _ALL_SPELLED.sub(_meant, normalised)


def without_denials(normalised: str) -> str:
    """Each "not a refund" or "no need for a person" becomes one mark."""
    return RULES["denial"].sub(DENIED, normalised)


@lru_cache(maxsize=2048)
def cues_in(affirmed: str) -> frozenset[str]:
    return _CUE_SET.matching(affirmed)


def has_cue(name: str, affirmed: str) -> bool:
    return name in cues_in(affirmed)


def _meant(run: re.Match[str]) -> str:
    return "".join(_SPELLINGS.names[(word.lastindex or 1) - 1] for word in _SPELLED.finditer(run[0]))
