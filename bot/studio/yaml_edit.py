"""Making a YAML text hold other data. Only what differs is rewritten, so comments, order and quoting stay."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from bot.refusal import Refusal
from graph.flow.faults import FlowInvalid
from graph.flow.source import Source
from graph.lang.catalogue import FlowNote

_WIDEST_LINE = 120
_STEP = "  "
_COMMENT_LINES = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")
_PLAIN = re.compile(r"(?!(?:true|false|null)$)[^\W\d][\w .，。？！、：；（）-]*(?<! )", re.IGNORECASE)


def rewritten(text: str, present: dict[str, Any], wanted: dict[str, Any]) -> str:
    """`present` is what the text holds now."""
    if same(present, wanted):
        return text
    changed = _Document(text.replace("\r\n", "\n").removesuffix("\n") + "\n").holding(present, wanted)
    try:
        faithful = same(Source(changed).data, wanted)
    except FlowInvalid:
        faithful = False
    # An alias, for one, would change a second place too.
    if not faithful:
        raise Refusal("bad_setting", FlowNote("edit.by_hand"))
    return changed.replace("\n", "\r\n") if "\r\n" in text else changed


def same(one: Any, other: Any) -> bool:
    """Unlike `==`, it minds the order of keys, and 1 is not `true`."""
    return json.dumps(one) == json.dumps(other)


class _Loader(yaml.BaseLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        """An alias keeps its own place in the text, and not its anchor's."""
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return yaml.ScalarNode("", "", alias.start_mark, alias.end_mark)


@dataclass(frozen=True)
class _Entry:
    """The whole lines of one key or item, and the comments above them."""

    above: str
    start: int
    end: int
    node: yaml.Node


@dataclass(frozen=True)
class _Document:
    text: str

    def holding(self, present: dict[str, Any], wanted: dict[str, Any]) -> str:
        root = yaml.compose(self.text, Loader=_Loader)
        assert root
        start, end = self._line_start(root.start_mark.index), self._line_end(root)
        if _is_block(root):
            return self.text[:start] + self._block(root, start, present, wanted) + self.text[end:]
        return self.text[:start] + self._comments(root, "") + _lines(wanted, "") + self.text[end:]

    def _block(self, node: yaml.Node, start: int, old: Any, new: Any) -> str:
        entries = list(self._entries(node, start))
        indent = re.split("[^ ]", self.text[entries[0].start : entries[0].end], maxsplit=1)[0]
        # An item is known by its value, and a mapping's entry by its key.
        names, wanted = ([json.dumps(each) for each in side] for side in (old, new))
        places: dict[str, int] = {name: place for place, name in enumerate(names)}
        kept = {places[name] for name in wanted if name in places}
        written, reached = [], 0
        for name, key in zip(wanted, new, strict=True):
            if (place := places.pop(name, None)) is None:
                written.append(_lines({key: new[key]} if isinstance(new, dict) else [key], indent))
                continue
            # A comment above a removed entry may be the heading of those that follow.
            written += [entries[gone].above for gone in range(reached, place) if gone not in kept]
            reached, entry = max(reached, place), entries[place]
            if isinstance(new, dict) and not same(old[key], new[key]):
                written += [entry.above, self._changed(node.value[place][0], entry, indent, old[key], new[key])]
            else:
                written += [entry.above, self.text[entry.start : entry.end]]
        left = (entries[gone].above for gone in range(reached, len(entries)) if gone not in kept)
        if isinstance(new, list) and len(new) >= len(old):
            # The item was reworded, and what was said of it may still hold.
            beside = (self.text[self._end(e.node) : e.end] for at, e in enumerate(entries) if at not in kept)
            written.insert(0, _found_comments("".join(beside), indent))
        return "".join([*written, *(above for above in left if above.strip())])

    def _entries(self, node: yaml.Node, start: int) -> Iterator[_Entry]:
        for child in _values(node):
            above = _COMMENT_LINES.match(self.text, start)
            assert above
            start = self._line_end(child)
            yield _Entry(above.group(), above.end(), start, child)

    def _changed(self, key: yaml.Node, entry: _Entry, indent: str, old: Any, new: Any) -> str:
        if _is_block(entry.node) and new and type(new) is type(old):
            below = self.text.index("\n", key.end_mark.index) + 1
            return self.text[entry.start : below] + self._block(entry.node, below, old, new)
        head = self.text[entry.start : key.end_mark.index] + ":"
        between = self.text[key.end_mark.index : entry.node.start_mark.index]
        above = _found_comments(between, indent) + self._comments(entry.node, indent)
        beside = self.text[self._end(entry.node) : entry.end]
        line = f"{head} {self._inline(entry.node, old, new)}"
        if _stands_on_a_line(new, line) or (isinstance(old, dict) and new and len(line) <= _WIDEST_LINE):
            return above + line + beside
        return above + head + beside + _lines(new, indent + _STEP)

    def _inline(self, node: yaml.Node, old: Any, new: Any) -> str:
        """What stays of a mapping in braces keeps its quotes."""
        as_written = self.text[node.start_mark.index : node.end_mark.index]
        if "\n" in as_written:
            return _inline(new)
        if same(old, new):
            return as_written
        if not (isinstance(node, yaml.MappingNode) and isinstance(new, dict)):
            return _inline(new)
        nodes = dict(zip(old, _values(node), strict=True))
        values = {key: self._inline(nodes[key], old[key], new[key]) if key in old else _inline(new[key]) for key in new}
        return "{" + ", ".join(f"{_inline(key)}: {value}" for key, value in values.items()) + "}"

    def _comments(self, node: yaml.Node, indent: str) -> str:
        """Those inside a value, each on a line of its own."""
        start, gaps = node.start_mark.index, []
        for scalar in _scalars(node):
            gaps.append(self.text[start : scalar.start_mark.index])
            start = scalar.end_mark.index
        return _found_comments("\n".join([*gaps, self.text[start : self._end(node)]]), indent)

    def _end(self, node: yaml.Node) -> int:
        if _is_block(node):
            return self._end(_values(node)[-1])
        start: int = node.start_mark.index
        return start + len(self.text[start : node.end_mark.index].rstrip(" \n"))

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def _line_end(self, node: yaml.Node) -> int:
        return self.text.index("\n", self._end(node)) + 1


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _values(node: yaml.Node) -> list[yaml.Node]:
    return [value for _, value in node.value] if isinstance(node, yaml.MappingNode) else list(node.value)


def _scalars(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
        return
    for child in node.value:
        for part in child if isinstance(child, tuple) else [child]:
            yield from _scalars(part)


def _found_comments(text: str, indent: str) -> str:
    return "".join(f"{indent}{comment}\n" for comment in re.findall("#.*", text))


def _lines(value: dict[str, Any] | list[Any], indent: str) -> str:
    if isinstance(value, list):
        return "".join(f"{indent}- {_inline(item)}\n" for item in value)
    lines = []
    for key, inner in value.items():
        head = f"{indent}{_inline(key)}:"
        line = f"{head} {_inline(inner)}"
        lines.append(f"{line}\n" if _stands_on_a_line(inner, line) else f"{head}\n{_lines(inner, indent + _STEP)}")
    return "".join(lines)


def _stands_on_a_line(value: Any, line: str) -> bool:
    if not value or not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return len(line) <= _WIDEST_LINE and not any(isinstance(each, dict) for each in inner)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(key)}: {_inline(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value):
        return value
    quote = "'" if "\\" in value and value.isprintable() else '"'
    return yaml.safe_dump(value, default_style=quote, allow_unicode=True, width=math.inf).rstrip("\n")
