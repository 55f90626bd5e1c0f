"""Looking over the draft, and making it live in one transaction."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from sqlalchemy import Connection

from bot.dialogue.service import DialogueService
from bot.flows import sides, split, versions
from bot.knowledge import store
from bot.refusal import Refusal
from bot.store.database import Database
from bot.store.paging import page_of
from bot.studio import draft, flow_edits, releases
from bot.studio.differences import difference
from bot.studio.draft import FLOW, Draft, Key
from bot.studio.shared_phrasings import PhrasingOwners
from bot.studio.side_flows import check_count
from bot.studio.thread import aside
from bot.texts import ServerNote
from bot.wire.draft import DraftChange, DraftChanges, DraftPart, DraftPublish, DraftPublished, DraftSummary
from bot.wire.paging import PageQuery
from graph.engine.definition import Flow
from kb.entry import Entry, claims
from kb.words import Word

_WAIT_S = 20
_LOOK_EVERY_S = 0.05
_Known = Entry | Word | None


def summary(conn: Connection, model: bool) -> DraftSummary:
    revision, (keys, conflicts), experiment = draft.revision(conn), draft.tally(conn), split.running(conn)
    subjects = [subject for subject, _ in keys]
    return DraftSummary(
        revision=revision,
        entries=subjects.count("entry"),
        words=subjects.count("word"),
        flow=FLOW in keys,
        side_flows=[*map(_part_of, keys)].count("side_flows"),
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
    owners = PhrasingOwners(whole.entries() if any(isinstance(item.after, Entry) for item in page) else ())
    items = [
        DraftChange(
            **dict(difference(live.get(item.key, None if item.after else item.before), item.after)),
            revision=draft.change_revision(live.get(item.key), item.after),
            authors=item.authors,
            updated_at=item.updated_at,
            conflict=item.key in conflicts,
            shared=owners.shared_by(item.after) if isinstance(item.after, Entry) else [],
        )
        for item in page
    ]
    return DraftChanges(items=items, next=more)


async def publish(db: Database, dialogues: DialogueService, request: DraftPublish, author: str) -> DraftPublished:
    whole = await db.read(draft.load)
    draft.check_seen(request.revision, whole.revision)
    keys = {key for key in whole.items if _part_of(key) in request.parts}
    if not keys:
        raise Refusal("nothing_to_publish", "the draft has no such changes")
    knowledge = await aside(checked_knowledge, whole, keys)
    flow = (await aside(flow_edits.sound, dialogues, whole.source))[1] if FLOW in keys else None
    side_flows = await aside(_checked_sides, dialogues, whole) if "side_flows" in request.parts else {}
    await db.write(commit, whole, knowledge, flow, request.note, author, side_flows)
    return await gone_live(db, dialogues)


async def gone_live(db: Database, dialogues: DialogueService) -> DraftPublished:
    """Waits for this worker to answer with what has just been committed. Other workers follow as quickly."""
    knowledge, flow = await db.read(lambda conn: (store.current_version(conn), releases.live(conn).version))
    number = await db.read(sides.latest_number)
    live = await came_true(
        lambda: (
            dialogues.knowledge.version >= knowledge
            and dialogues.flow.version == flow
            and dialogues.sides_number >= number
        )
    )
    return DraftPublished(knowledge_version=knowledge, flow_version=flow, live=live)


async def came_true(condition: Callable[[], bool]) -> bool:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_WAIT_S):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(_LOOK_EVERY_S)
    return condition()


def check_questions_differ(entries: Iterable[Entry], changed: Iterable[object]) -> None:
    counts = Counter(claim for entry in entries for claim in claims(entry))
    for entry in changed:
        if isinstance(entry, Entry) and any(counts[claim] > 1 for claim in claims(entry)):
            raise Refusal("duplicate_question", ServerNote("knowledge.same_question", question=entry.question))


def checked_knowledge(whole: Draft, keys: set[Key]) -> list[store.Change]:
    if keys & whole.conflicts():
        raise Refusal("conflict", ServerNote("knowledge.changed_live"))
    live = whole.live_bodies()
    pairs = [(live.get(key), item.after) for key, item in whole.items.items() if key in keys]
    found = [store.Change(was, new) for was, new in pairs if isinstance(was, _Known) and isinstance(new, _Known)]
    check_questions_differ(whole.entries(), (change.after for change in found))
    return found


def _part_of(key: Key) -> DraftPart:
    return "flow" if key == FLOW else "side_flows" if key[0] == "flow" else "knowledge"


def _checked_sides(dialogues: DialogueService, whole: Draft) -> dict[str, Flow | None]:
    """By name, the side flows that change. None stands for one that is removed."""
    drafted = {side.name: side for side in whole.side_flows()}
    check_count(len(drafted))
    changed = [key[1] for key in whole.items if _part_of(key) == "side_flows"]
    return {name: flow_edits.sound(dialogues, drafted[name].source)[1] if name in drafted else None for name in changed}


def commit(
    conn: Connection,
    whole: Draft,
    knowledge: list[store.Change],
    flow: Flow | None,
    note: str,
    publisher: str,
    side_flows: Mapping[str, Flow | None] | None = None,
) -> None:
    def authors(keys: list[Key]) -> str:
        return ", ".join(dict.fromkeys([*(name for key in keys for name in whole.items[key].authors), publisher]))

    draft.lock(conn)
    draft.check_seen(whole.revision, draft.revision(conn))
    if flow:
        versions.save(conn, flow, whole.source, publisher, time.time())
        releases.release(conn, flow.version, whole.source, authors([FLOW]), note)
        draft.drop(conn, [FLOW])
    drafted = {side.name: side for side in whole.side_flows()}
    running = {side.name: version for side, version in whole.live_sides}
    for name, loaded in (side_flows or {}).items():
        if loaded:
            versions.save(conn, loaded, drafted[name].source, publisher, time.time())
        if version := loaded.version if loaded else running.get(name):
            releases.release_side(conn, name, drafted.get(name), version, authors([("flow", name)]), note)
        draft.drop(conn, [("flow", name)])
    if knowledge:
        keys = [key for key in whole.items if _part_of(key) == "knowledge"]
        store.commit(conn, knowledge, whole.live.version, authors(keys), note)
        draft.drop(conn, keys)
