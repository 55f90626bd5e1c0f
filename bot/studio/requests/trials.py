"""Trying a form's examples and details as they are typed, by real turns of the draft.

Learning an example takes seconds. So a turn is told what the classifier will make of it, and all else is as it will be.
"""

import asyncio
import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from bot.studio.requests import details
from bot.studio.requests.forms import written
from bot.studio.requests.pasted import examples_in
from bot.studio.sandbox import Sandbox
from bot.wire.request_forms import DetailTrial, DetailVerdict, ExampleFate, ExampleFates, ExamplesTrial
from graph.engine.definition import Flow
from graph.engine.ports import Comprehension
from graph.engine.tables import RequestRow
from graph.flow.load import load_flow
from graph.interpret.courtesy import core_of
from graph.lang.catalogue import capitalised
from graph.reading import Intent, Mode, Part, Reading, Request
from graph.rehearsal import Rehearsal
from graph.state.inputs import CustomerMessage
from graph.state.turn import Customer, TurnResult
from graph.values import Language
from kb.match import Match
from kb.where import Location

MOST_TRIED = 40
_LONGEST = 200
_TRIED = "tried"
_LEARNT = 0.95


@dataclass(frozen=True)
class _Taught:
    """Reads these examples as the classifier will, once it has learnt them."""

    usual: Comprehension
    examples: Collection[str]
    intent: str
    request: str

    def at(self, location: Location) -> Self:
        return replace(self, usual=self.usual.at(location))

    async def read(self, text: str) -> Reading:
        return self._learnt(text, await self.usual.read(text))

    async def match(self, text: str) -> Match:
        return await self.usual.match(text)

    async def skim(self, text: str) -> tuple[Reading, Match]:
        reading, match = await self.usual.skim(text)
        return self._learnt(text, reading), match

    def _learnt(self, text: str, reading: Reading) -> Reading:
        # The rules come before any example, except that a shop's own request outweighs a demand for a built-in one.
        ruled = reading.layer == "rules" and not (reading.request and self.request not in set(Request))
        if ruled or text not in self.examples:
            return reading
        verdict: dict[str, Any] = {"intent": self.intent, "confidence": _LEARNT, "request": self.request}
        verdict |= {"mode": Mode.DO, "fault": False, "rivals": ()}
        part = Part(text=reading.text, entities=reading.entities, **verdict)
        return reading.model_copy(update=verdict | {"layer": "examples", "act": None, "parts": (part,)})


async def fates_of(sandbox: Sandbox, flow: Flow, trial: ExamplesTrial) -> ExampleFates:
    """`flow` is the one being edited, and `sandbox` the draft."""
    name, row = trial.request or "", flow.request(trial.request)
    examples = examples_in(trial.examples, row.examples if row else ())
    tried = [example[:_LONGEST] for example in examples[:MOST_TRIED]]
    today = replace(sandbox.with_model(None), flow=flow)
    if not tried:
        # A draft's first turn is slow, so it is taken while the form is still empty.
        await _talk(today, trial.language).say(flow.words("ask.order", trial.language))
    if row is None:
        name, row = f"+{_TRIED}", RequestRow(intent=Intent.CONSULT, title=_TRIED)
    tables = flow.tables.but(requests=flow.tables.requests | {name: row})
    taught = _Taught(today.ports.comprehension, {core_of(text).text for text in tried}, row.intent, name)
    then = replace(today, flow=replace(flow, tables=tables), ports=replace(today.ports, comprehension=taught))

    async def fate(text: str) -> ExampleFate:
        now, later = [await _talk(each, trial.language).say(text) for each in (today, then)]
        went = await _where(now, text, name, today, trial.language)
        return ExampleFate(text=text, **went, taken=name in _started(later))

    return ExampleFates(items=await asyncio.gather(*map(fate, tried)), count=len(examples))


async def _where(result: TurnResult, text: str, own: str, sandbox: Sandbox, language: Language) -> dict[str, Any]:
    flow = sandbox.flow
    kinds = {command["command"] for command in _commands(result)}
    if started := _started(result):
        title = capitalised(flow.words(flow.tables.requests[started[0]].title, language))
        return {"now": "own"} if own in started else {"now": "request", "rival": title}
    if answer := next((reply.entry_id for reply in result.replies if reply.entry_id), None):
        candidates = (await sandbox.ports.comprehension.match(core_of(text).text)).candidates
        return {
            "now": "entry",
            "rival": next((c.entry.label(language) for c in candidates if c.entry.id == answer), ""),
        }
    if result.handoff or "handoff" in kinds:
        return {"now": "person"}
    if kinds & {"ask_products", "bargain"}:
        return {"now": "goods"}
    for offer in result.dialogue.offers:
        if offer.findings and (offer.findings.entry_id or offer.findings.request not in (None, own)):
            return {"now": "guess", "rival": offer.text}
    return {"now": "nothing" if "ask_knowledge" in kinds else "talk"}


async def verdict_on(sandbox: Sandbox, flow: Flow, trial: DetailTrial) -> DetailVerdict:
    """The reply is given to a request that needs this detail alone."""
    document, form = written(flow), trial.detail
    present = document["details"].get(form.name)
    name, was = (form.name, details.form_of(flow, form.name, trial.language)) if present else (_TRIED, None)
    alone = {
        "name": _TRIED,
        "start": "ask",
        "texts": document.get("texts", {}),
        "details": document["details"] | {name: details.row_of(flow, present or {}, was, form, trial.language)},
        "requests": {_TRIED: {"intent": Intent.CONSULT, "title": form.label, "needs": [name]}},
        "nodes": {
            "ask": {"type": "ask", "next": {"complete": "kept", "gave_up": "end"}},
            "kept": {"type": "review", "next": "end"},
        },
    }
    asking = await asyncio.to_thread(load_flow, json.dumps(alone, ensure_ascii=False))
    talk = _talk(replace(sandbox.with_model(None), flow=asking), trial.language)
    await talk.take(CustomerMessage(text=form.label, request=_TRIED))
    result = await talk.say(trial.reply)
    held = (ticket.findings.details for ticket in talk.tickets.values())
    values = [given[holder] for given in held for holder in asking.holders(name) if holder in given]
    return DetailVerdict(value=" ".join(values)) if values else DetailVerdict(said=[r.text for r in result.replies])


def _talk(sandbox: Sandbox, language: Language) -> Rehearsal:
    return Rehearsal(sandbox.take_turn, Customer(locale=language))


def _commands(result: TurnResult) -> list[dict[str, Any]]:
    read: list[Any] = [step.read for step in result.trace.steps if step.type == "interpret"]
    return [command for each in read for command in each["commands"]]


def _started(result: TurnResult) -> list[str]:
    return [each["request"] for each in _commands(result) if each["command"] in ("start_request", "ask_status")]
