"""Play conversations on what is live and on the draft, side by side.

The draft is compared with today's live bot and not with what was said then, so only the draft's doing shows.
"""

import re
import time
from typing import NamedTuple

from sqlalchemy import Connection, exists

from bot.dialogue.service import DialogueService
from bot.store import conversations
from bot.store.paging import cursor_after, newest_first
from bot.store.tables import conversations as tables
from bot.studio import cases
from bot.studio.same_answers import SameAnswers
from bot.studio.sandbox import Sandbox, Sandboxes, sandboxes
from bot.studio.scripts import script_of
from bot.studio.talk import Talk
from bot.wire.trials import CaseScript, CaseStep, ReplayPage, ReplayRequest, ReplayResult, ReplayStep, TrialOutcome
from graph.state.ticket import REFERENCE_PREFIX

_PAGE_S = 3
_LONGEST_NAME = 60
_REFERENCE = re.compile(rf"{REFERENCE_PREFIX}[A-Z0-9]{{8}}")


class _Recording(NamedTuple):
    id: str
    # A conversation has none, and is called by the message whose reply changes.
    name: str | None
    script: CaseScript
    # Where the page after this recording starts.
    cursor: str


async def replay(dialogues: DialogueService, request: ReplayRequest) -> ReplayPage:
    both = await sandboxes(dialogues)
    recordings, more = await dialogues.db.read(_saved if request.of == "cases" else recent, request)
    deadline = time.monotonic() + _PAGE_S
    results = []
    for recording in recordings:
        results.append(await _compared(recording, both, request))
        if time.monotonic() > deadline and recording is not recordings[-1]:
            more = recording.cursor
            break
    return ReplayPage(draft_revision=both.revision, items=results, next=more)


async def as_the_draft_replies(dialogues: DialogueService, script: CaseScript) -> CaseScript:
    outcomes = await _played((await sandboxes(dialogues)).draft, script)
    steps = [CaseStep(move=step.move, replies=got.replies) for step, got in zip(script.steps, outcomes, strict=True)]
    return CaseScript(customer=script.customer, steps=steps)


async def _played(sandbox: Sandbox, script: CaseScript) -> list[TrialOutcome]:
    talk = Talk(sandbox, script.customer)
    return [await talk.follow(step.move) for step in script.steps]


async def _compared(recording: _Recording, both: Sandboxes, request: ReplayRequest) -> ReplayResult:
    model = both.live.ports.model if request.with_model else None
    shared = SameAnswers(model) if model else None
    script = recording.script
    on_live, on_draft = [await _played(sandbox.with_model(shared), script) for sandbox in (both.live, both.draft)]
    steps = [
        ReplayStep(
            move=step.move,
            live=live,
            draft=drafted,
            changed=_comparable(live) != _comparable(drafted),
            expected=step.replies
            if request.of == "cases" and cases.gist(step.replies) != cases.gist(drafted.replies)
            else None,
        )
        for step, live, drafted in zip(script.steps, on_live, on_draft, strict=True)
    ]
    changed, failed = any(step.changed for step in steps), any(step.expected is not None for step in steps)
    shown = steps if changed or failed else []
    said = (text for step in sorted(steps, key=lambda step: not step.changed) for text in step.move.say)
    name = recording.name or next(said, "")[:_LONGEST_NAME]
    return ReplayResult(id=recording.id, name=name, changed=changed, failed=failed, steps=shown)


def _comparable(outcome: TrialOutcome) -> str:
    """Each run draws new ticket references."""
    return _REFERENCE.sub("", outcome.model_dump_json())


def _saved(conn: Connection, request: ReplayRequest) -> tuple[list[_Recording], str | None]:
    page = cases.listed(conn, request)
    return [_Recording(case.id, case.name, case, case.id) for case in page.items], page.next


def recent(conn: Connection, request: ReplayRequest) -> tuple[list[_Recording], str | None]:
    c, log = tables.conversations.c, tables.log.c
    wanted = [c.customer_seq.is_not(None), exists().where(log.conversation_id == c.id, log.turn.is_not(None))]
    query = newest_first(conversations.EVERY.where(*wanted), c.updated_at, c.id, request)
    found = [conversations.ConversationRow(*row) for row in conn.execute(query)]
    recordings = []
    for conversation in found[: request.limit]:
        cursor = cursor_after(conversation.updated_at or 0.0, conversation.id)
        recordings.append(_Recording(conversation.id, None, script_of(conn, conversation), cursor))
    return recordings, recordings[-1].cursor if len(found) > request.limit else None
