"""The little of a turn's trace that reports need, which is kept after the trace is gone."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import groupby

from pydantic import TypeAdapter, ValidationError

from bot.insight import released_traces
from bot.insight.masking import mask
from graph.dialogue.commands import Chitchat, Command, GiveRating, Pick, Run
from graph.interpret.phrases import PHRASES
from graph.reading import CONFIRM_BELOW, Act
from graph.state.ticket import Awaited
from graph.state.turn import Trace, TraceStep
from graph.values import Value
from kb.text import normalise

LONGEST_QUESTION = 300
_LOOKUPS = {"knowledge", "miss"}
# "No thanks" and "never mind, thanks" are none of these.
_CONTENT = (Act.THANKS, Act.ACKNOWLEDGE, Act.YES, Act.GOODBYE)
_WORDING = {"model", "reason"}
_COMMAND: TypeAdapter[Command] = TypeAdapter(Command)


class Lookup(Value):
    """One question that was put to the knowledge base."""

    # Masked.
    text: str
    # answered, offered, missed, or handed_off.
    result: str
    closest: str | None = None


class TurnFacts(Value):
    flow_version: str = ""
    intent: str | None = None
    # The intent was too uncertain to act on, and no entry answered either.
    guessed: bool = False
    lookups: tuple[Lookup, ...] = ()
    # The message picked one of the choices just offered.
    picked: bool = False
    ran_flow: bool = False
    # What a run began to wait for.
    awaits: tuple[Awaited, ...] = ()
    solved: bool | None = None
    # The customer said thanks, and asked for nothing more.
    thanked: bool = False
    # Those that the turn began or went on with.
    requests: tuple[str, ...] = ()
    # A number from 1 to 5 that was typed alone. It is a rating if one had been asked for.
    score: int | None = None
    tokens: int = 0
    model_ms: float | None = None
    # The model worded the reply, and had nothing but the knowledge base to go on.
    worded: bool = False
    flags: tuple[str, ...] = ()
    sentiments: tuple[str, ...] = ()

    @property
    def questions(self) -> tuple[Lookup, ...]:
        """A bare "that's wrong" runs through the flow as a miss, but asks nothing."""
        return () if self.solved is False and self.intent is None else self.lookups


def facts_of(trace: Trace) -> TurnFacts:
    steps = trace.steps
    picked, score = _pick_and_score(trace)
    ran_flow = any(step.ticket_id for step in steps)
    modelled = [step for step in steps if step.tokens or "failure" in step.read or "failure" in step.changed]
    used_tools = any(step.read.get("calls") or step.type in ("tool", "tracking") for step in steps)
    confidence, answered = confidence_of(trace), any(step.decided == "answered" for step in steps)
    return TurnFacts(
        flow_version=trace.flow_version,
        intent=trace.intent if ran_flow else None,
        guessed=confidence is not None and confidence < CONFIRM_BELOW and not (answered or picked),
        lookups=() if picked else tuple(_lookups(steps)),
        picked=picked,
        sentiments=tuple(str(heard) for step in steps if (heard := step.changed.get("message_sentiment"))),
        ran_flow=ran_flow,
        awaits=tuple(awaited for step in steps if (awaited := step.awaits or released_traces.awaited(step))),
        solved=trace.solved,
        thanked=_thanked(trace),
        requests=tuple(dict.fromkeys(run.request for run in trace.runs if run.request)),
        score=score,
        tokens=sum(step.tokens for step in steps),
        model_ms=round(sum(step.ms for step in modelled)) if modelled else None,
        worded=not used_tools and any(step.type in _WORDING and "text" in step.read for step in steps),
        flags=tuple(dict.fromkeys("model_failed" if flag == "app_failed" else flag for flag in trace.flags)),
    )


def confidence_of(trace: Trace) -> float | None:
    """In the intent, by the layer that gave it."""
    if (commands := _commands(trace)) is None:
        return released_traces.confidence(trace)
    return next((command.confidence for command in commands if isinstance(command, Run)), None)


def _commands(trace: Trace) -> list[Command] | None:
    """None for a turn that interpreted no message, as none did in 0.1.0."""
    listed = [step.read.get("commands") for step in trace.steps if step.type == "interpret"]
    commands = []
    for fields in (fields for some in listed if isinstance(some, list) for fields in some):
        # A trace outlives the version that wrote it.
        with contextlib.suppress(ValidationError):
            commands.append(_COMMAND.validate_python(fields))
    return commands if listed else None


def _pick_and_score(trace: Trace) -> tuple[bool, int | None]:
    if (commands := _commands(trace)) is None:
        return released_traces.picked(trace), released_traces.score(trace)
    scores = (command.score for command in commands if isinstance(command, GiveRating))
    return any(isinstance(command, Pick) for command in commands), next(scores, None)


def _thanked(trace: Trace) -> bool:
    acts = [command.act if isinstance(command, Chitchat) else None for command in _commands(trace) or ()]
    if not acts or any(act not in _CONTENT for act in acts):
        return False
    heard = normalise(" ".join(str(step.read.get("text", "")) for step in trace.steps if step.type == "understand"))
    if PHRASES["gives_up"].search(heard):
        return False
    return Act.THANKS in acts or PHRASES["act_thanks"].search(heard) is not None


def _lookups(steps: Sequence[TraceStep]) -> Iterator[Lookup]:
    heard = ""
    for _, of_run in groupby(steps, key=lambda step: step.ticket_id):
        run = list(of_run)
        heard = next((str(step.read.get("text", "")) for step in run if step.type == "understand"), heard)
        lookup = next((step for step in run if step.type in _LOOKUPS), None)
        # An entry that is marked for a person has done its job.
        if lookup and lookup.decided not in ("needs_person", "not_helped"):
            text = as_kept(str(lookup.read.get("question") or heard))
            yield Lookup(text=text, result=_result(run), closest=_closest(lookup))


def as_kept(question: str) -> str:
    return mask(question[: 2 * LONGEST_QUESTION])[:LONGEST_QUESTION].replace("\0", "")


def _result(run: Sequence[TraceStep]) -> str:
    if any(step.type == "handoff" for step in run):
        return "handed_off"
    if any(step.decided == "answered" for step in run):
        return "answered"
    return "offered" if any(step.decided == "offered" for step in run) else "missed"


def _closest(lookup: TraceStep) -> str | None:
    match lookup.read:
        case {"decision": "answer" | "choices", "candidates": [{"id": str(entry_id)}, *_]}:
            return entry_id
    return None
