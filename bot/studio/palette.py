"""The node types, facts and choices from which the canvas makes its forms."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from bot.wire.canvas import Palette, PaletteFact, PaletteType
from graph.engine.facts import FACTS, TICKET_FACTS, Work
from graph.engine.node import Fork, Node
from graph.engine.tables import Tables
from graph.flow.load import NodeTypes
from graph.lang.catalogue import catalogue
from graph.nodes.app import AskApp
from graph.nodes.ask import Ask
from graph.nodes.builtin import BUILT_IN
from graph.nodes.handoff import HandOff
from graph.nodes.model import Reason
from graph.nodes.tool import CallTool
from graph.reading import Intent, Mode, Urgency
from graph.shop import OrderState
from graph.state.ticket import Cause
from graph.tools import ToolSpec
from graph.values import LANGUAGES, Sentiment, TicketStatus, Tier

# By class, since a plugin's field of the same name may mean anything.
_CHOICES: dict[type[BaseModel], dict[str, str]] = {
    Ask: {"details": "details", "only": "details"},
    AskApp: {"app": "apps"},
    CallTool: {"tool": "tools"},
    Fork: {"parallel": "nodes", "join": "nodes"},
    HandOff: {"team": "teams", "reason": "reasons"},
    Reason: {"tools": "reading_tools"},
}
_INSIDE = {
    "customer": ("id", "name"),
    "order": ("id", "title", "state", "amount", "category", "address"),
    "ticket": TICKET_FACTS,
}
_FAMILIES = {"details", "results", "fields"}
_NUMBERS = {"confidence", "order.amount", "ticket.amount", "ticket.priority"}
_FLAGS = {"sure", "plain", "only_asks", "about_goods", "catalogue", "fault", "unchecked", "signed_in", "shop", "model"}
_VALUES: dict[str, Iterable[str]] = {
    "cause": Cause,
    "intent": Intent,
    "language": LANGUAGES,
    "mode": Mode,
    "order.state": OrderState,
    "request": (),
    "sentiment": Sentiment,
    "ticket.status": TicketStatus,
    "tier": Tier,
    "tool": get_args(Work),
    "urgency": Urgency,
}


class _AnyValue(GenerateJsonSchema):
    """A plugin's field of a type that has no schema takes any value."""

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}


def palette(types: NodeTypes, tools: Mapping[str, ToolSpec], apps: Iterable[str]) -> Palette:
    inside = (f"{root}.{field}" for root, fields in _INSIDE.items() for field in fields)
    return Palette(
        types=[_type(name, kind) for name, kind in types.items()],
        fork=_schema(Fork),
        facts=[_fact(name) for name in (*FACTS, *inside) if name not in _INSIDE],
        choices={
            "apps": list(apps),
            "tools": list(tools),
            "reading_tools": [name for name, spec in tools.items() if not spec.writes],
            "teams": list(Tables.model_fields["teams"].default),
        },
        texts={language: dict(catalogue(language)) for language in LANGUAGES},
    )


def outcomes_in(data: Mapping[str, Any], types: NodeTypes) -> dict[str, list[str]]:
    """Of each node whose parameters are sound, since they may decide its outcomes. The flow may have faults."""
    nodes, found = data.get("nodes"), {}
    for name, fields in nodes.items() if isinstance(nodes, dict) else ():
        if not isinstance(fields, dict) or not (kind := types.get(str(fields.get("type")))):
            continue
        try:
            node = kind.model_validate({key: value for key, value in fields.items() if key not in ("type", "next")})
        except ValidationError:
            continue
        found[name] = list(node.edges())
    return found


def _type(name: str, kind: type[Node]) -> PaletteType:
    schema = _schema(kind)
    for edge in ("next", "on_failure"):
        del schema["properties"][edge]
    # What every type has comes last.
    schema["properties"]["max_visits"] = schema["properties"].pop("max_visits")
    return PaletteType(
        name=name,
        built_in=name in BUILT_IN,
        outcomes=list(kind.outcomes),
        optional_outcomes=list(kind.optional_outcomes),
        parameters=schema,
        next=to_jsonable_python(kind.model_fields["next"].get_default(call_default_factory=True)),
    )


def _schema(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=_AnyValue)
    for base, fields in _CHOICES.items():
        for field, choices in fields.items() if issubclass(model, base) else ():
            schema["properties"][field]["x-choices"] = choices
    return schema


def _fact(name: str) -> PaletteFact:
    if name in _VALUES:
        return PaletteFact(name=name, kind="choice", values=list(_VALUES[name]))
    if name in _FAMILIES:
        return PaletteFact(name=name, kind="family")
    return PaletteFact(name=name, kind="flag" if name in _FLAGS else "number" if name in _NUMBERS else "text")
