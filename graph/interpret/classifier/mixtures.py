"""Pairs of examples run together, which teach the classifier which intent leads when a message has two."""

from collections.abc import Sequence

import numpy as np

from graph.interpret.classifier.examples import Label
from graph.reading import Act, Intent, Mode

_SHARE = 0.4
# What may stand beside each intent and leave it leading. Each has something, or any mixture would look like danger.
_BESIDE: dict[str, tuple[str, ...]] = {
    Intent.HIGH_RISK: (Intent.HUMAN, Intent.REFUND, Intent.COMPLAINT),
    Intent.HUMAN: (Intent.REFUND, Intent.COMPLAINT, Intent.LOGISTICS, Intent.ACCOUNT),
    Intent.REFUND: (Intent.REFUND, Intent.COMPLAINT, Intent.LOGISTICS),
    Intent.COMPLAINT: (Intent.COMPLAINT,),
    Intent.LOGISTICS: (Intent.LOGISTICS, Act.GREETING),
    Intent.ACCOUNT: (Intent.ACCOUNT, Act.GREETING),
    Intent.CONSULT: (Intent.CONSULT, Act.GREETING, Act.THANKS),
}


def mixtures(texts: Sequence[str], labels: Sequence[Label]) -> list[tuple[int, int]]:
    """Pairs of indices into the examples. The first of each gives the label, and both are in one language."""
    chooser = np.random.default_rng(0)
    pools: dict[tuple[str, bool], list[int]] = {}
    for index, (text, label) in enumerate(zip(texts, labels, strict=True)):
        pools.setdefault((label.act or label.intent, text.isascii()), []).append(index)
    pairs = []
    for index, (text, label) in enumerate(zip(texts, labels, strict=True)):
        # A report of a fault asks for nothing yet, so with anger beside it it is a complaint.
        kinds = () if label.act or label.fault or label.mode is Mode.UNCLEAR else _BESIDE.get(label.intent, ())
        if kinds and chooser.random() < _SHARE:
            pool = pools.get((kinds[chooser.integers(len(kinds))], text.isascii()), [])
            other = pool[chooser.integers(len(pool))] if pool else index
            # Two requests of one intent have no order between them.
            beside = labels[other]
            if beside.intent != label.intent or (beside.request in (None, label.request) and not beside.fault):
                pairs.append((index, other))
    return pairs
