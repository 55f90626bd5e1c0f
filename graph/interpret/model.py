"""The language model as an interpreter. It returns the local interpreter's commands, but for the one that says yes."""

import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any

import yaml

from graph.dialogue import commands as c
from graph.dialogue.validate import MOST_COMMANDS
from graph.dialogue.view import View
from graph.engine.ports import Comprehension
from graph.interpret.local.evidence import Situation
from graph.interpret.message import ParsedMessage
from graph.interpret.reader import urgency_of
from graph.interpret.shopping import propose as shopping
from graph.interpret.slots import details_in
from graph.interpret.thread import STRENGTH, Asked
from graph.model.messages import build_messages
from graph.model.parsing import as_flag, as_text, find_object
from graph.model.port import ModelFailed, ModelFailure, ModelTurn, object_of
from graph.model.values import Question
from graph.reading import CONFIRM_BELOW, PERSON_FOR, Act, Intent, Mode
from graph.values import Language, TicketId

_MAX_QUESTION = 200
_ORDERS_SHOWN = 10
_ACTS = (Act.GREETING, Act.THANKS, Act.ACKNOWLEDGE, Act.GOODBYE, Act.SMALL_TALK)
_GLOSSARY: Mapping[str, dict[str, str]] = yaml.safe_load(files(__package__).joinpath("glossary.yaml").read_bytes())


class Unsure(Exception):
    """The model would not stand by its reading."""


async def ask_model(
    model: ModelTurn, question: Question, situation: Situation, comprehension: Comprehension, *, is_open: bool
) -> tuple[list[c.Command], list[str]]:
    """Its commands, yet to be validated, and why others could not be read. Raises `ModelFailed` and `Unsure`.

    `is_open` says that the local interpreter has made no more of the message than a question.
    """
    message, asked, view = situation.message, situation.asked, situation.view
    known = await _what_is_open(view, question.language)
    messages = build_messages(view.flow.tables.prompts.understand, question, known)
    completion = await model.complete(messages, temperature=0, schema=_schema(view))
    answer = find_object(completion.text, "commands", "intent")
    written = answer.get("commands") if "commands" in answer else [_from_an_intent(answer)]
    if not isinstance(written, list):
        raise ModelFailed(ModelFailure.UNREADABLE, "its commands are no list")
    # A bare intent cannot answer, correct or withdraw, so it must not overrule a reading that does.
    if (confidence := _confidence(answer.get("confidence"))) < CONFIRM_BELOW or not ("commands" in answer or is_open):
        raise Unsure
    commands, refused = [], []
    base, alone = c.Run(confidence=confidence), len(written) == 1
    for fields in written[: 2 * MOST_COMMANDS]:
        try:
            command = _command(fields if isinstance(fields, dict) else {}, base, alone, message, view)
        except ValueError as error:
            refused.append(str(error))
            continue
        if isinstance(command, c.AskKnowledge):
            command = await _with_question(command, asked, not alone, question, comprehension)
        commands.append(command)
    return commands, refused


async def _what_is_open(view: View, language: Language) -> dict[str, object]:
    flow, tables, question = view.flow, view.flow.tables, view.question
    numbers = {ticket: str(number) for number, ticket in enumerate(view.tickets, 1)}
    requests = {
        name: {"is": row.description or _GLOSSARY["requests"].get(name, name), "details": flow.wanted(name)}
        for name, row in tables.requests.items()
    }
    described = {name: row.description for name, row in tables.intents.items() if row.description}
    tickets = [
        {
            "ticket": numbers[ticket.id],
            "request": ticket.findings.request or ticket.findings.intent,
            "details": ticket.findings.details,
            "status": ticket.outcome.result or ticket.outcome.status,
        }
        for ticket in view.tickets.values()
    ]
    return {
        "Commands": _commands(view),
        "Intents": _GLOSSARY["intents"] | described,
        "Requests": requests,
        "Details": {name: flow.label(name, language) for name, row in tables.details.items() if not row.any_of},
        "Tickets": tickets,
        "Open question": question
        and {
            "ticket": numbers[question.ticket.id],
            "text": question.pause.prompt and question.pause.prompt.text,
            "asks for": question.asked or question.awaited,
        },
        "Choices on show": [offer.text for offer in view.offers],
        "The customer's orders": [
            {"order": order.id, "goods": order.title, "state": order.state}
            for order in (await view.orders())[:_ORDERS_SHOWN]
        ],
        "Subject": view.dialogue.subject.model_dump(exclude_defaults=True),
    }


def _commands(view: View) -> dict[str, str]:
    return _GLOSSARY["commands"] | (_GLOSSARY["selling"] if view.catalogue else {})


def _schema(view: View) -> dict[str, object]:
    text, flag, tables = {"type": "string"}, {"type": "boolean"}, view.flow.tables
    command = object_of(
        command={"enum": list(_commands(view))},
        request={"enum": list(tables.requests)} if tables.requests else text,
        details=object_of(**dict.fromkeys(tables.details, text)) | {"required": []},
        wrong={"type": "array", "items": text},
        **dict.fromkeys(("ticket", "intent", "question", "choice", "act"), text),
        **dict.fromkeys(("fault", "solved", "misunderstood", "also", *["bulk"] * bool(view.catalogue)), flag),
    )
    return object_of(
        commands={"type": "array", "items": command | {"required": ["command"]}}, confidence={"type": "number"}
    )


def _from_an_intent(answer: Mapping[str, Any]) -> dict[str, Any]:
    """A flow's own prompt may ask for one intent, with a request, entities and a question."""
    intent = as_text(answer["intent"]).casefold()
    command = "handoff" if intent in PERSON_FOR else "start_request" if answer.get("request") else "ask_knowledge"
    return {**answer, "command": command, "details": answer.get("entities")}


def _command(fields: Mapping[str, Any], base: c.Run, alone: bool, message: ParsedMessage, view: View) -> c.Command:
    name, request = as_text(fields.get("command")).casefold(), as_text(fields.get("request")).casefold()
    details = dict(_details(fields.get("details")))
    if name in ("start_request", "ask_status", "ask_knowledge", "handoff"):
        return _run(name, request, fields, base.but(details=details), alone, message, view)
    if name in _GLOSSARY["selling"] and view.catalogue:
        return shopping.from_the_model(
            name, as_text(fields.get("question")), as_flag(fields.get("bulk")), message, view
        )
    ticket = _ticket(fields.get("ticket"), view)
    unchecked = _unchecked(details, message, view)
    match name:
        case "pick":
            return c.Pick(choice=as_text(fields.get("choice")))
        case "chitchat":
            return c.Chitchat(act=next((act for act in _ACTS if act == fields.get("act")), Act.SMALL_TALK))
        case "feedback":
            judged = view.follow_ups[0].ticket.id if view.follow_ups and view.dialogue.answered is None else None
            solved, misunderstood = as_flag(fields.get("solved")), as_flag(fields.get("misunderstood"))
            return c.GiveFeedback(ticket=judged, solved=solved, misunderstood=misunderstood, remark=not solved)
        case "set_detail" if details:
            return c.SetDetail(ticket=ticket, details=details, unchecked=unchecked, remark=bool(message.reading.parts))
        case "withdraw":
            return c.Withdraw(tickets=(ticket,) if ticket else ())
        case "correct_detail" if ticket:
            wrong = fields.get("wrong")
            names = tuple(as_text(each) for each in wrong if each not in details) if isinstance(wrong, list) else ()
            return c.CorrectDetail(ticket=ticket, details=details, unchecked=unchecked, wrong=names)
        case "switch_request" if ticket:
            return c.SwitchRequest(ticket=ticket, request=request or "?")
        case "add_note" if ticket:
            return c.AddNote(ticket=ticket, details=details)
        case "decline" if ticket:
            return c.Decline(ticket=ticket)
        case "cannot_answer" if ticket:
            return c.CannotAnswer(ticket=ticket, remark=True)
    raise ValueError(
        f"{name[:40] or 'a command'}: " + ("incomplete" if name in _GLOSSARY["commands"] else "not allowed")
    )


def _run(
    name: str, request: str, fields: Mapping[str, Any], run: c.Run, alone: bool, message: ParsedMessage, view: View
) -> c.Command:
    flow, intent = view.flow, as_text(fields.get("intent")).casefold()
    if name in ("start_request", "ask_status"):
        request = request or (flow.chasing if name == "ask_status" else None) or "?"
        intent = row.intent if (row := flow.request(request)) else Intent.CONSULT
        run = run.but(intent=intent, urgency=urgency_of(intent, Mode.DO, message.normalised), question=message.text)
        # What the model has left out, the finder may have found.
        found = details_in(message.text, message.entities, flow.wanted(request), flow) if alone else {}
        run, unchecked = run.but(details=found | run.details), _unchecked(run.details, message, view)
        more: dict[str, Any] = {"request": request, "also": as_flag(fields.get("also")), "unchecked": unchecked}
        if flow.only_asks(request):
            return c.AskStatus(**dict(run), **more, not_received=message.mentions("not_received"))
        return c.StartRequest(**dict(run), **more)
    intent = intent or (Intent.HUMAN if name == "handoff" else Intent.CONSULT)
    if intent not in (*Intent, *flow.tables.intents):
        raise ValueError(f"{name}: there is no intent {intent[:40]}")
    run = run.but(intent=intent, urgency=urgency_of(intent, None, message.normalised), question=message.text)
    if name == "handoff" or intent in PERSON_FOR:
        return c.RequestHandoff(**dict(run))
    about = request if flow.request(request) else None
    return c.AskKnowledge(
        **dict(run.but(question=as_text(fields.get("question")))),
        request=about,
        mode=Mode.ASK if about else None,
        fault=as_flag(fields.get("fault")),
        statement=not message.reading.question,
    )


async def _with_question(
    command: c.AskKnowledge, own: Asked, one_of_several: bool, said: Question, comprehension: Comprehension
) -> c.AskKnowledge:
    """No guard sees a sure match, so a rewrite may only settle what the customer's own words point to."""
    text, written = command.question, " ".join([said.text, *(each.text for each in said.history)])
    # One that brings in a number of its own is about something else.
    if text and len(text) <= _MAX_QUESTION and set(re.findall(r"\d+", text)) <= set(re.findall(r"\d+", written)):
        match = await comprehension.match(text)
        pointed_to = own.match.candidates if one_of_several or said.history else own.match.choices
        settles = STRENGTH[match.decision] > STRENGTH[own.match.decision]
        quoted = one_of_several and text in said.text
        if quoted or (settles and match.candidates[0].entry.id in [each.entry.id for each in pointed_to]):
            return command.but(question=text, continues=own.continues)
    return command.but(question=own.question, continues=own.continues)


def _unchecked(details: c.Details, message: ParsedMessage, view: View) -> tuple[str, ...]:
    """Only what the finder has recognised is filed unseen."""
    found, rows = {entity.value for entity in message.entities}, view.flow.tables.details
    return tuple(
        name for name, value in details.items() if name in rows and rows[name].show_back and value not in found
    )


def _ticket(named: object, view: View) -> TicketId | None:
    """The one in hand, unless another is named."""
    if named in (None, ""):
        ticket = view.in_hand or next(reversed(view.opened), None)
        return ticket.id if ticket else None
    numbers = {str(number): ticket for number, ticket in enumerate(view.tickets, 1)}
    return numbers.get(str(named), TicketId("unknown"))


def _details(given: object) -> Iterator[tuple[str, str]]:
    for name, values in given.items() if isinstance(given, dict) else ():
        value = next(iter(values), None) if isinstance(values, list) else values
        if text := str(value) if type(value) in (int, float) else as_text(value):
            yield as_text(name)[:40], text


def _confidence(value: object) -> float:
    try:
        number = float(str(value).rstrip("%"))
    except ValueError:
        return 0
    return number if 0 <= number <= 1 else number / 100 if 1 < number <= 100 else 0
