"""What a vote shows for each candidate, and for none of them, as the numbers that the calibration weighs.

These few are the ones that helped on an FAQ that the weights had not been fitted on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

from kb.grams import RUNS
from kb.vote import Tally, Vote


@dataclass(frozen=True)
class Evidence:
    candidates: list[dict[str, float]]
    # Speaks for or against the right entry being none of the candidates.
    nothing: dict[str, float]


def weigh(vote: Vote, tally: Tally, labels: Sequence[int], text: str, usual_size: float) -> Evidence:
    """`usual_size` is the mean number of texts that an entry has."""
    rows = []
    for label, covered in zip(labels, vote.space.covered(tally.wording, labels), strict=True):
        # An entry with many texts collects stray votes, so its size counts against it.
        row = {"vote": sqrt(max(tally.scores[label], 0)), "size": log(1 + vote.sizes[label]), "covered": covered}
        if tally.vector is not None:
            row["meaning"] = vote.likeness(label, tally.vector)
        rows.append(row)
    units = {unit for chinese, word in RUNS.findall(text) for unit in chinese or [word]}
    nothing = {"always": 1.0, "usual_size": log(usual_size), "length": log(1 + len(units))}
    return Evidence(rows, nothing)
