"""A softmax regression from a message's features to its sentiment. It embeds nothing."""

import hashlib
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graph.interpret.classifier.examples import PRAISE, built_in_examples
from graph.interpret.sentiment.features import ANGER, DENIED, NO_FEELING, features
from graph.lang.patterns import folders
from graph.reading import Intent, Reading
from graph.values import Sentiment
from kb.embedding.folders import model_folder
from kb.fitted import load_or_fit
from kb.softmax import fit_softmax

_LABELS = (Sentiment.NEUTRAL, Sentiment.POSITIVE, Sentiment.NEGATIVE, Sentiment.ANGRY)
_PASSES, _RATE, _HIDDEN = 5, 1.3, 0.1
# One in so many of the classifier's questions and requests is learnt as neutral.
_CALM_EVERY = 4
# A calm customer heard as upset is the costly error, so that needs more than half the chance.
_UPSET, _PLEASED = 0.6, 0.5
# What a sure complaint adds to the scores of displeasure and anger.
_COMPLAINT = np.array([0, 0, 2, 2], np.float32)
_EXAMPLES = "sentiment_examples.toml"
_KEPT = 4
_REMEMBERED = 2048


class SentimentModel:
    def __init__(self, names: list[str], weights: NDArray[np.float32]) -> None:
        self._rows = {name: row for row, name in enumerate(names)}
        self._weights = weights

    def scores(self, found: dict[str, float]) -> NDArray[np.float32]:
        known = {self._rows[name]: value for name, value in found.items() if name in self._rows}
        scores: NDArray[np.float32] = np.fromiter(known.values(), np.float32).dot(self._weights.take([*known], axis=0))
        return scores


def sentiment_of(text: str, reading: Reading | None = None) -> Sentiment:
    """With its `reading`, the classifier's chance of a complaint counts too."""
    if reading is None:
        return _heard(text, 0, False)
    # Kind words beside a danger or a sure complaint are manners or sarcasm.
    grave = reading.sure and reading.intent in (Intent.COMPLAINT, Intent.HIGH_RISK)
    return _heard(text, _complaint_chance(reading), grave)


# For a question seen before, all else comes from memory too, and this would be a tenth of the turn.
@lru_cache(_REMEMBERED)
def _heard(text: str, complaint: float, grave: bool) -> Sentiment:
    scores = sentiment_model().scores(found := features(text))
    # The classifier hears "I am not angry" as its opposite.
    if complaint and DENIED not in found:
        scores += complaint * _COMPLAINT
    _, positive, negative, angry = odds = np.exp(scores).tolist()
    if negative + angry >= _UPSET * sum(odds):
        return Sentiment.ANGRY if angry > negative else Sentiment.NEGATIVE
    return Sentiment.POSITIVE if positive >= _PLEASED * sum(odds) and not grave else Sentiment.NEUTRAL


@cache
def sentiment_model() -> SentimentModel:
    """Fitted on first use, and kept in the cache folder."""
    arrays = load_or_fit(model_folder("no-embedder") / "sentiment" / f"{_fingerprint()}.npz", _fit, _KEPT)
    return SentimentModel(arrays["names"].tobytes().decode().split("\n"), arrays["weights"])


def _complaint_chance(reading: Reading) -> float:
    if reading.intent == Intent.COMPLAINT:
        return reading.confidence
    return next((guess.score for guess in reading.runners_up if guess.intent == Intent.COMPLAINT), 0)


def _fit() -> dict[str, Any]:
    found, labels = zip(*_examples(), strict=True)
    columns: dict[str, int] = {}
    indices = [columns.setdefault(name, len(columns)) for one in found for name in one]
    values = np.array([value for one in found for value in one.values()], np.float32)
    inputs = sparse.csr_array((values, indices, np.cumsum([0, *map(len, found)])))
    return {
        "names": np.frombuffer("\n".join(columns).encode(), np.uint8),
        "weights": fit_softmax(inputs, [_LABELS.index(label) for label in labels], _PASSES, _RATE, _HIDDEN),
    }


def _examples() -> Iterator[tuple[dict[str, float], Sentiment]]:
    for path in (folder / _EXAMPLES for folder in folders()):
        for name, texts in tomllib.loads(path.read_text(encoding="utf-8")).items() if path.is_file() else ():
            yield from ((features(text), Sentiment(name)) for text in texts.splitlines())
    for index, (text, label) in enumerate(built_in_examples()):
        if label.topic == PRAISE:
            yield features(text), Sentiment.POSITIVE
        elif label.intent == Intent.COMPLAINT:
            found = features(text)
            yield found, Sentiment.NEGATIVE if ANGER.isdisjoint(found) else Sentiment.ANGRY
        elif index % _CALM_EVERY == 0 and not label.act and label.intent != Intent.HIGH_RISK:
            found = features(text)
            # Some requests are made in anger.
            if NO_FEELING in found:
                yield found, Sentiment.NEUTRAL


def _fingerprint() -> str:
    digest = hashlib.sha256("\n".join(text for text, _ in built_in_examples()).encode())
    sources = [files(__package__) / "model.py", files(__package__) / "features.py", files("kb") / "softmax.py"]
    for source in (*sources, *(folder / name for folder in folders() for name in (_EXAMPLES, "sentiment.toml"))):
        digest.update(source.read_bytes() if source.is_file() else b"")
    return digest.hexdigest()[:16]
