"""The flow and the plugins that the settings name."""

import importlib
import importlib.util
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from bot.flows.sides import SideFlow, starting_text
from bot.refusal import Refusal
from bot.settings import Settings
from graph.engine.definition import Flow
from graph.engine.node import Node
from graph.flow.extending import SHIPPED, shipped_text
from graph.flow.faults import FlowInvalid, Problem
from graph.flow.load import NodeTypes, flow_warnings, load_flow
from graph.flow.source import Source
from graph.lang.catalogue import FlowNote
from graph.nodes.builtin import BUILT_IN
from graph.tools import ToolSpec


def flow_in_use(settings: Settings, use: str | None = None) -> str:
    """A shipped flow's name, or a file's path. By default, the main flow's."""
    use = use or settings.flow.use
    return use if use in SHIPPED else str(settings.data / use)


def side_flows(settings: Settings, types: NodeTypes, tools: Mapping[str, ToolSpec]) -> list[tuple[SideFlow, Flow]]:
    """Those in the settings, in their order."""
    found, loaded = [], {}
    for position, side in enumerate(settings.flow.side, 1):
        name = flow_in_use(settings, side.use)
        source = starting_text(name) if name in SHIPPED else read_text(name)
        if source not in loaded:
            loaded[source] = checked(name, source, types, tools)
        found.append((SideFlow(name=side.name, where=side.where, position=position, source=source), loaded[source]))
    return found


def read_text(path: str | Path) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Refusal("bad_flow", f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise Refusal("bad_flow", f"{path} is not UTF-8; save it again in that encoding") from error


def source_of(name: str) -> str:
    return shipped_text(name) if name in SHIPPED else read_text(name)


def checked(name: str, source: str, types: NodeTypes, tools: Mapping[str, ToolSpec]) -> Flow:
    try:
        return load_flow(source, types, tools)
    except FlowInvalid as invalid:
        raise refusal_of(name, invalid) from None


def refusal_of(name: str | Path, invalid: FlowInvalid) -> Refusal:
    return Refusal("bad_flow", _Listing(str(name), invalid.problems))


def warnings_of(name: str, source: str, flow: Flow, apps: Collection[str]) -> list[str]:
    return [f"{name}:{each.line}: warning: {each.message}" for each in flow_warnings(flow, Source(source), apps)]


class _Listing(NamedTuple):
    file: str
    problems: list[Problem]

    def worded(self, language: str) -> str:
        lines = (
            FlowNote("at", file=self.file, line=each.line, cause=each.cause).worded(language) for each in self.problems
        )
        return "\n".join(dict.fromkeys(lines))


def node_types(settings: Settings) -> NodeTypes:
    """The built-in ones, and every `Node` with a `name` that a plugin defines."""
    types = dict(BUILT_IN)
    for plugin in settings.flow.plugins:
        try:
            module = _import(plugin, settings.data)
        except Exception as error:
            raise Refusal("bad_plugin", f"cannot load the plugin {plugin}: {error!r}") from error
        own = [kind for kind in vars(module).values() if _is_node_type(kind) and kind not in BUILT_IN.values()]
        if not own:
            raise Refusal("bad_plugin", f"the plugin {plugin} defines no subclass of Node with a `name`")
        for kind in own:
            if types.setdefault(kind.name, kind) is not kind:
                raise Refusal("bad_plugin", f"the plugin {plugin} defines the node type `{kind.name}`, which is taken")
    return types


def _is_node_type(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Node) and "name" in vars(value)


def _import(plugin: str, folder: Path) -> ModuleType:
    if not plugin.endswith(".py"):
        return importlib.import_module(plugin)
    spec = importlib.util.spec_from_file_location(f"kefu_plugin_{Path(plugin).stem}", folder / plugin)
    assert spec and spec.loader
    # Pydantic looks a model's module up by name.
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
