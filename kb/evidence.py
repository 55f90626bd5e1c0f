"""What a vote shows for each candidate, and for none of them, as the numbers that the calibration weighs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from kb.vote import Tally, Vote


@dataclass(frozen=True)
class Evidence:
    candidates: list[dict[str, float]]
    # Speaks for or against the right entry being none of the candidates.
    nothing: dict[str, float]


def weigh(vote: Vote[int], tally: Tally, labels: Sequence[int], text: str) -> Evidence:
    rows = []
    for label, covered in zip(labels, vote.space.covered(tally.wording, labels), strict=True):
        own = tally.voters == label
        score = float(tally.scores[label])
        row = {
            "vote": score,
            "root_vote": sqrt(max(score, 0)),
            "covered": covered * tally.wording.known,
            "cov": covered,
        }
        row["wording"] = float(tally.lexical[own].max(initial=0))
        row["wordingk"] = row["wording"] * sqrt(tally.wording.known)
        row["size"] = log(1 + own.sum())
        if tally.semantic is not None:
            best = np.sort(tally.semantic[own])[-3:] if own.any() else np.zeros(1)
            row["meaning"] = float(best[-1])
            row["meaning3"] = float(best.mean())
        rows.append(row)
    nothing = {"always": 1.0, "known": tally.wording.known, "length": log(1 + len(tally.wording.columns))}
    nothing["best_wording"] = float(tally.lexical.max())
    nothing["best_vote"] = float(tally.scores.max())
    nothing["entries"] = log(len(vote.labels))
    nothing["per"] = log(len(tally.voters) / len(vote.labels))
    if tally.semantic is not None:
        nothing["best_meaning"] = float(tally.semantic.max())
        nothing["mean_meaning"] = float(tally.semantic.mean())
    return Evidence(rows, nothing)
