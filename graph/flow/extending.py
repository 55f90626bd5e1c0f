"""A flow file merged with the shipped flow that it extends."""

from copy import deepcopy
from functools import cache
from importlib.resources import files
from typing import Any

from graph.flow.faults import FlowInvalid, Problem, unknown
from graph.flow.source import Source
from graph.lang.catalogue import FlowNote

SHIPPED = ("shop", "helpdesk")

# Rows that the shipped flows have gained since 0.1.0. A flow that was written before may have its own of the same name,
# which has the field given here, and must stay as it was written.
_ADDED = {
    "requests": (
        {
            *("repair", "missing_item", "install", "reschedule", "change_contact", "change_invoice"),
            *("return_parcel", "invoice_status", "order_details"),
        },
        "title",
    ),
    "details": (
        {
            "recipient",
            "contact",
            "time",
            "problem",
            "items",
            "amount",
            "return_tracking",
            "invoice_change",
            "invoice_kind",
        },
        "label",
    ),
}


def shipped_text(name: str) -> str:
    return files("graph").joinpath("shipped", f"{name}.yaml").read_text(encoding="utf-8")


def extended(source: Source) -> dict[str, Any]:
    if not isinstance(source.data, dict):
        raise FlowInvalid([Problem(1, FlowNote("not_a_flow"))])
    own = dict(source.data)
    base = own.pop("extends", None)
    if base is None:
        return own
    if base not in SHIPPED:
        raise FlowInvalid([source.problem(("extends",), unknown("shipped flow", str(base), SHIPPED))])
    return _without_loose_ends(merged(inherited(source.data), own), own)


def inherited(own: dict[str, Any]) -> dict[str, Any]:
    """What a file starts from, which is nothing unless it extends a shipped flow."""
    if own.get("extends") not in SHIPPED:
        return {}
    shipped = deepcopy(_shipped(own["extends"]))
    for table, (names, mark) in _ADDED.items():
        written = own.get(table)
        for name, row in written.items() if isinstance(written, dict) else ():
            if name in names and isinstance(row, dict) and mark in row:
                shipped.get(table, {}).pop(name, None)
    return shipped


@cache
def _shipped(name: str) -> dict[str, Any]:
    return extended(Source(shipped_text(name)))


def _without_loose_ends(flow: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """An added request that the file never mentions must not be at fault for what the file has removed."""
    requests, details = flow.get("requests"), flow.get("details")
    if not isinstance(requests, dict) or not isinstance(details, dict):
        return flow
    for name in _ADDED["details"][0] - set(own.get("details") or ()):
        if name in details and not details.keys() >= set(details[name].get("any_of", ())):
            del details[name]
    for name in _ADDED["requests"][0] - set(own.get("requests") or ()):
        if name in requests and not details.keys() >= set(requests[name]["needs"]):
            del requests[name]
    for name, row in requests.items():
        if not isinstance(row, dict):
            continue
        written = (own.get("requests") or {}).get(name) or {}
        for field, known in (("optional", details), ("chases", [*requests, "any", "latest"])):
            if field not in written and isinstance(row.get(field), list):
                row[field] = [each for each in row[field] if each in known]
        if "instead" in row and "instead" not in written:
            row["instead"] = {state: other for state, other in row["instead"].items() if other in requests}
    return flow


def merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge, `null` removes, and a node given another type starts afresh."""
    if own.get("type", base.get("type")) != base.get("type"):
        return own
    whole = dict(base)
    for key, value in own.items():
        if value is None:
            whole.pop(key, None)
        elif merges(base.get(key), value):
            whole[key] = merged(base[key], value)
        else:
            whole[key] = value
    return whole


def merges(base: Any, own: Any) -> bool:
    return isinstance(base, dict) and isinstance(own, dict) and "parallel" not in own
