"""What speaks for each candidate, and for none of them, as the numbers that the calibration weighs.

These few are the ones that helped on an FAQ that the weights had not been fitted on.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log, sqrt

from kb.checks import ParsedQuestion
from kb.embedding import Vectors
from kb.grams import RUNS
from kb.text import has_chinese
from kb.topic_links import Links, TopicEvidence
from kb.vote import Vote

# Closeness in topic counts for an entry above this, and against it below.
_NEUTRAL_CLOSENESS = 0.135


@dataclass(frozen=True)
class Evidence:
    candidates: list[dict[str, float]]
    # Speaks for or against the right entry being none of the candidates.
    nothing: dict[str, float]
    # Whether the question's embedding had a say.
    embedded: bool


def weigh(
    vote: Vote,
    links: Links,
    asked: ParsedQuestion,
    vector: "Vectors | None",
    votes: Mapping[int, float],
    topics: TopicEvidence,
) -> Evidence:
    """`votes` has each candidate's, by its position."""
    rows, chinese = [], has_chinese(asked.text)
    for (label, score), closeness in zip(votes.items(), topics.closeness, strict=True):
        # An entry with few texts gets few votes, even for its own questions. Past a dozen, size hardly matters.
        thin = 1 / sqrt(vote.sizes[label])
        row = {
            "vote": sqrt(max(score, 0)),
            "thin": thin,
            # The library counts for as much as it knows of the entry, and for less the more the shop wrote itself.
            "topic": thin * links.known(label) ** 2 * log((closeness + 0.01) / _NEUTRAL_CLOSENESS),
            "covered": links.covered(label, asked.words, closeness),
        }
        if vector is not None:
            # In Chinese this adds nothing to the vote.
            row["meaning"] = 0 if chinese else vote.likeness(label, vector)
        rows.append(row)
    units = {unit for run, word in RUNS.findall(asked.text) for unit in run or [word]}
    return Evidence(rows, {"always": 1.0, "length": log(1 + len(units)), "lacking": topics.lacking}, vector is not None)
