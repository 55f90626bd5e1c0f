"""A rehearsal as lines of text: what is typed in `kefu chat`, and what is shown."""

import json
from collections.abc import Iterator

from graph.rehearsal import Move, NotNow, Rehearsal
from graph.state.turn import TurnResult
from graph.values import Holder, Verdict

HELP = (
    "Type as the customer, or /button. As the agent: /approve, /reject, /escalate or /request_info, each with a note; "
    "/release; /close. As the shop: /ok or /fail REASON. /wait HOURS lets time pass. /quit ends."
)


async def answer(line: str, talk: Rehearsal, trace: bool) -> list[str]:
    try:
        return list(_lines(await talk.make(_move(line, talk)), trace))
    except NotNow as error:
        return [f"({error})"]


def _move(line: str, talk: Rehearsal) -> Move:
    command, _, rest = line.partition(" ")
    match command:
        case "/button":
            return Move(button=True)
        case "/approve" | "/reject" | "/escalate" | "/request_info":
            return Move(decide=Verdict(command[1:]), note=rest)
        case "/release" | "/close":
            return Move(release="released" if command == "/release" else "closed")
        case "/ok" | "/fail":
            return Move(write="ok" if command == "/ok" else "failed", note=rest)
        case "/wait" if rest.isdecimal() and int(rest):
            return Move(wait_hours=int(rest))
    if line.startswith("/"):
        raise NotNow(HELP)
    if talk.holder is Holder.QUEUED:
        raise NotNow("a person has the conversation; /release gives it back")
    return Move(say=(line,))


def _lines(result: TurnResult, trace: bool) -> Iterator[str]:
    for step in result.trace.steps if trace else ():
        yield f"  . {step.node} ({step.type}): {step.decided}, {step.ms:.1f} ms"
    for reply in result.replies:
        yield f"[{reply.kind}] {reply.text}"
        for choice in reply.choices:
            order = choice.order
            yield f"  * {choice.text}" + (f"  {order.title}, {order.status}, {order.amount}" if order else "")
    for outline in (ticket.outline() for ticket in result.tickets):
        yield f"(ticket {outline.reference}: {outline.status}, {outline.team}, priority {outline.priority})"
    for effect in result.effects:
        yield f"(would call {effect.tool} with {json.dumps(effect.arguments, ensure_ascii=False)})"
    if handoff := result.handoff:
        yield f"(handoff to {handoff.team}: {handoff.reason}, priority {handoff.priority})"
