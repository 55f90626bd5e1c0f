"""A whole flow, ready to run."""

from dataclasses import dataclass

from pydantic import JsonValue

from graph.engine.node import Node
from graph.engine.tables import Rules


@dataclass(frozen=True)
class Flow(Rules):
    nodes: dict[str, Node]
    # Stands alone: what it extends is merged in, and its prompts are written out.
    document: dict[str, JsonValue]
