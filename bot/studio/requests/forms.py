"""A flow's requests as forms."""

from collections.abc import Mapping
from typing import Any

from bot.studio.requests import details
from bot.wire.request_forms import RequestFields, RequestForms, ToolParameter, WritingTool
from graph.engine.definition import Flow
from graph.engine.tables import PROOF
from graph.lang.catalogue import capitalised
from graph.nodes.ask import Ask
from graph.nodes.tool import SHOP_TOOLS
from graph.reading import Request
from graph.shop import ACTION_TOOL, OrderState
from graph.tools import ToolSpec
from graph.values import Language, Tier

AMOUNT_FACT = "order.amount"


def forms_of(flow: Flow, tools: Mapping[str, ToolSpec], language: Language) -> RequestForms:
    askable = (name for name, row in flow.tables.details.items() if row.askable and name != PROOF)
    own_tools = (spec for name, spec in tools.items() if name not in SHOP_TOOLS and not name.startswith("shop."))
    return RequestForms(
        requests=[form_of(flow, name, language) for name in flow.tables.requests],
        details=[details.form_of(flow, name, language) for name in askable],
        taught=list(Request),
        tools=[_tool(spec) for spec in own_tools if spec.writes],
        order_states={state: capitalised(flow.words(f"order_state.{state}", language)) for state in OrderState},
        has_shop=ACTION_TOOL in tools,
        runs=any(isinstance(node, Ask) and not node.details for node in flow.nodes.values()),
    )


def form_of(flow: Flow, name: str, language: Language) -> RequestFields:
    row, document = flow.tables.requests[name], written(flow)
    asked = [
        details.form_of(flow, detail, language).model_copy(update={"required": detail in row.needs})
        for detail in dict.fromkeys((*row.needs, *row.optional))
    ]
    return RequestFields.model_construct(
        name=name,
        title=capitalised(flow.words(row.title, language)),
        examples="\n".join(row.examples),
        details=asked,
        team=row.team,
        tool=row.tool,
        arguments={key: value for key, value in row.arguments.items() if isinstance(value, str)},
        states=list(row.states),
        window_days=row.window_days,
        **(_waiver(document["requests"][name].get("approval_unless")) if row.approval else {"approval": "never"}),
    )


def written(flow: Flow) -> dict[str, Any]:
    return {"requests": {}, "details": {}, "intents": {}} | flow.document


def _waiver(condition: Any) -> dict[str, Any]:
    if not condition:
        return {"approval": "always"}
    found: dict[str, Any] = {}
    for way in condition if isinstance(condition, list) else [condition]:
        match list(way.items()):
            case [("order.amount", {"below": int() | float() as most, **more})] if most > 0 and not more:
                key, value = "below", most
            case [("tier", str() | list() as tiers)] if set(listed := _listed(tiers)) <= set(Tier):
                key, value = "tiers", list(map(Tier, listed))  # type: ignore[assignment]
            case _:
                return {"approval": "other"}
        if found.setdefault(key, value) != value:
            return {"approval": "other"}
    return found | {"approval": "unless"}


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def _tool(spec: ToolSpec) -> WritingTool:
    schema: dict[str, Any] = spec.parameters
    parameters = [
        ToolParameter(name=name, description=about.get("description", ""), required=name in schema.get("required", ()))
        for name, about in schema.get("properties", {}).items()
    ]
    return WritingTool(name=spec.name, description=spec.description, parameters=parameters)
