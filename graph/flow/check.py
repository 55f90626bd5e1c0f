"""Faults that can be found without running a flow."""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from pydantic import JsonValue

from graph.engine.conditions import Condition
from graph.engine.definition import Flow
from graph.engine.facts import FACTS, TICKET_FACTS
from graph.engine.node import DEFAULT, END, Fork, Node
from graph.flow.faults import Fault, Path, unknown
from graph.lang.catalogue import KEY, PLACEHOLDER, FlowNote, Text, catalogue
from graph.nodes.app import AskApp
from graph.nodes.ask import Ask
from graph.nodes.handoff import HandOff
from graph.nodes.model import Reason
from graph.nodes.review import TIMED_OUT, StaffReview
from graph.nodes.tool import SHOP_TOOLS, CallTool
from graph.reading import Intent, Mode, Urgency
from graph.shop import ACTION_TOOL, Notes, Order, OrderState
from graph.state.ticket import Cause
from graph.tools import ToolSpec
from graph.values import LANGUAGES, Sentiment, Tier

Specs = Mapping[str, ToolSpec] | None


def faults_in(flow: Flow, tools: Specs) -> list[Fault]:
    # The shape is judged only once every edge leads somewhere.
    edges = list(_edges(flow)) or [*_loops(flow), *_forks(flow, tools), *_timeouts(flow, tools)]
    return [*edges, *_tables(flow, tools), *_parameters(flow, tools)]


def successors(node: Node) -> Iterator[str]:
    for target in node.next.values():
        yield from (*target.parallel, target.join) if isinstance(target, Fork) else (target,)
    if node.on_failure:
        yield node.on_failure


def _named(path: Path, what: str, names: Iterable[str | None], known: Iterable[str]) -> Iterator[Fault]:
    known = list(known)
    for name in names:
        if name is not None and name not in known:
            yield path, unknown(what, name, known)


def _edges(flow: Flow) -> Iterator[Fault]:
    places = [*flow.nodes, END]
    yield from _named(("start",), "node", [flow.tables.start], flow.nodes)
    if END in flow.nodes:
        yield ("nodes", END), FlowNote("named_end", end=END)
    for name, node in flow.nodes.items():
        path = ("nodes", name)
        yield from _named((*path, "on_failure"), "node", [node.on_failure], places)
        for edge, target in node.next.items():
            yield from _named((*path, "next", edge), "outcome", [edge], [*node.edges(), DEFAULT])
            if isinstance(target, Fork):
                yield from _named((*path, "next", edge), "node", [*target.parallel, target.join], flow.nodes)
            else:
                yield from _named((*path, "next", edge), "node", [target], places)
        if not node.next:
            yield path, FlowNote("no_next", name=name, end=END)
        elif DEFAULT not in node.next and (open_ends := [edge for edge in node.edges() if edge not in node.next]):
            yield (*path, "next"), FlowNote("no_edge", name=name, outcomes="`, `".join(open_ends))


def _loops(flow: Flow) -> Iterator[Fault]:
    # A node with `max_visits` breaks a loop, unless the loop goes on by its failure edge.
    graph = {
        name: [to for to in ([node.on_failure] if node.max_visits else successors(node)) if to]
        for name, node in flow.nodes.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        yield ("nodes", loop[0]), FlowNote("loop", loop=" -> ".join(loop))


def _forks(flow: Flow, tools: Specs) -> Iterator[Fault]:
    for name, node in flow.nodes.items():
        for fork in node.next.values():
            if not isinstance(fork, Fork):
                continue
            seen, ahead = {fork.join}, list(fork.parallel)
            while ahead:
                if (here := ahead.pop()) in seen:
                    continue
                seen.add(here)
                inside = flow.nodes[here]
                spec = (tools or {}).get(inside.tool or "") if isinstance(inside, CallTool) else None
                if inside.pauses or (spec and spec.writes):
                    yield ("nodes", here), FlowNote("waits_in_branch", name=here, fork=name)
                elif END in (onward := list(successors(inside))):
                    yield ("nodes", here), FlowNote("ends_in_branch", name=here, fork=name, join=fork.join)
                else:
                    ahead += onward


def _timeouts(flow: Flow, tools: Specs) -> Iterator[Fault]:
    """No reviewer's limit would hold a write that follows a time-out."""
    for name, node in flow.nodes.items():
        if not isinstance(node, StaffReview) or TIMED_OUT not in node.next:
            continue
        seen, ahead = {END}, list(successors(node.but(next={TIMED_OUT: node.next[TIMED_OUT]}, on_failure=None)))
        while ahead:
            if (here := ahead.pop()) in seen or isinstance(reached := flow.nodes[here], StaffReview):
                continue
            seen.add(here)
            ahead += successors(reached)
            if isinstance(reached, CallTool) and reached.needs_decision(flow.request_tools):
                spec = (tools or {}).get(reached.tool or "")
                if reached.tool in (None, ACTION_TOOL) or (spec and spec.writes):
                    yield ("nodes", name, "next", TIMED_OUT), FlowNote("write_after_timeout", name=name, write=here)


def _tables(flow: Flow, tools: Specs) -> Iterator[Fault]:
    tables = flow.tables
    yield from _named(("menu",), "request", tables.menu, tables.requests)
    for index, rule in enumerate(tables.dispatch):
        yield from _named(("dispatch", index), "team", [rule.team], tables.teams)
        yield from _condition(flow, ("dispatch", index), rule.when)
    for name, detail in tables.details.items():
        yield from _named(("details", name, "any_of"), "detail", detail.any_of, tables.details)
        for field in ("label", "ask", "again"):
            yield from _text(flow, ("details", name, field), getattr(detail, field))
        for index, choice in enumerate(detail.choices):
            yield from _text(flow, ("details", name, "choices", index), choice)
    for name, intent in tables.intents.items():
        yield from _named(("intents", name, "request"), "request", [intent.request], tables.requests)
        for field in ("title", "offer"):
            yield from _text(flow, ("intents", name, field), getattr(intent, field))
    for name, row in tables.requests.items():
        path = ("requests", name)
        yield from _named((*path, "intent"), "intent", [row.intent], [*Intent, *tables.intents])
        yield from _askable(flow, (*path, "needs"), row.needs)
        yield from _named((*path, "optional"), "detail", row.optional, tables.details)
        yield from _named((*path, "team"), "team", [row.team], tables.teams)
        yield from _named((*path, "instead"), "request", row.instead.values(), tables.requests)
        yield from _named((*path, "chases"), "request", row.chases, [*tables.requests, "any", "latest"])
        yield from _arguments(flow, (*path, "arguments"), row.arguments)
        if tools is not None:
            yield from _named((*path, "tool"), "tool", [row.tool], [*tools, *SHOP_TOOLS])
            spec = tools.get(row.tool) if row.tool and row.tool not in SHOP_TOOLS else None
            if spec and not spec.writes and not row.answer:
                yield (*path, "answer"), FlowNote("no_answer", name=name, tool=row.tool)
        if row.approval_unless:
            yield from _condition(flow, (*path, "approval_unless"), row.approval_unless)
        for field in ("title", "offer", "answer"):
            yield from _text(flow, (*path, field), getattr(row, field))
    for language, texts in tables.texts.items():
        for key, words in texts.items():
            # A built-in text's own placeholders stay available to whatever overrides it.
            usual, _, tier = key.rpartition(".")
            given = PLACEHOLDER.findall(catalogue(language).get(usual if tier in tuple(Tier) else key, ""))
            for name in PLACEHOLDER.findall(words):
                if name not in given:
                    yield from _fact(flow, ("texts", language, key), name)


def _parameters(flow: Flow, tools: Specs) -> Iterator[Fault]:
    for name, node in flow.nodes.items():
        path = ("nodes", name)
        for field, text in node.texts():
            yield from _text(flow, (*path, field), text)
        for case, condition in node.conditions():
            yield from _condition(flow, (*path, "cases", case), condition)
        match node:
            case Ask():
                yield from _askable(flow, (*path, "details"), node.details)
                yield from _named((*path, "only"), "detail", node.only, flow.tables.details)
            case HandOff():
                yield from _named((*path, "team"), "team", [node.team], flow.tables.teams)
            case CallTool():
                yield from _arguments(flow, (*path, "arguments"), node.arguments)
                if tools is not None and not node.optional:
                    yield from _named((*path, "tool"), "tool", [node.tool], tools)
            case AskApp():
                yield from _arguments(flow, (*path, "inputs"), dict(node.inputs))
            case Reason() if tools is not None:
                reads = [tool for tool, spec in tools.items() if not spec.writes]
                yield from _named((*path, "tools"), "read-only tool", node.tools, reads)


def _askable(flow: Flow, path: Path, details: Iterable[str]) -> Iterator[Fault]:
    for name in details:
        if (detail := flow.tables.details.get(name)) is None:
            yield path, unknown("detail", name, flow.tables.details)
        elif not detail.askable:
            yield ("details", name), FlowNote("unaskable", name=name)


def _text(flow: Flow, path: Path, text: Text | None) -> Iterator[Fault]:
    if isinstance(text, str) and KEY.fullmatch(text):
        if not flow.knows(text):
            yield path, unknown("text", text, catalogue(LANGUAGES[0]))
    elif text:
        yield from _arguments(flow, path, list(text.values()) if isinstance(text, dict) else text)


def _arguments(flow: Flow, path: Path, value: JsonValue) -> Iterator[Fault]:
    if isinstance(value, str):
        for name in PLACEHOLDER.findall(value):
            yield from _fact(flow, path, name)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _arguments(flow, path, item)


def _fact(flow: Flow, path: Path, name: str) -> Iterator[Fault]:
    root, _, rest = name.partition(".")
    inside: dict[str, Iterable[str]] = {
        "details": flow.tables.details,
        "order": [*Order.model_fields, "price", "status", *(f"notes.{note}" for note in Notes.model_fields)],
        "ticket": TICKET_FACTS,
        "customer": ("id", "name"),
    }
    if root in inside:
        yield from _named(path, "fact", [name], [f"{root}.{field}" for field in inside[root]])
    elif root not in FACTS or (rest and root not in ("results", "fields")):
        yield path, unknown("fact", name, FACTS)


def _condition(flow: Flow, path: Path, condition: Condition) -> Iterator[Fault]:
    values: dict[str, Iterable[str]] = {
        "intent": [*Intent, *flow.tables.intents],
        "request": flow.tables.requests,
        "mode": Mode,
        "cause": Cause,
        "urgency": Urgency,
        "sentiment": Sentiment,
        "tier": Tier,
        "order.state": OrderState,
    }
    for name, test in condition.comparisons():
        yield from _fact(flow, path, name)
        if name in values:
            yield from _named(path, name, [*(test.one_of or ()), *test.none_of], map(str, values[name]))
