"""The labelled messages that the classifier learns from."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from graph.interpret.settings import RequestExamples, UnderstandingSettings
from graph.lang.patterns import folders
from graph.reading import Act, Intent, Mode, Request

_INTENTS, _REQUESTS = frozenset(Intent), frozenset((None, *Request))
# What a shop lists under one of our labels is repeated, or it would be lost among our hundreds.
_STRESS = 5
PRAISE = "praise"
"""The topic of thanks that tell what was good."""


class Label(NamedTuple):
    """One class of the classifier. A topic only keeps unlike messages of one intent apart."""

    intent: str = Intent.CONSULT.value
    request: str | None = None
    mode: Mode | None = None
    act: Act | None = None
    topic: str | None = None
    fault: bool = False

    @property
    def is_own(self) -> bool:
        """Whether a shop made up the intent or the request."""
        return self.intent not in _INTENTS or self.request not in _REQUESTS


class Example(NamedTuple):
    text: str
    label: Label


@cache
def built_in_examples() -> tuple[Example, ...]:
    examples = []
    taught = (folder / "examples" for folder in folders())
    for path in (path for folder in taught if folder.is_dir() for path in sorted(folder.iterdir(), key=str)):
        for group in tomllib.loads(path.read_text(encoding="utf-8"))["group"]:
            label = Label(
                intent=group.get("intent", Intent.CONSULT.value),
                request=group.get("request"),
                mode=Mode(group["mode"]) if "mode" in group else None,
                act=Act(group["act"]) if "act" in group else None,
                topic=group.get("topic"),
                fault=group.get("fault", False),
            )
            examples += [Example(text, label) for text in group["examples"].splitlines()]
    return tuple(examples)


def all_examples(settings: UnderstandingSettings, requests: Sequence[RequestExamples]) -> list[Example]:
    """Ours and the shop's. Where both label one text, or place one request under an intent, the shop wins."""
    intents: dict[str | None, str] = {row.name: row.intent for row in requests}
    labelled = {
        text: label if label.mode is Mode.ASK else label._replace(intent=intents.get(label.request, label.intent))
        for text, label in built_in_examples()
    }
    theirs = {text: Label(intent) for intent, texts in settings.examples.items() for text in texts}
    theirs |= {text: Label(row.intent, row.name, Mode.DO) for row in requests for text in row.examples}
    stressed = [Example(text, label) for text, label in theirs.items() if not label.is_own]
    return [Example(text, label) for text, label in (labelled | theirs).items()] + stressed * _STRESS
