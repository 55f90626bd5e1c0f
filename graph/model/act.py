"""A bounded loop in which the model chooses among read-only tools, and then words a reply."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeGuard

from pydantic import JsonValue

from graph.model.messages import build_messages, describe_sources, to_json
from graph.model.parsing import as_text, find_object
from graph.model.port import ModelFailed, ModelFailure, ModelTurn, PromptMessage
from graph.model.prompts import Prompt
from graph.model.reply import judge
from graph.model.values import Question, ReadTool, Sources, ToolResult, Wording
from graph.shop import Claim, Order, Shop, ShopUnavailable
from graph.tools import ToolFailed, Tools, ToolSpec
from graph.values import Language
from kb.embedding.embedder import Embedder

MAX_RESULT = 6000
_NO_SUCH_ORDER = "this customer has no such order"


async def reason_and_act(
    model: ModelTurn,
    prompt: Prompt,
    question: Question,
    sources: Sources,
    tools: Sequence[ReadTool],
    customer_id: str | None = None,
    max_steps: int = 4,
    embedder: Embedder | None = None,
) -> Wording:
    """At most `max_steps` tool calls, within the turn's deadline. A guest gets no tool that needs an identity."""
    offered = {t.spec.name: t for t in tools if not t.spec.writes and (customer_id or not t.spec.customer_arguments)}
    known = {"Tools": [_describe(tool.spec) for tool in offered.values()], **describe_sources(sources)}
    messages = build_messages(prompt, question, known)
    calls: list[ToolResult] = []
    before = model.tokens
    try:
        while True:
            answer = find_object((await model.complete(messages, temperature=0)).text, "tool", "reply", "need_human")
            name = as_text(answer.get("tool"))
            if not name:
                break
            if len(calls) >= max_steps:
                raise ModelFailed(ModelFailure.OVER_BUDGET, f"no answer after {max_steps} tool calls")
            given = answer.get("arguments")
            call = ToolResult(tool=name, arguments=given if _is_plain(given) else {})
            call = await _run(call, offered.get(name), customer_id, sources.own_orders, model.seconds_left)
            calls.append(call)
            messages += [
                PromptMessage(role="assistant", text=to_json({"tool": name, "arguments": call.arguments})),
                PromptMessage(role="user", text=to_json({"tool_result": call.result, "error": call.error or None})),
            ]
        learned = sources.model_copy(update={"results": (*sources.results, *calls)})
        wording = await judge(answer, question, learned, embedder)
    except ModelFailed as error:
        wording = Wording(failure=error.failure, failure_detail=error.detail)
    return wording.model_copy(update={"tokens": model.tokens - before, "calls": tuple(calls)})


def declared_tools(tools: Tools, names: Iterable[str]) -> list[ReadTool]:
    """The named tools that read. The shop's own operations check no owner here, so they come by `shop_tools` alone."""
    specs = (tools.specs[name] for name in names if name in tools.specs and not name.startswith("shop."))
    return [ReadTool(spec, partial(tools.read, spec.name)) for spec in specs if not spec.writes]


def shop_tools(shop: Shop | None, claim: Claim, language: Language, own_orders: Collection[str] = ()) -> list[ReadTool]:
    """Look-ups of the claimant's own orders. A guest's proof opens only `own_orders`, those that it has proved."""
    if shop is None:
        return []

    async def recent(_: Mapping[str, JsonValue]) -> JsonValue:
        if not claim.customer_id:
            raise ToolFailed("refused", "this customer is not signed in")
        return [_facts(order) for order in await shop.recent_orders(claim.customer_id, language)]

    async def one(arguments: Mapping[str, JsonValue]) -> JsonValue:
        order_id = str(arguments.get("order_id", ""))
        order = await shop.order(
            order_id, claim if order_id in own_orders else Claim(customer_id=claim.customer_id), language
        )
        if order is None:
            raise ToolFailed("not_found", _NO_SUCH_ORDER)
        tracking = await shop.tracking(order, language)
        return _facts(order) | {"tracking": tracking.model_dump(mode="json") if tracking else None}

    by_id: dict[str, JsonValue] = {"type": "object", "properties": {"order_id": {"type": "string"}}}
    return [
        ReadTool(ToolSpec(name="recent_orders", description="This customer's recent orders."), recent),
        ReadTool(ToolSpec(name="order", description="One of their orders, with its tracking.", parameters=by_id), one),
    ]


async def _run(
    call: ToolResult, tool: ReadTool | None, customer_id: str | None, own_orders: Collection[str], seconds: float
) -> ToolResult:
    try:
        if tool is None:
            raise ToolFailed("unknown_tool", "there is no such tool")
        async with asyncio.timeout(seconds):
            result = await tool.call(_permitted(tool.spec, call.arguments, customer_id, own_orders))
    except TimeoutError:
        return call.model_copy(update={"error": "no answer in time"})
    except (ToolFailed, ShopUnavailable) as error:
        return call.model_copy(update={"error": str(error)})
    text = to_json(result)
    return call.model_copy(
        update={"result": result if len(text) <= MAX_RESULT else text[:MAX_RESULT].rsplit(",", 1)[0]}
    )


def _permitted(
    spec: ToolSpec, given: Mapping[str, JsonValue], customer_id: str | None, own_orders: Collection[str]
) -> dict[str, JsonValue]:
    """Only declared arguments pass, so the model cannot add one that widens a query."""
    arguments = {name: value for name, value in given.items() if name in _open_arguments(spec)}
    for name in spec.order_arguments:
        # Leaving the order out could ask for everybody's.
        if (name in arguments or not spec.customer_arguments) and str(arguments.get(name)) not in own_orders:
            raise ToolFailed("not_found", _NO_SUCH_ORDER)
    return arguments | dict.fromkeys(spec.customer_arguments, customer_id)


def _open_arguments(spec: ToolSpec) -> dict[str, JsonValue]:
    properties = spec.parameters.get("properties")
    declared = properties if isinstance(properties, dict) else {}
    return {name: schema for name, schema in declared.items() if name not in spec.customer_arguments}


def _describe(spec: ToolSpec) -> dict[str, JsonValue]:
    return {"name": spec.name, "description": spec.description, "arguments": _open_arguments(spec)}


def _is_plain(arguments: object) -> TypeGuard[dict[str, JsonValue]]:
    """Flat, and fit to be stored in a trace."""
    return isinstance(arguments, dict) and all(
        as_text(name) == name and (isinstance(value, int | float | None) or as_text(value) == value)
        for name, value in arguments.items()
    )


def _facts(order: Order) -> dict[str, JsonValue]:
    return order.model_dump(mode="json", exclude={"customer_id", "category"})
