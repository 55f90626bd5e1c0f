"""Fit the calibration's weights, and check them by leaving each set out in turn.

usage: python -m scripts.fit_calibration FOLDER... [--write kb/calibration.json]

Each folder holds faq.csv and questions.tsv, as `kefu kb import` and `kefu kb eval` read them.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from datetime import date
from math import ceil
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from kb.calibration import Calibration, Weights
from kb.checks import ParsedQuestion
from kb.embedding import Embedder, Vectors, embed_fixed, load_embedder
from kb.entry import Entry
from kb.evaluation import LabelledQuestion, MatchedQuestion, figures, read_cases
from kb.evidence import Evidence
from kb.files.read import read_files
from kb.index import WEIGHED, Index
from kb.matcher import Matcher


class Trial(NamedTuple):
    name: str
    # The share of a set's entries that is kept, and how many similar questions each may have; one is drawn for each.
    share: float
    sizes: tuple[int, ...] | None
    weight: float


# Shops' FAQs are often smaller, thinner and less even than the sets.
_TRIALS = (
    Trial("whole", 1.0, None, 4.0),
    Trial("uneven", 1.0, (0, 1, 2, 3, 3, 4, 6, 10, 20), 1.5),
    Trial("thin", 0.8, (3,), 1.0),
    Trial("bare", 0.8, (0,), 1.0),
    Trial("small", 0.3, (0,), 0.7),
    Trial("tiny", 0, None, 0.25),
)
# Where a trial has questions that its FAQ does not answer, they get at most this share of its weight.
_UNANSWERED_SHARE = 0.3
_QUESTIONS_A_TRIAL = 1200
_SHRINKAGE = 1e-4


class TrainingCase(NamedTuple):
    evidence: Evidence
    # The position of the right candidate, or WEIGHED when it is none of them.
    right: int
    weight: float


class _Saved:
    """Keeps vectors between runs, which are otherwise mostly spent embedding."""

    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self._embedder = embedder

    def embed(self, texts: Sequence[str]) -> Vectors:
        return embed_fixed(self._embedder, texts, "fitting", keep_others=True)


def vary(
    entries: Sequence[Entry], cases: Sequence[LabelledQuestion], trial: Trial
) -> tuple[list[Entry], list[LabelledQuestion]]:
    """The trial's FAQ and questions. An entry that is to grow takes up to half of its questions as phrasings."""
    if trial.sizes is None and trial.share == 1:
        return list(entries), list(cases)
    chance = random.Random(0)
    kept = chance.sample(list(entries), max(round(trial.share * len(entries)), min(2, len(entries))))
    ids = {entry.id for entry in kept}
    varied, asked = [], [LabelledQuestion(case.text, None) for case in cases if case.entry_id not in ids]
    for entry in kept:
        own = [case for case in cases if case.entry_id == entry.id]
        size = chance.choice(trial.sizes) if trial.sizes else len(entry.similar)
        uneven = trial.sizes and len(trial.sizes) > 1
        taken = min(max(size - len(entry.similar), 0), len(own) // 2) if uneven else 0
        similar = (*entry.similar, *(case.text for case in own[:taken]))[:size]
        varied.append(entry.model_copy(update={"similar": similar}))
        # Shops write most for the entries that are asked most.
        share = min(((1 + len(similar)) / 10) ** 0.7, 1) if uneven else 1
        asked += own[taken:][: ceil(share * len(own))]
    return varied, asked


def examples(
    entries: Sequence[Entry], cases: Sequence[LabelledQuestion], embedder: Embedder | None
) -> Iterator[TrainingCase]:
    chance = random.Random(0)
    for trial in _TRIALS:
        kept, asked = vary(entries, cases, trial)
        index = Index(kept, (), embedder)
        # An exact match is answered without the calibration.
        asked = [case for case in asked if not index.phrasings.owners(case.text)]
        asked = chance.sample(asked, min(len(asked), _QUESTIONS_A_TRIAL))
        inside = sum(case.entry_id is not None for case in asked)
        outside_share = min(1 - inside / len(asked), _UNANSWERED_SHARE)
        parsed = [ParsedQuestion(index.read(case.text), index.products) for case in asked]
        led = index.leaders(parsed, embedder, [()] * len(asked), embed_all=True)
        for case, leaders in zip(asked, led, strict=True):
            ranked = [kept[position].id for position in leaders.positions]
            right = ranked.index(case.entry_id) if case.entry_id in ranked else WEIGHED
            part = (1 - outside_share) / inside if case.entry_id else outside_share / (len(asked) - inside)
            if ranked:
                yield TrainingCase(leaders.evidence, right, trial.weight * part)


def fit(given: Sequence[TrainingCase]) -> Weights:
    candidate_names, nothing_names = list(given[0].evidence.candidates[0]), list(given[0].evidence.nothing)
    split = len(candidate_names)
    features = np.zeros((len(given), WEIGHED + 1, split + len(nothing_names)))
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


def _score(
    entries: list[Entry], cases: list[LabelledQuestion], embedder: Embedder | None, calibration: Calibration
) -> dict[str, float]:
    matcher = Matcher(entries, embedder, calibration=calibration)
    return figures(list(map(MatchedQuestion, cases, matcher.match_all([case.text for case in cases], date.min))))


def _report(title: str, scores: dict[str, dict[str, float]]) -> None:
    names = dict.fromkeys(name for row in scores.values() for name in row)
    means = {name: mean(row[name] for row in scores.values() if name in row) for name in names}
    print(title)
    for label, row in {**scores, "mean": means}.items():
        print(f"  {label:20}", *(f"{name} {value:.1f}" for name, value in row.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--write", type=Path, help="where to save the weights fitted on all the folders")
    arguments = parser.parse_args()
    sets = {}
    for folder in arguments.folders:
        entries = list(read_files([folder / "faq.csv"]).entries.values())
        sets[f"{folder.parent.name}/{folder.name}"] = entries, read_cases(folder / "questions.tsv", entries)
    embedders = {"with_embeddings": _Saved(load_embedder()), "keywords_only": None}
    made = {mode: {name: list(examples(*sets[name], one)) for name in sets} for mode, one in embedders.items()}

    def fitted_on(names: Sequence[str]) -> Calibration:
        return Calibration(**{mode: fit([case for name in names for case in made[mode][name]]) for mode in made})

    fitted = fitted_on(list(sets))
    # Folders of one name hold the same shop's questions, and are left out together.
    others = {left: [name for name in sets if Path(name).name != Path(left).name] for left in sets}
    without = {left: fitted_on(names) for left, names in others.items() if names}
    for mode, embedder in embedders.items():
        _report(f"{mode}, fitted on all", {name: _score(*sets[name], embedder, fitted) for name in sets})
        if without:
            _report(f"{mode}, each left out", {name: _score(*sets[name], embedder, without[name]) for name in sets})
            uneven = {name: _score(*vary(*sets[name], _TRIALS[1]), embedder, without[name]) for name in sets}
            _report(f"{mode}, each left out and made uneven", uneven)
    if arguments.write:
        arguments.write.write_text(fitted.model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
