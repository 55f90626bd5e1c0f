"""A flow as its editor sees it: text, drawing, common settings and faults."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, StringConstraints

from bot.wire.base import Id, Payload, Text
from bot.wire.draft import DiffAction, Revision

Lines = Annotated[list[Text], Field(max_length=2000)]


class FlowNode(Payload):
    """`line` is missing for a node that comes from the flow which this one extends."""

    name: str
    type: str
    pauses: bool
    # The flow's own name for it, by language.
    label: dict[str, str] | None = None
    line: int | None = None


class FlowEdge(Payload):
    """The target `end` is no node: the run ends there."""

    source: str
    target: str
    label: str
    kind: Literal["next", "parallel", "failure"]


class FlowGraph(Payload):
    version: str
    name: str
    start: str
    nodes: list[FlowNode]
    edges: list[FlowEdge]


class FlowIntent(Payload):
    name: str
    title: dict[str, str]
    examples: list[str]


class FlowRequest(FlowIntent):
    """`approval` is missing where the request has no tool that writes, so that it would change nothing."""

    intent: str
    team: str | None
    approval: bool | None


class FlowPrompt(Payload):
    role: str
    task: str
    context: str
    constraints: list[str]


class FlowText(Payload):
    key: str
    zh: str
    en: str


class FlowTextPreview(Payload):
    # By language, the words for a guest, where they differ. Other placeholders stay in them.
    guest: dict[str, str]
    # Only for the greeting: by language, what the settings make the chat open with instead.
    opens_with: dict[str, str] | None = None


class FlowForm(Payload):
    limits: dict[str, int]
    teams: list[str]
    details: dict[str, dict[str, str]]
    intents: list[FlowIntent]
    requests: list[FlowRequest]
    prompts: dict[str, FlowPrompt]
    texts: list[FlowText]


class FlowProblem(Payload):
    """`message` is in English, and `words` has it by language. `path` leads to the value at fault, such as
    `["nodes", "greet", "next"]`. The value may be missing, or come from the flow that this one extends."""

    line: int
    message: str
    words: dict[str, str]
    path: list[str | int]


class FlowView(Payload):
    """A flow with problems has no graph and no form. One with only warnings can be saved and published.

    `data` is the flow with what it extends merged in. It is missing only where the text cannot be read at all.
    """

    source: str
    problems: list[FlowProblem]
    warnings: list[FlowProblem] = []
    graph: FlowGraph | None = None
    form: FlowForm | None = None
    data: dict[str, JsonValue] | None = None
    # Of each node in `data` whose parameters are sound, without the optional ones.
    outcomes: dict[str, list[str]] = {}


class FlowChoice(Payload):
    """A side flow's name. By default, the main flow."""

    flow: Id = "main"

    @property
    def side(self) -> str | None:
        return None if self.flow == "main" else self.flow


class FlowDraft(FlowView):
    """`live_version` is empty for a side flow that has not been published."""

    revision: str
    live_version: str
    drafted: bool


class FlowSetting(Payload):
    """Such as the path `["limits", "misses"]` with the value 3. With no value, the setting is `null`."""

    path: Annotated[list[Id], Field(min_length=1, max_length=6)]
    value: bool | Annotated[int, Field(ge=0, lt=10**9)] | Text | Lines | None = None


class FlowChange(Payload):
    """Gives the flow's `data` exactly this value at the path, or with `remove` none. A list is set as a whole."""

    path: Annotated[list[Annotated[str, Field(min_length=1, max_length=200)]], Field(min_length=1, max_length=12)]
    value: JsonValue = None
    remove: bool = False


class FlowTypedText(Payload):
    key: Id
    zh: Annotated[Text, Field(max_length=5000)]
    en: Annotated[Text, Field(max_length=5000)]


class FlowCheck(Payload):
    """Settings, then changes, are written into the text, which otherwise stays as it is, comments included."""

    source: Text
    settings: Annotated[list[FlowSetting], Field(max_length=50)] = []
    changes: Annotated[list[FlowChange], Field(max_length=500)] = []


class FlowTexts(Payload):
    before: Text
    after: Text


class FlowEdit(FlowCheck):
    revision: Revision


class SideFlowNew(Payload):
    """It starts as a copy of the draft's flow `copy_of`, which may be `main`, or else as the `shipped` flow."""

    name: Annotated[Text, StringConstraints(strip_whitespace=True, max_length=200)]
    # Channels, sites and pages, such as `wechat`, `shop.example.com` or `/help/*`. It runs on any of them.
    where: Lines
    shipped: Literal["shop", "helpdesk"] = "shop"
    copy_of: Id | None = None


class SideFlowEdit(Payload):
    """`place` moves it in the order, which counts from 1. What is left out stays."""

    revision: Revision
    where: Lines | None = None
    place: Annotated[int, Field(ge=1, le=1000)] | None = None


class SideFlowView(Payload):
    """`taken` has those of its rules that never get a customer, since an earlier flow runs there."""

    name: str
    where: list[str]
    taken: list[str]
    revision: str
    draft: DiffAction | None


class SideFlowList(Payload):
    """The first that holds for a customer takes their turn, and the main flow if none does."""

    items: list[SideFlowView]
