"""Holds commands to the flow and the state, whoever interpreted the message."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from graph.dialogue import commands as c
from graph.dialogue.view import View
from graph.engine.tables import ORDER, DetailSpec, Rules
from graph.model.numerals import lone_number
from graph.reading import PERSON_FOR, Entity, EntityKind
from graph.state.ticket import Awaited, Ticket
from graph.values import TicketId

MOST_COMMANDS = 6
_LONGEST_VALUE = 300
_LEAST_DIGITS = 4
_NUMBERS = {EntityKind.ORDER, EntityKind.TRACKING, EntityKind.PHONE, EntityKind.NUMBER}


@dataclass(frozen=True, slots=True)
class StatedValues:
    """What the message holds, for checking values against."""

    text: str
    # As the finder spells them, which may differ from how they were typed.
    entities: tuple[Entity, ...] = ()


class Checked(NamedTuple):
    commands: tuple[c.Command, ...]
    # Why a command, or a detail of one, was dropped.
    refused: tuple[str, ...]


async def validate(commands: Sequence[c.Command], evidence: StatedValues, view: View) -> Checked:
    kept: list[c.Command] = []
    refused = [f"{command.command}: too many commands" for command in commands[MOST_COMMANDS:]]
    for command in commands[:MOST_COMMANDS]:
        if fault := next(_faults(command, view), None):
            refused.append(f"{command.command}: {fault}")
            continue
        faults = await _detail_faults(command, evidence, view)
        refused += [f"{command.command}: {name} {fault}" for name, fault in faults.items()]
        if (checked := _without(command, set(faults), view) if faults else command) and checked not in kept:
            kept.append(checked)
    return Checked(tuple(kept), tuple(refused))


def _faults(command: c.Command, view: View) -> Iterator[str]:
    named: list[TicketId | None] = [vars(command).get("ticket"), vars(command).get("like")]
    if any(each and each not in view.tickets for each in (*named, *vars(command).get("tickets", ()))):
        yield "there is no such ticket"
    flow, ticket = _flow_and_ticket(command, view)
    if (request := vars(command).get("request")) and request not in flow.tables.requests:
        yield f"the flow has no request {request}"
    question = view.question_of(named[0])
    awaited = question.awaited if question else None
    match command:
        case c.RequestHandoff() if command.intent not in PERSON_FOR:
            yield f"{command.intent} fetches no person"
        case c.AskProducts() | c.Bargain() if not view.catalogue:
            yield "there is no catalogue"
        case c.Pick() if command.choice not in [offer.text for offer in view.offers]:
            yield "that was not offered"
        case c.Confirm() | c.Decline() if awaited is not Awaited.CONFIRMATION:
            yield "no confirmation is open"
        case c.Confirm() if question and not question.seen:
            yield "the customer has not seen the question"
        case c.SetDetail() | c.CannotAnswer() if ticket and awaited not in (Awaited.DETAIL, Awaited.CONFIRMATION):
            yield "no question is open"
        case c.AnswerReviewer() if awaited is not Awaited.INFORMATION:
            yield "the reviewer has asked nothing"
        case c.GiveFeedback() if ticket and awaited is not Awaited.FEEDBACK:
            yield "the ticket has no outcome to judge"
        case c.CorrectDetail() | c.SwitchRequest() | c.NameOrder() if ticket and not ticket.findings.request:
            yield "the ticket is for no request"
        case c.CorrectDetail() if ticket and not ticket.findings.details.keys() >= set(command.wrong):
            yield "the ticket has no such detail"
        case c.GiveRating() if not (view.dialogue.rating_asked or view.follow_ups):
            yield "no rating was asked for"


def _flow_and_ticket(command: c.Command, view: View) -> tuple[Rules, Ticket | None]:
    ticket = view.tickets.get(vars(command).get("ticket") or TicketId(""))
    return view.flow_of(ticket) if ticket else view.flow, ticket


async def _detail_faults(command: c.Command, evidence: StatedValues, view: View) -> dict[str, str]:
    details: c.Details = vars(command).get("details", {})
    faults = {}
    for name, value in details.items():
        flow = _flow_and_ticket(command, view)[0]
        row = flow.tables.details.get(name)
        if row is None or row.any_of:
            faults[name] = "is no detail of the flow"
        elif _is_known(name, value, view):
            continue
        elif not (_stands_in(value, evidence) or (row.number and value == lone_number(evidence.text))):
            if name != ORDER or value not in [order.id for order in await view.orders()]:
                faults[name] = "does not stand in the message"
        elif value not in flow.choices(name) and not _fits(name, value, row, evidence):
            faults[name] = "does not fit"
    return faults


def _is_known(name: str, value: str, view: View) -> bool:
    """Offered as a choice, or given earlier."""
    held = (view.dialogue.loose, *(ticket.findings.details for ticket in view.tickets.values()))
    offered = (choice.text for question in view.questions if name in question.asked for choice in question.choices)
    return value in offered or any(details.get(name) == value for details in held)


def _stands_in(value: str, evidence: StatedValues) -> bool:
    if any(entity.value == value for entity in evidence.entities):
        return True
    value, text = (unicodedata.normalize("NFKC", each).casefold() for each in (value, evidence.text))
    if not value.strip():
        return False
    # A piece of a longer number is not that number.
    pieces = text.split(value)
    return any(
        not _joined(before[-1:], value[0]) and not _joined(value[-1], after[:1]) for before, after in pairwise(pieces)
    )


def _joined(left: str, right: str) -> bool:
    return left.isdigit() and right.isdigit()


def _fits(name: str, value: str, row: DetailSpec, evidence: StatedValues) -> bool:
    if len(value) > _LONGEST_VALUE or not row.admits(value):
        return False
    if row.free_text or row.finder or row.verbatim or row.number:
        return True
    if not row.takes:
        return not row.choices
    if kinds := {entity.kind for entity in evidence.entities if entity.value == value}:
        return not kinds.isdisjoint({name, *row.takes})
    return _NUMBERS.isdisjoint(row.takes) or sum(map(str.isdigit, value)) >= _LEAST_DIGITS


def _without(command: c.Command, names: set[str], view: View) -> c.Command | None:
    """A request goes on without a bad detail, and asks for it. A command that was only that detail does not."""
    details: c.Details = vars(command).get("details", {})
    left = {name: value for name, value in details.items() if name not in names}
    if left or not isinstance(command, c.SetDetail | c.CorrectDetail | c.NameOrder):
        return command.but(details=left)
    question = view.question_of(command.ticket)
    if question and (asked := names & set(question.asked)):
        return c.CannotAnswer(ticket=question.ticket.id, invalid=min(asked))
    return None
