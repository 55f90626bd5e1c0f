"""From a flow's text to a checked `Flow`."""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import ValidationError

from graph.engine.definition import Flow
from graph.engine.node import Node
from graph.engine.tables import Tables
from graph.flow.check import faults_in
from graph.flow.extending import extended
from graph.flow.faults import Fault, FlowInvalid, Problem, in_order, unknown
from graph.flow.library_faults import field_faults
from graph.flow.source import Source
from graph.flow.warnings import warnings_in
from graph.lang.catalogue import FlowNote
from graph.nodes.builtin import BUILT_IN
from graph.tools import ToolSpec

NodeTypes = Mapping[str, type[Node]]


def load_flow(text: str, types: NodeTypes = BUILT_IN, tools: Mapping[str, ToolSpec] | None = None) -> Flow:
    """Raises `FlowInvalid`. Tools' names are checked only when `tools` is given."""
    source = Source(text)
    flow, faults = _build(extended(source), types)
    if flow:
        faults += faults_in(flow, tools)
    if faults or not flow:
        raise FlowInvalid([source.problem(*fault) for fault in faults])
    return flow


def flow_warnings(flow: Flow, source: Source, apps: Collection[str] | None = None) -> list[Problem]:
    """Of a flow that was loaded from this source. Apps' names are checked only when `apps` is given."""
    return in_order(source.problem(*fault) for fault in warnings_in(flow, apps))


def restore_flow(document: Mapping[str, Any], types: NodeTypes = BUILT_IN) -> Flow:
    """A stored version, which was checked when it was stored."""
    flow, faults = _build(dict(document), types)
    if not flow:
        raise FlowInvalid([Problem(1, cause, path) for path, cause in faults])
    return flow


def _build(document: dict[str, Any], types: NodeTypes) -> tuple[Flow | None, list[Fault]]:
    faults: list[Fault] = []
    nodes: dict[str, Node] = {}
    written = document.get("nodes")
    if not isinstance(written, dict) or not written:
        return None, [(("nodes",), FlowNote("no_nodes"))]
    for name, fields in written.items():
        path = ("nodes", name)
        if not isinstance(fields, dict) or not isinstance(kind := fields.get("type"), str):
            faults.append((path, FlowNote("no_type", name=name)))
        elif kind not in types:
            faults.append(((*path, "type"), unknown("node type", kind, types)))
        else:
            try:
                nodes[name] = types[kind].model_validate({key: value for key, value in fields.items() if key != "type"})
            except ValidationError as error:
                faults += field_faults(error, path)
    try:
        tables = Tables.model_validate({key: value for key, value in document.items() if key != "nodes"})
    except ValidationError as error:
        return None, [*faults, *field_faults(error, ())]
    if faults:
        return None, faults
    whole = document | {"prompts": tables.prompts.model_dump(mode="json")}
    # Keys are not sorted: the order of a condition's cases matters.
    version = hashlib.sha256(json.dumps(whole).encode()).hexdigest()[:12]
    return Flow(version, tables, nodes, whole), []
