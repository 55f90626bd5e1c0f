"""A flow's requests as a support lead fills them in: in one language, and with no names that a program reads."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from bot.wire.base import NO_NUL, Id, Payload, Text
from bot.wire.flows import FlowChange
from graph.shop import OrderState
from graph.values import Language, Tier

Sentence = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500, pattern=NO_NUL)]
Pasted = Annotated[str, StringConstraints(max_length=50_000, pattern=NO_NUL)]
Figure = Annotated[float, Field(gt=-(10**9), lt=10**9)]


class DetailFields(Payload):
    """A new detail's `name` starts with `+`. The kind `other` keeps the checks that the flow has for it."""

    name: Id
    label: Sentence
    ask: Sentence = ""
    required: bool = True
    kind: Literal["words", "text", "choices", "number", "date", "phone", "email", "code", "pattern", "other"]
    max_length: Annotated[int, Field(ge=1, le=300)] | None = None
    choices: Pasted = ""
    at_least: Figure | None = None
    at_most: Figure | None = None
    sample: Annotated[Sentence, Field(max_length=60)] = ""
    pattern: Sentence = ""


class RequestFields(Payload):
    """With no `name`, it is new. With no `tool`, it ends as a ticket. The approval `other` keeps the flow's rule."""

    name: Id | None = None
    title: Sentence
    examples: Pasted = ""
    details: Annotated[list[DetailFields], Field(max_length=30)] = []
    team: Id | None = None
    tool: Id | None = None
    arguments: dict[Id, Sentence] = {}
    approval: Literal["always", "never", "unless", "other"] = "always"
    below: Annotated[Figure, Field(gt=0)] | None = None
    tiers: list[Tier] = []
    states: list[OrderState] = []
    window_days: Annotated[int, Field(ge=1, le=36500)] | None = None


class ToolParameter(Payload):
    name: str
    description: str
    required: bool


class WritingTool(Payload):
    name: str
    description: str
    parameters: list[ToolParameter]


class RequestForms(Payload):
    """`runs` is false for a flow with no step that asks for a request's details. `taught` come with examples."""

    requests: list[RequestFields]
    details: list[DetailFields]
    taught: list[str]
    tools: list[WritingTool]
    order_states: dict[OrderState, str]
    has_shop: bool
    runs: bool


class FlowInLanguage(Payload):
    source: Text
    language: Language


class RequestEdit(FlowInLanguage):
    """Only what differs between the two is changed. With no `after`, the request is removed."""

    before: RequestFields | None = None
    after: RequestFields | None = None


class RequestChanges(Payload):
    changes: list[FlowChange]


class ExamplesTrial(FlowInLanguage):
    request: Id | None = None
    examples: Pasted


class ExampleFate(Payload):
    """Where the example goes now, and whether it will start the request once it is learnt.

    `now` is `own` for this very request, and `guess` when the bot only offers `rival` as a choice.
    """

    text: str
    now: Literal["nothing", "own", "request", "entry", "guess", "person", "goods", "talk"]
    rival: str = ""
    taken: bool


class ExampleFates(Payload):
    """`count` includes the examples that were not tried."""

    items: list[ExampleFate]
    count: int


class DetailTrial(FlowInLanguage):
    detail: DetailFields
    reply: Annotated[Sentence, Field(min_length=1)]


class DetailVerdict(Payload):
    """The value that the bot would keep, or else what it would say."""

    value: str | None = None
    said: list[str] = []
