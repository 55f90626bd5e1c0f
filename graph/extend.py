"""Kefu's only public Python module: all that a node type of your own needs.

Subclass `Node`, give it a `name`, and list its file under `flow.plugins` in the settings. See docs/flows.md.
"""

from graph.catalogue import Text
from graph.context import Context
from graph.node import Node
from graph.steps import Go, Step
from graph.ticket import Ticket
from graph.tools import ToolFailed
from graph.values import Kind

__all__ = ["Context", "Go", "Kind", "Node", "Step", "Text", "Ticket", "ToolFailed"]
