"""Checking a flow's text, and saving it into the draft."""

import time
from collections.abc import Sequence
from functools import lru_cache

from sqlalchemy import Connection

from bot.dialogue.service import DialogueService
from bot.flows import files, versions
from bot.studio import draft
from bot.studio.flow_views import form_of, graph_of, problems_of
from bot.studio.yaml_edit import with_setting
from bot.wire.flows import FlowEdit, FlowSetting, FlowView
from graph.engine.definition import Flow
from graph.flow.load import flow_warnings, load_flow
from graph.flow.source import FlowInvalid, Source

# Stands where the command line names the file.
_NAME = "flow"
# Parsing YAML is slow, and every tab of the editor asks for the same text.
_REMEMBERED = 8


def examined(dialogues: DialogueService, source: str, settings: Sequence[FlowSetting] = ()) -> FlowView:
    """Blocks."""
    try:
        source = _with_settings(source, settings)
        return _view(dialogues, source)
    except FlowInvalid as invalid:
        return FlowView(source=source, problems=problems_of(invalid.problems))


def sound(dialogues: DialogueService, source: str, settings: Sequence[FlowSetting] = ()) -> tuple[str, Flow]:
    """Blocks. Refuses with the words of `kefu flow check`."""
    try:
        source = _with_settings(source, settings)
        return source, _loaded(dialogues, source)
    except FlowInvalid as invalid:
        raise files.refusal_of(_NAME, invalid) from None


def save(conn: Connection, edit: FlowEdit, source: str, flow: Flow, author: str) -> None:
    before = draft.opened(conn, draft.FLOW, edit.revision)
    # Stored now, so that a playground's paused ticket and an experiment can name it.
    versions.save(conn, flow, source, author, time.time())
    draft.stage(conn, [(before, source)], author)


@lru_cache(_REMEMBERED)
def _loaded(dialogues: DialogueService, source: str) -> Flow:
    return load_flow(source, dialogues.types, dialogues.tools.specs)


@lru_cache(_REMEMBERED)
def _view(dialogues: DialogueService, source: str) -> FlowView:
    flow, parsed = _loaded(dialogues, source), Source(source)
    graph, form = graph_of(flow, parsed), form_of(flow, dialogues.tools.specs)
    return FlowView(
        source=source, problems=[], warnings=problems_of(flow_warnings(flow, parsed)), graph=graph, form=form
    )


def _with_settings(source: str, settings: Sequence[FlowSetting]) -> str:
    for setting in settings:
        source = with_setting(source, setting.path, setting.value)
    return source
