"""What speaks for each candidate, and for none of them, as the numbers that the calibration weighs.

These few are the ones that helped on an FAQ that the weights had not been fitted on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

from kb.contrast.checks import Said
from kb.grams import RUNS
from kb.lexical import Floats
from kb.topics.links import Links
from kb.vote import Vote

# Closeness in topic counts for an entry above this, and against it below.
_NEUTRAL_CLOSENESS = 0.135


@dataclass(frozen=True)
class Evidence:
    candidates: list[dict[str, float]]
    # Speaks for or against the right entry being none of the candidates.
    nothing: dict[str, float]


def weigh(vote: Vote, links: Links, scores: Floats, labels: Sequence[int], asked: Said, profile: Floats) -> Evidence:
    """`scores` are the vote's, and `profile` has the question's topics."""
    rows = []
    for label, closeness in zip(labels, links.closeness(profile, labels), strict=True):
        size = int(vote.sizes[label])
        # The library counts for as much as it knows of the entry, and for less the more the shop wrote itself.
        trust = links.known(label) ** 2 / sqrt(size)
        row = {
            "vote": sqrt(max(scores[label], 0)),
            # An entry with many texts collects stray votes.
            "size": log(1 + size),
            "topic": trust * log((closeness + 0.01) / _NEUTRAL_CLOSENESS),
            "covered": len(asked.words & links.words(label)) / max(len(asked.words), 1),
        }
        rows.append(row)
    units = {unit for chinese, word in RUNS.findall(asked.text) for unit in chinese or [word]}
    return Evidence(rows, {"always": 1.0, "length": log(1 + len(units)), "lacking": links.lacking(profile)})
