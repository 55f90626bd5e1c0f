"""A flow drawn as a Mermaid flowchart."""

from graph.engine.definition import Flow
from graph.engine.node import DEFAULT, END, Fork
from graph.nodes.condition import Branch


def mermaid(flow: Flow) -> str:
    # Names go in quoted labels only: Mermaid's ids cannot be `end` or hold most signs.
    ids = {name: f"n{index}" for index, name in enumerate([*flow.nodes, END])}
    lines = ["flowchart TD", f"start((start)) --> {ids[flow.tables.start]}", f'{ids[END]}(("{END}"))']
    for name, node in flow.nodes.items():
        left, right = "{}" if isinstance(node, Branch) else ("([", "])") if node.pauses else "[]"
        lines.append(f'{ids[name]}{left}"{_label(name)}<br/>{_label(node.name)}"{right}')
    for name, node in flow.nodes.items():
        for edge, target in node.next.items():
            if isinstance(target, Fork):
                how = "first wins" if target.wait == "first" else f"merge {target.merge}"
                label = _label(f"parallel, join at {target.join}, {how}")
                lines += [f'{ids[name]} ==>|"{label}"| {ids[branch]}' for branch in target.parallel]
            elif edge == DEFAULT and len(node.next) == 1:
                lines.append(f"{ids[name]} --> {ids[target]}")
            else:
                lines.append(f'{ids[name]} -->|"{_label(edge)}"| {ids[target]}')
        if node.on_failure:
            lines.append(f'{ids[name]} -.->|"failure"| {ids[node.on_failure]}')
    return "\n    ".join(lines)


def _label(text: str) -> str:
    return "".join(f"#{ord(sign)};" if sign in '"<>&#`\n' else sign for sign in text)
