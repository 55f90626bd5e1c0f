"""What the knowledge base makes of one question."""

from dataclasses import dataclass
from enum import StrEnum

from kb.entry import Entry

MAX_CANDIDATES = 5
MAX_CHOICES = 3
# A further choice needs this chance, and this share of the first one's.
_WORTH_OFFERING, _BESIDE_THE_FIRST = 0.03, 0.05


class Decision(StrEnum):
    ANSWER = "answer"
    CHOICES = "choices"
    NONE = "none"


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    # The estimated chance that this is the right entry.
    score: float


@dataclass(frozen=True)
class Match:
    decision: Decision
    # The estimated chance that the first candidate is the right entry.
    confidence: float = 0.0
    # Best first, whatever the decision.
    candidates: tuple[Candidate, ...] = ()
    # The text is one of the first candidate's phrasings, give or take politeness and a homophone.
    exact: bool = False
    version: int = 0
    # The library's topic that the question is fairly surely about, when no entry covers it.
    topic: str | None = None
    # The FAQ's kinds of goods and model codes that the question itself names, as the FAQ spells them.
    subjects: tuple[str, ...] = ()

    @property
    def choices(self) -> tuple[Candidate, ...]:
        """The candidates worth offering as "did you mean": the first, and others that are likely too."""
        least = max(_WORTH_OFFERING, _BESIDE_THE_FIRST * self.confidence)
        return self.candidates[:1] + tuple(c for c in self.candidates[1:MAX_CHOICES] if c.score >= least)
