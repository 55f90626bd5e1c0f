"""What is wrong with a flow, and where."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from graph.lang.catalogue import FlowNote
from kb.notes import Note

Path = tuple[str | int, ...]
"""The keys and indices that lead to a value, such as `("nodes", "greet", "next")`."""

Fault = tuple[Path, Note]

# What people put between items, and YAML does not read so.
SEPARATOR = re.compile("[，、；;,]")
_QUOTED = 40


@dataclass(frozen=True)
class Problem:
    line: int
    cause: str | Note
    path: Path = ()

    @property
    def message(self) -> str:
        """In English."""
        return str(self.cause)


class FlowInvalid(Exception):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = in_order(problems)
        super().__init__("\n".join(f"line {problem.line}: {problem.message}" for problem in self.problems))


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """By line, and each once."""
    distinct = {(problem.line, problem.message, repr(problem.path)): problem for problem in problems}
    return [distinct[key] for key in sorted(distinct)]


def unknown(what: str, name: str, known: Iterable[str]) -> Note:
    """`what` has its words under `what.` in the catalogue of faults."""
    if cause := run_together(name):
        return cause
    kind = FlowNote(f"what.{what.replace(' ', '_').replace('-', '_')}")
    if close := get_close_matches(name, list(known), n=1):
        return FlowNote("unknown_but_close", what=kind, name=name, close=close[0])
    return FlowNote("unknown", what=kind, name=name)


def run_together(item: str) -> Note | None:
    """For one item of a list that looks like several."""
    if mark := SEPARATOR.search(item):
        return FlowNote("run_together", text=item if len(item) <= _QUOTED else f"{item[:_QUOTED]}…", mark=mark[0])
    return None
