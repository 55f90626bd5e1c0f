"""Kefu's only public Python module: all that a node type of your own needs.

Subclass `Node`, give it a `name`, and list its file under `flow.plugins` in the settings. See docs/flows.md.
"""

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.steps import Go, Step
from graph.lang.catalogue import Text
from graph.state.ticket import Ticket
from graph.tools import ToolFailed
from graph.values import Kind

__all__ = ["Context", "Go", "Kind", "Node", "Step", "Text", "Ticket", "ToolFailed"]
