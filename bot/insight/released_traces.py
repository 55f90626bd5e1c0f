"""Facts from a trace that 0.1.0 stored, which has neither commands nor a step's `awaits`. Its wording is frozen."""

from graph.state.ticket import Awaited
from graph.state.turn import Trace, TraceStep

_WAITS = {f"wait for {awaited}": awaited for awaited in Awaited}


def awaited(step: TraceStep) -> Awaited | None:
    return _WAITS.get(step.decided)


def confidence(trace: Trace) -> float | None:
    readings = [step.changed.get("confidence") for step in trace.steps if step.node == "understand"]
    confidences = [one for one in readings if isinstance(one, int | float)]
    return confidences[-1 if trace.layer == "model" else 0] if confidences else None


def picked(trace: Trace) -> bool:
    return any(step.type == "router" and step.decided.startswith("picked") for step in trace.steps)


def score(trace: Trace) -> int | None:
    typed = next((step.changed.get("rating") for step in trace.steps if step.type == "understand"), None)
    return typed if isinstance(typed, int) and not any(step.ticket_id for step in trace.steps) else None
