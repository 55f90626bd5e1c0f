"""Pairs of examples run together, which teach the classifier what leads when a message says two things."""

import random
from collections import defaultdict
from collections.abc import Sequence

from graph.interpret.classifier.examples import Label
from graph.reading import Act, Intent, Mode, Request

_SHARE = 0.35
_FAULT = "fault"
_BACKGROUND = "background"
"""The topic of what customers say on the way to their point: what they bought, when, and its number."""
# What may stand beside each intent and leave it leading. Each has something, or any pair would look like danger.
_BESIDE: dict[str, tuple[str, ...]] = {
    Intent.HIGH_RISK: (Intent.HUMAN, Intent.REFUND, Intent.COMPLAINT, _FAULT, Act.THANKS),
    Intent.HUMAN: (Intent.REFUND, Intent.COMPLAINT, Intent.LOGISTICS, Intent.ACCOUNT),
    Intent.REFUND: (Intent.REFUND, Intent.COMPLAINT, Intent.LOGISTICS, Act.THANKS),
    Intent.COMPLAINT: (Intent.COMPLAINT,),
    Intent.LOGISTICS: (Intent.LOGISTICS, Act.GREETING, Act.THANKS),
    Intent.ACCOUNT: (Intent.ACCOUNT, Act.GREETING),
    Intent.CONSULT: (Intent.CONSULT, Act.GREETING, Act.THANKS),
}
# What customers give as their reason for a request.
_REASONS: dict[str | None, str] = {
    Request.HURRY: Request.TRACK,
    Request.CANCEL: Request.TRACK,
    **dict.fromkeys((Request.REFUND, Request.RETURN, Request.EXCHANGE, Request.REPAIR), _FAULT),
}


def example_pairs(texts: Sequence[str], labels: Sequence[Label], seed: int) -> list[tuple[int, int]]:
    """Pairs of indices into the examples. The first of each gives the label, and both are in one script."""
    chooser = random.Random(seed)
    pools: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for index, (text, label) in enumerate(zip(texts, labels, strict=True)):
        for kind in _kinds(label):
            pools[kind, text.isascii()].append(index)
    pairs = []
    for index, (text, label) in enumerate(zip(texts, labels, strict=True)):
        for kinds in () if label.act else (_companions(label), (_BACKGROUND,)):
            if kinds and chooser.random() < _SHARE and (pool := pools[chooser.choice(kinds), text.isascii()]):
                other = chooser.choice(pool)
                if _leads(label, labels[other]):
                    pairs.append((index, other))
    return pairs


def _kinds(label: Label) -> tuple[str, ...]:
    if label.fault:
        return (_FAULT,)
    if label.topic == _BACKGROUND:
        return (_BACKGROUND,)
    if label.request == Request.TRACK and label.mode is Mode.DO:
        return (label.intent, Request.TRACK)
    return (label.act or label.intent,)


def _companions(label: Label) -> tuple[str, ...]:
    """A fault or an unclear request asks for nothing yet, so with anger beside it it is a complaint."""
    if label.fault:
        return (_FAULT,)
    if label.mode is Mode.UNCLEAR or label.topic == _BACKGROUND:
        return ()
    reason = _REASONS.get(label.request) if label.mode is Mode.DO else None
    return (*_BESIDE.get(label.intent, ()), *([reason] * 2 if reason else []))


def _leads(label: Label, other: Label) -> bool:
    """Two requests of one intent have no order between them, unless one is the reason for the other."""
    return other.intent != label.intent or other == label or other.request in (None, _REASONS.get(label.request))
