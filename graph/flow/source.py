"""YAML as plain data that remembers its lines."""

import re
from typing import Any

import yaml

from graph.flow.faults import FlowInvalid, Path, Problem
from graph.flow.library_faults import yaml_fault
from graph.lang.catalogue import FlowNote
from kb.notes import Note

MAX_CHARACTERS = 500_000
_MAX_VALUES = 100_000
_MAX_DEPTH = 30
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
# Long numbers and those with leading zeros are ids, and stay text.
_INTEGER = re.compile(r"-?(0|[1-9]\d{0,8})")
_DECIMAL = re.compile(r"-?(0|[1-9]\d{0,8})\.\d*[1-9]")


class Source:
    """Unlike in YAML 1.1, `yes`, `no`, `on` and dates are text, and a key written twice is an error."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise FlowInvalid([Problem(1, FlowNote("too_long", most=MAX_CHARACTERS))])
        self._lines: dict[Path, int] = {(): 1}
        try:
            root = yaml.compose(text, Loader=yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise FlowInvalid([Problem(line, yaml_fault(str(error.problem)))]) from None
        except (yaml.YAMLError, RecursionError) as error:
            raise FlowInvalid([Problem(1, yaml_fault(str(error).splitlines()[0]))]) from None
        self.data: Any = self._plain(root, ()) if root else None

    def problem(self, path: Path, cause: str | Note) -> Problem:
        """At the line of `path`, or of as much of it as this file holds."""
        found: Path = ()
        for part in path:
            if (*found, part) in self._lines:
                found = (*found, part)
        return Problem(self._lines[found], cause, path)

    def _plain(self, node: yaml.Node, path: Path) -> Any:
        if len(path) > _MAX_DEPTH or len(self._lines) > _MAX_VALUES:
            raise FlowInvalid([Problem(node.start_mark.line + 1, FlowNote("too_deep"))])
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else _scalar(node.value)
        if isinstance(node, yaml.SequenceNode):
            self._lines |= {(*path, index): item.start_mark.line + 1 for index, item in enumerate(node.value)}
            return [self._plain(item, (*path, index)) for index, item in enumerate(node.value)]
        mapping = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise FlowInvalid([Problem(line, FlowNote("key_not_text"), path)])
            if key.value in mapping:
                raise FlowInvalid([Problem(line, FlowNote("written_twice", name=key.value), (*path, key.value))])
            self._lines[*path, key.value] = line
            mapping[key.value] = self._plain(value, (*path, key.value))
        return mapping


def _scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else text
