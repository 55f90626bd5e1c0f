"""Fitted weights, kept beside the embedding model so that only the first start pays for them."""

import hashlib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from graph.interpret.classifier.examples import Example, built_in_examples
from graph.interpret.classifier.regression import Classifier, ClassifierWeights, Floats, fit
from graph.lang.patterns import folders
from kb.embedding import Embedder, embed_fixed
from kb.embedding.folders import model_folder
from kb.fitted import load_or_fit
from kb.text import normalise

# Enough for every flow that may run at once, and as many drafts.
_KEPT = 24
_RECIPE = ("regression.py", "features.py", "example_pairs.py", "cues.py")
_WORDINGS = ("cues.toml", "rules.toml")


def load_classifier(examples: Sequence[Example], embedder: Embedder | None) -> Classifier:
    labels = [example.label for example in examples]
    path = model_folder(embedder.name if embedder else "no-embedder") / "intents" / f"{_fingerprint(examples)}.npz"

    def arrays() -> dict[str, Any]:
        texts = [normalise(example.text) for example in examples]
        vectors = _vectors(embedder, texts) if embedder else None
        # The matrices are small. On a busy machine, threads that wait for each other make the fit five times slower.
        with threadpool_limits(1, user_api="blas"):
            return vars(fit(texts, labels, vectors))

    return Classifier(list(dict.fromkeys(labels)), ClassifierWeights(**load_or_fit(path, arrays, _KEPT)))


def _fingerprint(examples: Sequence[Example]) -> str:
    digest = hashlib.sha256(ascii(examples).encode())
    sources = [files(__package__) / name for name in _RECIPE]
    sources += [folder / name for folder in folders() for name in _WORDINGS]
    for source in sources:
        digest.update(source.read_bytes() if source.is_file() else b"")
    return digest.hexdigest()[:16]


def _vectors(embedder: Embedder, texts: Sequence[str]) -> Floats:
    ours = [normalise(example.text) for example in built_in_examples()]
    rows = dict(zip(ours, embed_fixed(embedder, ours, "intent-examples"), strict=True))
    if theirs := [text for text in texts if text not in rows]:
        rows.update(zip(theirs, embedder.embed(theirs), strict=True))
    return np.stack([rows[text] for text in texts])
