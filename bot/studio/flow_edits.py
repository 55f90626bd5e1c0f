"""Checking a flow's text, and saving it into the draft."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from bot.dialogue.service import DialogueService
from bot.flows import files, versions
from bot.studio import draft
from bot.studio.flow_changes import changed
from bot.studio.flow_views import form_of, graph_of, problems_of
from bot.studio.palette import outcomes_in
from bot.studio.wording import refuse_blank_texts
from bot.wire.flows import FlowChange, FlowEdit, FlowSetting, FlowView
from graph.engine.definition import Flow
from graph.flow.extending import extended
from graph.flow.faults import FlowInvalid
from graph.flow.load import flow_warnings, load_flow
from graph.flow.source import Source

# Stands where the command line names the file.
_NAME = "flow"
# Parsing YAML is slow, and every tab of the editor asks for the same text.
_REMEMBERED = 16


def examined(
    dialogues: DialogueService, source: str, settings: Sequence[FlowSetting] = (), changes: Sequence[FlowChange] = ()
) -> FlowView:
    """Blocks."""
    try:
        source = changed(source, settings, changes)
        return _view(dialogues, source)
    except FlowInvalid as invalid:
        data = _data(source)
        outcomes = outcomes_in(data or {}, dialogues.types)
        return FlowView(source=source, problems=problems_of(invalid.problems), data=data, outcomes=outcomes)


def sound(
    dialogues: DialogueService, source: str, settings: Sequence[FlowSetting] = (), changes: Sequence[FlowChange] = ()
) -> tuple[str, Flow]:
    """Blocks. Refuses with the words of `kefu flow check`."""
    refuse_blank_texts([*settings, *changes])
    try:
        source = changed(source, settings, changes)
        return source, _loaded(dialogues, source)
    except FlowInvalid as invalid:
        raise files.refusal_of(_NAME, invalid) from None


def save(conn: Connection, edit: FlowEdit, source: str, flow: Flow, author: str, side: str | None = None) -> None:
    """Into a side flow, or the main one."""
    draft.lock(conn)
    before = draft.flow_source(conn, side)
    draft.check_seen(edit.revision, draft.revision_of(before))
    # Stored now, so that a playground's paused ticket and an experiment can name it.
    versions.save(conn, flow, source, author, time.time())
    was = draft.side_flow(conn, side) if side else None
    draft.stage(conn, [(was, was.but(source=source)) if was else (before, source)], author)


@lru_cache(_REMEMBERED)
def _loaded(dialogues: DialogueService, source: str) -> Flow:
    return load_flow(source, dialogues.types, dialogues.tools.specs)


@lru_cache(_REMEMBERED)
def _view(dialogues: DialogueService, source: str) -> FlowView:
    flow, parsed = _loaded(dialogues, source), Source(source)
    graph, form = graph_of(flow, parsed), form_of(flow, dialogues.tools.specs)
    warnings, data = problems_of(flow_warnings(flow, parsed, dialogues.apps)), extended(parsed)
    outcomes = outcomes_in(data, dialogues.types)
    return FlowView(source=source, problems=[], warnings=warnings, graph=graph, form=form, data=data, outcomes=outcomes)


def _data(source: str) -> dict[str, Any] | None:
    try:
        return extended(Source(source))
    except FlowInvalid:
        return None
