"""What speaks for each candidate, and for none of them, as the numbers that the calibration weighs.

These few are the ones that helped on an FAQ that the weights had not been fitted on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

from kb.checks import ParsedQuestion
from kb.grams import RUNS
from kb.lexical import Floats
from kb.text import has_chinese
from kb.topic_links import Links
from kb.vote import Tally, Vote

# Closeness in topic counts for an entry above this, and against it below.
_NEUTRAL_CLOSENESS = 0.135


@dataclass(frozen=True)
class Evidence:
    candidates: list[dict[str, float]]
    # Speaks for or against the right entry being none of the candidates.
    nothing: dict[str, float]


def weigh(
    vote: Vote, links: Links, tally: Tally, labels: Sequence[int], asked: ParsedQuestion, profile: Floats
) -> Evidence:
    """`profile` has the question's topics."""
    rows, chinese = [], has_chinese(asked.text)
    for label, closeness in zip(labels, links.closeness(profile, asked.words, labels), strict=True):
        # An entry with few texts gets few votes, even for its own questions. Past a dozen, size hardly matters.
        thin = 1 / sqrt(vote.sizes[label])
        row = {
            "vote": sqrt(max(tally.scores[label], 0)),
            "thin": thin,
            # The library counts for as much as it knows of the entry, and for less the more the shop wrote itself.
            "topic": thin * links.known(label) ** 2 * log((closeness + 0.01) / _NEUTRAL_CLOSENESS),
            "covered": links.covered(label, asked.words, closeness),
        }
        if tally.vector is not None:
            # In Chinese this adds nothing to the vote.
            row["meaning"] = 0 if chinese else vote.likeness(label, tally.vector)
        rows.append(row)
    units = {unit for run, word in RUNS.findall(asked.text) for unit in run or [word]}
    return Evidence(rows, {"always": 1.0, "length": log(1 + len(units)), "lacking": links.lacking(profile)})
