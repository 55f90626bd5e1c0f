"""What a filled-in form changes in the flow. Whatever the form does not show stays as it is."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bot.studio.requests import details
from bot.studio.requests.forms import AMOUNT_FACT, written
from bot.studio.requests.pasted import examples_in
from bot.studio.requests.words import mid_sentence, new_name, refused, reworded
from bot.wire.flows import FlowChange
from bot.wire.request_forms import RequestFields
from graph.engine.definition import Flow
from graph.engine.tables import ORDER
from graph.flow.extending import inherited
from graph.interpret.told import KINDS
from graph.lang.catalogue import capitalised
from graph.reading import EntityKind, Intent, Request
from graph.shop import ACTION_TOOL
from graph.values import Language
from kb.text import phrasing_key

Row = dict[str, Any]


def changes_for(
    flow: Flow, before: RequestFields | None, after: RequestFields | None, language: Language
) -> list[FlowChange]:
    if before and before.name not in flow.tables.requests:
        # A colleague has removed it, so saving brings it back as the form has it.
        before = None
    if after is None:
        return list(_removal(flow, before.name)) if before and before.name else []
    _verify(flow, before, after, language)
    document = written(flow)
    name = (before or after).name or new_name(after.title, [*flow.tables.requests, *Request, "any", "latest"])
    old, shown = before or RequestFields(title=""), {each.name: each for each in before.details} if before else {}
    changes = []
    names: dict[str, str] = {}
    for detail in after.details:
        present = document["details"].get(detail.name)
        taken = [*document["details"], *names.values(), *inherited({"extends": "shop"})["details"], *EntityKind, *KINDS]
        names[detail.name] = detail.name if present else new_name(detail.label, [*taken, "reason"])
        was = (shown.get(detail.name) or details.form_of(flow, detail.name, language)) if present else None
        if (row := details.row_of(flow, present or {}, was, detail, language)) != present:
            changes.append(FlowChange(path=["details", names[detail.name]], value=row))
    row = document["requests"].get(name) or {"intent": Intent.CONSULT.value}
    row = row | dict(_fields(flow, row, old, after, names, language))
    changes.append(FlowChange(path=["requests", name], value={k: v for k, v in row.items() if v is not None}))
    return [*changes, *_unused(document, name, row, shown.keys() - names.keys())]


def _fields(
    flow: Flow, row: Row, old: RequestFields, new: RequestFields, names: dict[str, str], language: Language
) -> Iterator[tuple[str, Any]]:
    """None removes a field."""
    if new.title != old.title:
        yield "title", reworded(flow, row.get("title"), mid_sentence(new.title), language)
        if "offer" not in row or flow.words(row["offer"], language) == old.title:
            yield "offer", reworded(flow, row.get("offer"), capitalised(new.title), language)
    if new.examples != old.examples:
        yield "examples", examples_in(new.examples, row.get("examples", ())) or None
    for field, required in (("needs", True), ("optional", False)):
        listed = [names[each.name] for each in new.details if each.required == required]
        if listed != [each.name for each in old.details if each.required == required]:
            yield field, listed or None
    for field in ("team", "tool", "states", "window_days"):
        if getattr(new, field) != getattr(old, field):
            yield field, new.model_dump(mode="json")[field] or None
    if (new.tool, new.arguments) != (old.tool, old.arguments):
        renamed = {f"{{details.{shown}}}": f"{{details.{name}}}" for shown, name in names.items()}
        unshown = {key: value for key, value in row.get("arguments", {}).items() if not isinstance(value, str)}
        given = {key: renamed.get(value, value) for key, value in new.arguments.items() if value}
        yield "arguments", (unshown if new.tool == old.tool else {}) | given or None
    if (new.approval, new.below, new.tiers) != (old.approval, old.below, old.tiers) and new.approval != "other":
        yield "approval", False if new.approval == "never" else None
        ways: list[Row] = [{AMOUNT_FACT: {"below": details.figure(new.below)}}] if new.below else []
        ways += [{"tier": [tier.value for tier in new.tiers]}] if new.tiers else []
        yield "approval_unless", ways if new.approval == "unless" else None


def _verify(flow: Flow, before: RequestFields | None, form: RequestFields, language: Language) -> None:
    if not form.title:
        raise refused("no_title")
    others = (row for name, row in flow.tables.requests.items() if not before or name != before.name)
    titles = [phrasing_key(flow.words(row.title, language)) for row in others]
    if phrasing_key(form.title) in titles and not (before and before.title == form.title):
        raise refused("title_taken", title=form.title)
    if form.name not in set(Request) and not examples_in(form.examples) and (not before or before.examples):
        raise refused("no_examples")
    labels = [phrasing_key(each.label) for each in form.details]
    for detail, label in zip(form.details, labels, strict=True):
        if label and labels.count(label) > 1:
            raise refused("label_twice", label=detail.label)
    if form.approval == "unless" and not (form.below or form.tiers):
        raise refused("no_waiver")
    if _lacks_its_order(flow, form) and not (before and _lacks_its_order(flow, before)):
        raise refused("needs_order", label=flow.label(ORDER, language))


def _lacks_its_order(flow: Flow, form: RequestFields) -> bool:
    by_amount = form.approval == "unless" and form.below
    asked = (holder for each in form.details if each.required for holder in flow.holders(each.name))
    return bool(form.tool == ACTION_TOOL or form.states or form.window_days or by_amount) and ORDER not in asked


def _removal(flow: Flow, name: str) -> Iterator[FlowChange]:
    tables = flow.tables
    yield FlowChange(path=["requests", name], remove=True)
    if name in tables.menu:
        yield FlowChange(path=["menu"], value=[each for each in tables.menu if each != name])
    for intent, about in tables.intents.items():
        if about.request == name:
            yield FlowChange(path=["intents", intent, "request"], remove=True)
    for other, row in tables.requests.items():
        if other != name and name in row.chases:
            yield FlowChange(path=["requests", other, "chases"], value=[each for each in row.chases if each != name])
        for state in (state for state, instead in row.instead.items() if instead == name):
            yield FlowChange(path=["requests", other, "instead", state.value], remove=True)
    for node, settings in written(flow)["nodes"].items():
        for case, ways in (settings.get("cases") or {}).items():
            if isinstance(ways, list) and {"request": name} in ways and len(ways) > 1:
                left = [way for way in ways if way != {"request": name}]
                yield FlowChange(path=["nodes", node, "cases", case], value=left)
    yield from _unused(written(flow), name, {}, {*tables.requests[name].needs, *tables.requests[name].optional})


def _unused(document: Row, request: str, row: Row, dropped: set[str]) -> Iterator[FlowChange]:
    """A shop's own detail goes with the last mention of it."""
    for name in sorted(dropped & document["details"].keys()):
        rest = {"requests": document["requests"] | {request: row}, "details": document["details"] | {name: None}}
        mentions = re.findall(rf'["\.]{re.escape(name)}["}}]', json.dumps(document | rest, ensure_ascii=False))
        if len(mentions) - (name in rest["requests"]) == 1 and not details.is_built_in(name):
            yield FlowChange(path=["details", name], remove=True)
