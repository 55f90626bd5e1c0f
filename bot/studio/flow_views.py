"""A flow's drawing and its common settings, as data."""

from collections.abc import Iterable, Iterator, Mapping
from typing import get_args

from bot.texts import in_every_language
from bot.wire.flows import (
    FlowEdge,
    FlowForm,
    FlowGraph,
    FlowIntent,
    FlowNode,
    FlowProblem,
    FlowPrompt,
    FlowRequest,
    FlowText,
)
from graph.engine.definition import Flow
from graph.engine.node import DEFAULT, Fork, Node
from graph.flow.faults import Problem
from graph.flow.source import Source
from graph.lang.catalogue import Text, catalogue
from graph.shop import ACTION_TOOL
from graph.tools import ToolSpec
from graph.values import Language


def graph_of(flow: Flow, source: Source | None = None) -> FlowGraph:
    """With the source, each node has its line."""
    written = source.data.get("nodes") or {} if source else {}
    nodes = [
        FlowNode(
            name=name,
            type=node.name,
            pauses=node.pauses,
            label=_label(flow.tables.labels.get(name)),
            line=source.problem(("nodes", name), "").line if source and name in written else None,
        )
        for name, node in flow.nodes.items()
    ]
    edges = [edge for name, node in flow.nodes.items() for edge in _edges(name, node)]
    return FlowGraph(version=flow.version, name=flow.tables.name, start=flow.tables.start, nodes=nodes, edges=edges)


def form_of(flow: Flow, tools: Mapping[str, ToolSpec]) -> FlowForm:
    tables = flow.tables

    def in_both(text: Text | None, name: str) -> dict[str, str]:
        return {language: flow.words(text, language) if text else name for language in get_args(Language)}

    writing = {ACTION_TOOL, *(name for name, spec in tools.items() if spec.writes)}
    keys = dict.fromkeys([*catalogue("zh"), *(key for texts in tables.texts.values() for key in texts)])
    return FlowForm(
        limits=tables.limits.model_dump(),
        teams=list(tables.teams),
        details={name: in_both(row.label, name) for name, row in tables.details.items() if not row.any_of},
        intents=[
            FlowIntent(name=name, title=in_both(row.title, name), examples=list(row.examples))
            for name, row in tables.intents.items()
        ],
        requests=[
            FlowRequest(
                name=name,
                title=in_both(row.title, name),
                examples=list(row.examples),
                intent=row.intent,
                team=row.team,
                approval=row.approval if row.tool in writing else None,
            )
            for name, row in tables.requests.items()
        ],
        prompts={name: FlowPrompt(**prompt.model_dump()) for name, prompt in tables.prompts},
        texts=[FlowText(key=key, **in_both(key, key)) for key in keys],
    )


def problems_of(problems: Iterable[Problem]) -> list[FlowProblem]:
    return [
        FlowProblem(line=each.line, message=each.message, words=in_every_language(each.cause), path=list(each.path))
        for each in problems
    ]


def _label(text: Text | None) -> dict[str, str] | None:
    if isinstance(text, str):
        return dict.fromkeys(get_args(Language), text)
    return {str(language): words for language, words in text.items()} if text else None


def _edges(name: str, node: Node) -> Iterator[FlowEdge]:
    for label, target in node.next.items():
        label = "" if label == DEFAULT and len(node.next) == 1 else label
        if isinstance(target, Fork):
            yield from (FlowEdge(source=name, target=each, label=label, kind="parallel") for each in target.parallel)
        else:
            yield FlowEdge(source=name, target=target, label=label, kind="next")
    if node.on_failure:
        yield FlowEdge(source=name, target=node.on_failure, label="on_failure", kind="failure")
