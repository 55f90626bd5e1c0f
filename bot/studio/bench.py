"""The draft, or what is live, set up to take turns that have no effect outside."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from bot.flows.brain import Brain
from bot.flows.comprehension import BatchedComprehension
from bot.flows.lessons import Lessons, lessons_of
from bot.hub import Hub
from bot.knowledge.store import Contents
from bot.refusal import Refusal
from bot.studio import draft, flow_edits
from bot.studio.thread import THREAD, aside
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.interpret.reader import Reader
from graph.model.port import Model
from graph.state.ticket import TicketOutline
from graph.state.turn import Turn, TurnResult
from graph.turn import failed_turn, take_turn

# A second index of a large knowledge base is not worth its memory for longer.
_KEPT_S = 600
_TURN_DEADLINE_S = 60


class _NoRecords:
    """A trial starts from nothing: the customer's real tickets would change what it is told."""

    async def tickets_of(self, customer_id: str) -> Sequence[TicketOutline]:
        return ()


@dataclass(frozen=True)
class Bench:
    brain: Brain
    flow: Flow
    ports: Ports

    def with_model(self, model: Model | None) -> "Bench":
        return replace(self, ports=replace(self.ports, model=model))

    async def take_turn(self, turn: Turn) -> TurnResult:
        older = {self.flow.version: self.flow}
        for version in {run.control.flow_version for run in (*turn.tickets, *turn.dialogue.drafts)} - older.keys():
            if flow := await self.brain.version(version):
                older[version] = flow
        # A turn whose texts are cached never suspends, and a replay takes thousands.
        await asyncio.sleep(0)
        try:
            async with asyncio.timeout(_TURN_DEADLINE_S):
                return await take_turn(turn, self.flow, self.ports, older)
        except Exception as error:
            return await failed_turn(turn, self.flow, self.ports, repr(error))


@dataclass(frozen=True)
class Benches:
    revision: str
    live: Bench
    draft: Bench

    def of(self, target: str) -> Bench:
        return self.draft if target == "draft" else self.live


# Only a cache: each use first compares its key with the store.
_latest: WeakKeyDictionary[Brain, tuple[object, asyncio.Future[Benches]]] = WeakKeyDictionary()
# The last benches' readers, which most edits leave as they are.
_readers: WeakKeyDictionary[Brain, list[tuple[Lessons, Reader]]] = WeakKeyDictionary()


async def benches(hub: Hub) -> Benches:
    brain = hub.brain
    key = (await hub.db.read(draft.revision), brain.knowledge.today(), brain.knowledge.version)
    if brain not in _latest or _latest[brain][0] != key:
        _latest[brain] = key, asyncio.ensure_future(_set_up(hub))
        asyncio.get_running_loop().call_later(_KEPT_S, _forget, brain, key)
    try:
        return await asyncio.shield(_latest[brain][1])
    except Exception:
        _forget(brain, key)
        raise


def _forget(brain: Brain, key: object) -> None:
    if brain in _latest and _latest[brain][0] == key:
        del _latest[brain]
        _readers.pop(brain, None)


async def _set_up(hub: Hub) -> Benches:
    whole = await hub.db.read(draft.load)
    live = await hub.brain.version(whole.release.version)
    if live is None:
        raise Refusal("bad_flow", "the live flow can no longer be loaded")
    return await aside(_built, hub, whole, live)


def _built(hub: Hub, whole: draft.Draft, live: Flow) -> Benches:
    brain = hub.brain
    drafted = flow_edits.sound(brain, whole.source)[1] if draft.FLOW in whole.items else live
    knowledge = brain.knowledge
    if knowledge.version != whole.live.version:
        knowledge = knowledge.with_contents(whole.live)
    if whole.items.keys() - {draft.FLOW}:
        draft_knowledge = knowledge.with_contents(Contents(whole.live.version, whole.entries(), whole.words()))
    else:
        draft_knowledge = knowledge
    lessons = [lessons_of(flow, hub.settings.understanding) for flow in (live, drafted)]
    earlier = _readers.get(brain, [])
    readers: list[tuple[Lessons, Reader]] = []
    for taught in lessons:
        known = next((reader for other, reader in (*readers, *earlier) if other == taught), None)
        readers.append((taught, known or Reader(brain.ports.embedder, *taught)))
    (_, reader), (_, draft_reader) = _readers[brain] = readers
    # The shop without its guard, which would count a trial's wrong proofs against the order's real owner.
    ports = replace(brain.ports, records=_NoRecords(), shop=brain.shop)
    return Benches(
        whole.revision,
        Bench(brain, live, replace(ports, comprehension=BatchedComprehension(reader, knowledge, THREAD))),
        Bench(
            brain, drafted, replace(ports, comprehension=BatchedComprehension(draft_reader, draft_knowledge, THREAD))
        ),
    )
