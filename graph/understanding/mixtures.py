"""Pairs of examples run together, which teach the classifier which intent leads when a message has two."""

from collections.abc import Sequence

import numpy as np

from graph.understanding.examples import Label
from graph.understanding.reading import Act, Intent, Mode

# The pairs made for each example of an intent that outranks others.
_SHARE = 0.5
_OUTRANKED: dict[str, tuple[str, ...]] = {
    Intent.HIGH_RISK: (Intent.HUMAN, Intent.REFUND, Intent.COMPLAINT, Intent.LOGISTICS),
    Intent.HUMAN: (Intent.REFUND, Intent.COMPLAINT, Intent.LOGISTICS, Intent.ACCOUNT),
    Intent.REFUND: (Intent.COMPLAINT,),
}
_PLEASANTRIES = (Act.GREETING, Act.THANKS)


def mixtures(texts: Sequence[str], labels: Sequence[Label]) -> list[tuple[int, int]]:
    """Pairs of indices into the examples. The first of each gives the label, and both are in one language."""
    chooser = np.random.default_rng(0)
    pools: dict[tuple[str, bool], list[int]] = {}
    for index, (text, label) in enumerate(zip(texts, labels, strict=True)):
        pools.setdefault((label.act or label.intent, text.isascii()), []).append(index)
    pairs = []
    for index, (text, label) in enumerate(zip(texts, labels, strict=True)):
        # A report of a fault asks for nothing yet, so with anger beside it it is a complaint.
        outranked = () if label.mode is Mode.UNCLEAR else _OUTRANKED.get(label.intent, ())
        for kinds, share in ((outranked, _SHARE), (() if label.act else _PLEASANTRIES, _SHARE / 4)):
            if kinds and chooser.random() < share:
                pool = pools.get((kinds[chooser.integers(len(kinds))], text.isascii()))
                pairs += [(index, pool[chooser.integers(len(pool))])] if pool else []
    return pairs
