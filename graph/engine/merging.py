"""Putting together what parallel branches have found."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from pydantic import JsonValue

from graph.engine.node import Fork
from graph.engine.steps import Stuck
from graph.state.ticket import TicketFindings

T = TypeVar("T")


def merged(before: TicketFindings, found: Sequence[TicketFindings], fork: Fork) -> TicketFindings:
    details = _changes(before.details, [each.details for each in found])
    results = _changes(before.results, [each.results for each in found])
    if fork.merge == "append":
        return before.but(
            details=before.details | {key: ", ".join(dict.fromkeys(values)) for key, values in details.items()},
            # A list even from one branch, so that its shape does not depend on which others failed.
            results=before.results | {key: list(_items(values)) for key, values in results.items()},
        )
    return before.but(details=before.details | _chosen(details, fork), results=before.results | _chosen(results, fork))


def _changes(before: Mapping[str, T], branches: Sequence[Mapping[str, T]]) -> dict[str, list[T]]:
    """For each key that a branch set, its values in the order of the branches."""
    changes: dict[str, list[T]] = {}
    for branch in branches:
        for key, value in branch.items():
            if key not in before or before[key] != value:
                changes.setdefault(key, []).append(value)
    return changes


def _chosen(changes: Mapping[str, list[T]], fork: Fork) -> dict[str, T]:
    for key, values in changes.items():
        if fork.merge == "fail" and any(value != values[0] for value in values):
            raise Stuck(f"parallel branches disagree on `{key}`")
    return {key: values[-1 if fork.merge == "last" else 0] for key, values in changes.items()}


def _items(values: Sequence[JsonValue]) -> Iterator[JsonValue]:
    for value in values:
        if isinstance(value, list):
            yield from value
        elif value is not None:
            yield value
