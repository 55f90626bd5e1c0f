"""Looking over the draft, and making it live in one transaction."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Callable, Iterable

from sqlalchemy import Connection

from bot.dialogue.service import DialogueService
from bot.flows import split, versions
from bot.knowledge import store
from bot.refusal import Refusal
from bot.store.database import Database
from bot.store.paging import page_of
from bot.studio import draft, flow_edits, releases
from bot.studio.differences import difference
from bot.studio.draft import FLOW, Draft, Key
from bot.studio.thread import aside
from bot.texts import ServerNote
from bot.wire.draft import DraftChange, DraftChanges, DraftPublish, DraftPublished, DraftSummary
from bot.wire.paging import PageQuery
from graph.engine.definition import Flow
from kb.entry import Entry, entry_id

_WAIT_S = 20
_LOOK_EVERY_S = 0.05


def summary(conn: Connection, model: bool) -> DraftSummary:
    revision, (subjects, conflicts), experiment = draft.revision(conn), draft.tally(conn), split.running(conn)
    return DraftSummary(
        revision=revision,
        entries=subjects.count("entry"),
        words=subjects.count("word"),
        flow="flow" in subjects,
        conflicts=conflicts,
        experiment=experiment.name if experiment else None,
        model=model,
    )


def changes(conn: Connection, query: PageQuery) -> DraftChanges:
    """Each is shown against what is live now. Conflicts come first, and then the latest."""
    whole = draft.load(conn)
    live, conflicts = whole.live_bodies(), whole.conflicts()
    ordered = sorted(whole.items.values(), key=lambda item: (item.key not in conflicts, -item.updated_at))
    page, more = page_of(ordered, query)
    items = [
        DraftChange(
            **dict(difference(live.get(item.key, None if item.after else item.before), item.after)),
            revision=draft.change_revision(live.get(item.key), item.after),
            authors=item.authors,
            updated_at=item.updated_at,
            conflict=item.key in conflicts,
        )
        for item in page
    ]
    return DraftChanges(items=items, next=more)


async def publish(db: Database, dialogues: DialogueService, request: DraftPublish, author: str) -> DraftPublished:
    whole = await db.read(draft.load)
    draft.check_seen(request.revision, whole.revision)
    keys = {key for key in whole.items if ("flow" if key == FLOW else "knowledge") in request.parts}
    if not keys:
        raise Refusal("nothing_to_publish", "the draft has no such changes")
    knowledge = await aside(checked_knowledge, whole, keys)
    flow = (await aside(flow_edits.sound, dialogues, whole.source))[1] if FLOW in keys else None
    await db.write(commit, whole, knowledge, flow, request.note, author)
    return await gone_live(db, dialogues)


async def gone_live(db: Database, dialogues: DialogueService) -> DraftPublished:
    """Waits for this worker to answer with what has just been committed. Other workers follow as quickly."""
    knowledge, flow = await db.read(lambda conn: (store.current_version(conn), releases.live(conn).version))
    live = await came_true(lambda: dialogues.knowledge.version >= knowledge and dialogues.flow.version == flow)
    return DraftPublished(knowledge_version=knowledge, flow_version=flow, live=live)


async def came_true(condition: Callable[[], bool]) -> bool:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_WAIT_S):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(_LOOK_EVERY_S)
    return condition()


def check_questions_differ(entries: Iterable[Entry], changed: Iterable[object]) -> None:
    counts = Counter(entry_id(entry.question) for entry in entries)
    for entry in changed:
        if isinstance(entry, Entry) and counts[entry_id(entry.question)] > 1:
            raise Refusal("duplicate_question", ServerNote("knowledge.same_question", question=entry.question))


def checked_knowledge(whole: Draft, keys: set[Key]) -> list[store.Change]:
    if keys & whole.conflicts():
        raise Refusal("conflict", ServerNote("knowledge.changed_live"))
    live = whole.live_bodies()
    pairs = [(live.get(key), item.after) for key, item in whole.items.items() if key in keys]
    found = [store.Change(was, new) for was, new in pairs if not isinstance(was, str) and not isinstance(new, str)]
    check_questions_differ(whole.entries(), (change.after for change in found))
    return found


def commit(
    conn: Connection, whole: Draft, knowledge: list[store.Change], flow: Flow | None, note: str, publisher: str
) -> None:
    def authors(keys: list[Key]) -> str:
        return ", ".join(dict.fromkeys([*(name for key in keys for name in whole.items[key].authors), publisher]))

    draft.lock(conn)
    draft.check_seen(whole.revision, draft.revision(conn))
    if flow:
        versions.save(conn, flow, whole.source, publisher, time.time())
        releases.release(conn, flow.version, whole.source, authors([FLOW]), note)
        draft.drop(conn, [FLOW])
    if knowledge:
        keys = [key for key in whole.items if key != FLOW]
        store.commit(conn, knowledge, whole.live.version, authors(keys), note)
        draft.drop(conn, keys)
