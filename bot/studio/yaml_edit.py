"""Set one value in a YAML text, and leave every other character as its author wrote it."""

import copy
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from bot.refusal import Refusal
from graph.flow.source import FlowInvalid, Source

Setting = bool | int | str | list[str] | None

_BARE = re.compile(r"(?!(?:true|false|null)$)[a-z_][a-z0-9_.]*")
# JSON leaves these as they are, and YAML refuses them or takes them for line ends.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_STEP = 2
_LONGEST_INLINE = 60


def with_setting(text: str, path: Sequence[str], value: Setting) -> str:
    """Raises `FlowInvalid` for a text that is not YAML."""
    wanted = Source(text).data
    by_hand = Refusal("bad_setting", f"`{'.'.join(path)}` is written in a way that must be changed in the text itself")
    root = yaml.compose(text, Loader=yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode):
        raise by_hand
    if wanted == (wanted := _changed(wanted, path, value)):
        return text
    changed = _spliced(text, root, path, value)
    try:
        # An alias, for one, would change a second place too.
        if Source(changed).data == wanted:
            return changed
    except FlowInvalid:
        pass
    raise by_hand


def _changed(data: Any, path: Sequence[str], value: Setting) -> Any:
    if not path:
        return value
    mapping = copy.copy(data) if isinstance(data, dict) else {}
    mapping[path[0]] = _changed(mapping.get(path[0]), path[1:], value)
    return mapping


def _spliced(text: str, mapping: yaml.MappingNode, path: Sequence[str], value: Setting, indent: int = 0) -> str:
    inline = bool(mapping.flow_style)
    if not inline:
        indent = mapping.value[0][0].start_mark.column
    for key, node in mapping.value:
        if key.value != path[0]:
            continue
        if len(path) > 1 and isinstance(node, yaml.MappingNode):
            return _spliced(text, node, path[1:], value, indent)
        start, end = key.end_mark.index, _end(text, node)
        written = ":" + _written(path[1:], value, indent, inline)
        return _with_comments(text[:start], _comments(text, node, start, end), indent) + written + text[end:]
    added = f"{_scalar(path[0])}:{_written(path[1:], value, indent, inline)}"
    if inline:
        end = _end(text, mapping.value[-1][1]) if mapping.value else mapping.end_mark.index - 1
        return text[:end] + (", " if mapping.value else "") + added + text[end:]
    end = text.find("\n", _end(text, mapping))
    before, after = (text, "\n") if end < 0 else (text[:end], text[end:])
    return f"{before}\n{' ' * indent}{added}{after}"


def _written(path: Sequence[str], value: Setting, indent: int, inline: bool) -> str:
    """What follows a key's colon."""
    deeper = "\n" + " " * (indent + _STEP)
    if path:
        inner = f"{_scalar(path[0])}:{_written(path[1:], value, indent + _STEP, inline)}"
        return f" {{{inner}}}" if inline else deeper + inner
    if not isinstance(value, list):
        return " " + _scalar(value)
    items = list(map(_scalar, value))
    if sum(map(len, items)) <= _LONGEST_INLINE:
        return f" [{', '.join(items)}]"
    return f" [{','.join(deeper + item for item in items)}]" if inline else "".join(f"{deeper}- {i}" for i in items)


def _scalar(value: bool | int | str | None) -> str:
    if isinstance(value, str) and _BARE.fullmatch(value):
        return value
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _end(text: str, node: yaml.Node) -> int:
    """A block's own end mark lies past the blank lines and comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end(text, node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
    return len(text[: node.end_mark.index].rstrip())


def _scalars(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
        return
    for child in node.value:
        for part in child if isinstance(child, tuple) else (child,):
            yield from _scalars(part)


def _comments(text: str, node: yaml.Node, start: int, end: int) -> list[str]:
    edges = [start, *(mark.index for one in _scalars(node) for mark in (one.start_mark, one.end_mark)), end]
    return [found for at, to in zip(edges[::2], edges[1::2], strict=True) for found in re.findall("#.*", text[at:to])]


def _with_comments(head: str, comments: list[str], indent: int) -> str:
    """The comments inside a replaced value move to above its key."""
    line = head.rfind("\n") + 1
    return head[:line] + "".join(f"{' ' * indent}{comment}\n" for comment in comments) + head[line:]
