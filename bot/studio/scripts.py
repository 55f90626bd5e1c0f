"""A real conversation as moves that can be made again, each with what the bot said to it."""

import json
from collections import defaultdict

from pydantic import TypeAdapter
from sqlalchemy import Connection

from bot.store import log
from bot.store.conversations import ConversationRow
from bot.wire.chat import PageContext
from bot.wire.trials import (
    LONGEST_UTTERANCE,
    LONGEST_WAIT_HOURS,
    CaseScript,
    CaseStep,
    TrialCustomer,
    TrialMove,
    TrialReply,
)
from graph.state.inputs import ButtonPressed, CustomerMessage, Decided, EffectFinished, Input, Released, TimerFired
from graph.values import Kind

# Of a long conversation, only the end is taken.
_MOST_INPUTS = 50
_HOUR_S = 3600
# Makes up for rounding, so that a timer which was due then is due again.
_MARGIN_HOURS = 0.02
_INPUT: TypeAdapter[Input] = TypeAdapter(Input)


def script_of(conn: Connection, conversation: ConversationRow) -> CaseScript:
    entries = log.whole(conn, conversation.id)
    inputs = [one for one in entries if one.input and one.position <= conversation.handled_through][-_MOST_INPUTS:]
    said: dict[int | None, list[TrialReply]] = defaultdict(list)
    for row in (one for one in entries if inputs and one.turn and one.turn >= inputs[0].position):
        choices = [choice["text"] for choice in json.loads(row.extras or "{}").get("choices") or ()]
        said[row.turn].append(TrialReply(kind=row.kind, text=row.text, choices=choices, entry_id=row.entry_id))

    steps: list[CaseStep] = []
    handed_off = False
    clock = previous = inputs[0].at if inputs else 0.0
    for row in inputs:
        given, replies = _INPUT.validate_json(row.input or ""), said[row.position]
        timer = isinstance(given, TimerFired)
        if timer or row.at - previous >= _HOUR_S:
            hours = min(round(max(row.at - clock, 0) / _HOUR_S + _MARGIN_HOURS, 2), LONGEST_WAIT_HOURS)
            steps.append(CaseStep(move=TrialMove(wait_hours=hours), replies=replies if timer else []))
            clock = row.at
        previous = row.at
        # An agent who stepped in unasked is no part of the script, so neither is their leaving.
        if (move := _move(given)) and (handed_off or not move.release):
            handed_off = handed_off and not move.release
            if move.say and steps and steps[-1].move.say and not steps[-1].replies:
                # A burst, which one turn took.
                move = TrialMove(say=(*steps.pop().move.say, *move.say))
            steps.append(CaseStep(move=move, replies=replies))
        if move or timer:
            handed_off = handed_off or any(reply.kind is Kind.HANDOFF for reply in replies)

    context = PageContext.model_validate_json(conversation.context) if conversation.context else None
    customer = TrialCustomer(
        id=conversation.customer_id,
        tier=conversation.tier,
        locale=conversation.language,
        context_order_id=context.order_id if context else None,
        channel=conversation.channel,
        page=context.url or "" if context else "",
        fields=context.fields if context else {},
    )
    return CaseScript(customer=customer, steps=steps)


def _move(given: Input) -> TrialMove | None:
    match given:
        case CustomerMessage(text=text) if text:
            return TrialMove(say=(text[:LONGEST_UTTERANCE],))
        case ButtonPressed():
            return TrialMove(button=True)
        case Decided():
            return TrialMove(decide=given.verdict, note=given.note[:LONGEST_UTTERANCE])
        case EffectFinished():
            return TrialMove(write=given.outcome, note=given.error[:LONGEST_UTTERANCE].replace("\0", ""))
        case Released():
            return TrialMove(release=given.how)
    return None
