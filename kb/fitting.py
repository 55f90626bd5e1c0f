"""Fit the calibration's weights, and check them by leaving each set out in turn.

usage: python -m kb.fitting FOLDER... [--write kb/calibration.json]

Each folder holds faq.csv and questions.tsv, as `kefu kb import` and `kefu kb eval` read them.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from kb.calibration import Calibration, Weights
from kb.embedding import Embedder, Vectors, embed_fixed, load_embedder
from kb.entry import Entry
from kb.evaluation import Case, Outcome, figures, read_cases
from kb.evidence import Evidence
from kb.files.read import read_files
from kb.index import Index
from kb.match import MAX_CANDIDATES
from kb.matcher import Matcher

# Shops' FAQs are often smaller and thinner than the sets. Each set is also tried with this share of its entries
# and this many similar questions an entry, and the last number is that trial's weight.
_TRIALS = (
    (1.0, None, 4.0),
    (0.8, None, 1.0),
    (0.8, 3, 1.0),
    (0.8, 0, 1.0),
    (0.25, 5, 0.5),
    (0.1, 1, 0.5),
    (0, None, 0.25),
)
# Where a trial has questions that its FAQ does not answer, they get at most this share of its weight.
_UNANSWERED_SHARE = 0.3
_QUESTIONS_A_TRIAL = 1500
_SHRINKAGE = 1e-4


class Example(NamedTuple):
    evidence: Evidence
    # The position of the right candidate, or MAX_CANDIDATES when it is none of them.
    right: int
    weight: float


class _Saved:
    """Keeps vectors between runs, which are otherwise mostly spent embedding."""

    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self._embedder = embedder

    def embed(self, texts: Sequence[str]) -> Vectors:
        return embed_fixed(self._embedder, texts, "fitting", keep_others=True)


def examples(entries: Sequence[Entry], cases: Sequence[Case], embedder: Embedder | None) -> Iterator[Example]:
    chance = random.Random(0)
    for share, similar, weight in _TRIALS:
        kept = chance.sample(list(entries), max(round(share * len(entries)), min(2, len(entries))))
        kept = [entry.model_copy(update={"similar": entry.similar[:similar]}) for entry in kept]
        index, ids = Index(kept, (), embedder), {entry.id for entry in kept}
        # A plain phrasing is answered without the calibration.
        asked = [case for case in cases if not index.phrasings.owners(case.text)]
        asked = chance.sample(asked, min(len(asked), _QUESTIONS_A_TRIAL))
        inside = sum(case.entry_id in ids for case in asked)
        outside_share = min(1 - inside / len(asked), _UNANSWERED_SHARE)
        readings = [index.read(case.text) for case in asked]
        vectors = embedder.embed(readings) if embedder else [None] * len(asked)
        for case, reading, vector in zip(asked, readings, vectors, strict=True):
            leaders = index.leaders(reading, vector)
            ranked = [kept[position].id for position in leaders.positions]
            right = ranked.index(case.entry_id) if case.entry_id in ranked else MAX_CANDIDATES
            part = (1 - outside_share) / inside if case.entry_id in ids else outside_share / (len(asked) - inside)
            if ranked:
                yield Example(leaders.evidence, right, weight * part)


def fit(given: Sequence[Example]) -> Weights:
    candidate_names, nothing_names = list(given[0].evidence.candidates[0]), list(given[0].evidence.nothing)
    split = len(candidate_names)
    features = np.zeros((len(given), MAX_CANDIDATES + 1, split + len(nothing_names)))
    absent = np.zeros(features.shape[:2])
    for at, (evidence, _, _) in enumerate(given):
        features[at, : len(evidence.candidates), :split] = [list(row.values()) for row in evidence.candidates]
        features[at, -1, split:] = list(evidence.nothing.values())
        absent[at, len(evidence.candidates) : -1] = -1e9
    rows, right = np.arange(len(given)), np.array([example.right for example in given])
    shares = np.array([example.weight for example in given]) / sum(example.weight for example in given)
    seen = shares @ features[rows, right]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = log_softmax(features @ weights + absent, axis=1)
        expected = np.tensordot(shares[:, None] * np.exp(logs), features)
        return -shares @ logs[rows, right] + _SHRINKAGE * weights @ weights, expected - seen + 2 * _SHRINKAGE * weights

    found = minimize(loss, np.zeros(features.shape[2]), jac=True, method="BFGS").x.round(3).tolist()
    return Weights(
        candidate=dict(zip(candidate_names, found[:split], strict=True)),
        nothing=dict(zip(nothing_names, found[split:], strict=True)),
    )


def _score(entries: list[Entry], cases: list[Case], embedder: Embedder | None, weights: Weights) -> dict[str, float]:
    matcher = Matcher(entries, embedder, calibration=Calibration(with_embeddings=weights, keywords_only=weights))
    return figures(list(map(Outcome, cases, matcher.match_all([case.text for case in cases], date.min))))


def _report(title: str, scores: dict[str, dict[str, float]]) -> None:
    names = dict.fromkeys(name for row in scores.values() for name in row)
    means = {name: mean(row[name] for row in scores.values() if name in row) for name in names}
    print(title)
    for label, row in {**scores, "mean": means}.items():
        print(f"  {label:14}", *(f"{name} {value:.1f}" for name, value in row.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--write", type=Path, help="where to save the weights fitted on all the folders")
    arguments = parser.parse_args()
    sets = {}
    for folder in arguments.folders:
        entries = list(read_files([folder / "faq.csv"]).entries.values())
        sets[folder.name] = entries, read_cases(folder / "questions.tsv", entries)
    fitted = {}
    for mode, embedder in (("with_embeddings", _Saved(load_embedder())), ("keywords_only", None)):
        made = {name: list(examples(*sets[name], embedder)) for name in sets}
        fitted[mode] = fit([example for name in sets for example in made[name]])
        _report(f"{mode}, fitted on all", {name: _score(*sets[name], embedder, fitted[mode]) for name in sets})
        if len(sets) > 1:
            without = {left: fit([each for name in sets if name != left for each in made[name]]) for left in sets}
            _report(f"{mode}, each left out", {name: _score(*sets[name], embedder, without[name]) for name in sets})
    if arguments.write:
        arguments.write.write_text(Calibration(**fitted).model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
