"""The draft, or what is live, set up to take turns that have no effect outside."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from bot.dialogue.comprehension import BatchedComprehension
from bot.dialogue.lineup import Lineup, ReadyFlow, versions_in
from bot.dialogue.service import DialogueService
from bot.flows.sides import SideFlow
from bot.knowledge.live import LiveKnowledge
from bot.knowledge.store import Contents
from bot.refusal import Refusal
from bot.studio import draft, flow_edits
from bot.studio.thread import THREAD, aside
from bot.texts import ServerNote
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.interpret.reader import Reader
from graph.model.apps import Apps, UnaskedApps
from graph.model.port import Model
from graph.state.ticket import TicketOutline
from graph.state.turn import Turn, TurnResult

# A second index of a large knowledge base is not worth its memory for longer.
_KEPT_S = 600
_TURN_DEADLINE_S = 60


class _NoRecords:
    """A trial starts from nothing: the customer's real tickets would change what it is told."""

    async def tickets_of(self, customer_id: str, detail: str = "") -> Sequence[TicketOutline]:
        return ()


@dataclass(frozen=True)
class Sandbox:
    dialogues: DialogueService
    # The main flow's.
    flow: Flow
    ports: Ports
    sides: tuple[ReadyFlow, ...] = ()

    def with_model(self, model: Model | None) -> "Sandbox":
        return self._with(model=model)

    def only(self, side: str | None) -> "Sandbox":
        """With one side flow, or the main flow, for every customer."""
        if side is None:
            return replace(self, sides=())
        for ready in self.sides:
            if ready.name == side:
                return Sandbox(self.dialogues, ready.flow, ready.ports)
        raise Refusal("not_found", ServerNote("flows.unknown", name=side))

    def with_apps(self, apps: Apps) -> "Sandbox":
        """Without this no app is asked, so that a replay costs nothing."""
        return self._with(apps=apps)

    def _with(self, **ports: Any) -> "Sandbox":
        sides = tuple(side._replace(ports=replace(side.ports, **ports)) for side in self.sides)
        return replace(self, ports=replace(self.ports, **ports), sides=sides)

    async def take_turn(self, turn: Turn) -> TurnResult:
        lineup = Lineup(ReadyFlow(self.flow, self.ports), self.sides)
        ready, older = lineup.at(turn.customer.location), {flow.version: flow for flow in lineup.flows}
        for version in versions_in(turn) - older.keys():
            if flow := await self.dialogues.version(version):
                older[version] = flow
        # A turn whose texts are cached never suspends, and a replay takes thousands.
        await asyncio.sleep(0)
        try:
            async with asyncio.timeout(_TURN_DEADLINE_S):
                return await ready.take_turn(turn, older)
        except Exception as error:
            return await ready.failed_turn(turn, error)


@dataclass(frozen=True)
class Sandboxes:
    revision: str
    live: Sandbox
    draft: Sandbox

    def of(self, target: str) -> Sandbox:
        return self.draft if target == "draft" else self.live


# Only a cache: each use first compares its key with the store.
_latest: WeakKeyDictionary[DialogueService, tuple[object, asyncio.Future[Sandboxes]]] = WeakKeyDictionary()
# Keeps the last sandboxes' readers alive, since most edits leave them as they are.
_readers: WeakKeyDictionary[DialogueService, list[Reader]] = WeakKeyDictionary()


async def sandboxes(dialogues: DialogueService) -> Sandboxes:
    key = (await dialogues.db.read(draft.revision), dialogues.knowledge.today(), dialogues.knowledge.version)
    if dialogues not in _latest or _latest[dialogues][0] != key:
        _latest[dialogues] = key, asyncio.ensure_future(_set_up(dialogues))
        asyncio.get_running_loop().call_later(_KEPT_S, _forget, dialogues, key)
    try:
        return await asyncio.shield(_latest[dialogues][1])
    except Exception:
        _forget(dialogues, key)
        raise


def _forget(dialogues: DialogueService, key: object) -> None:
    if dialogues in _latest and _latest[dialogues][0] == key:
        del _latest[dialogues]
        _readers.pop(dialogues, None)


async def _set_up(dialogues: DialogueService) -> Sandboxes:
    whole = await dialogues.db.read(draft.load)
    live = await dialogues.version(whole.release.version)
    if live is None:
        raise Refusal("bad_flow", "the live flow can no longer be loaded")
    loaded = [(side, await dialogues.version(version)) for side, version in whole.live_sides]
    return await aside(_built, dialogues, whole, live, {side: flow for side, flow in loaded if flow})


def _built(dialogues: DialogueService, whole: draft.Draft, live: Flow, sides: dict[SideFlow, Flow]) -> Sandboxes:
    drafted = flow_edits.sound(dialogues, whole.source)[1] if draft.FLOW in whole.items else live
    drafted_sides = {
        side: sides.get(side) or flow_edits.sound(dialogues, side.source)[1]
        for side in whole.side_flows()
        if side in sides or draft.key_of(side) in whole.items
    }
    knowledge = dialogues.knowledge
    if knowledge.version != whole.live.version:
        knowledge = knowledge.with_contents(whole.live)
    if whole.changes_knowledge:
        draft_knowledge = knowledge.with_contents(Contents(whole.live.version, whole.entries(), whole.words()))
    else:
        draft_knowledge = knowledge
    # The shop without its guard, which would count a trial's wrong proofs against the order's real owner.
    ports = replace(dialogues.ports, records=_NoRecords(), shop=dialogues.shop, apps=UnaskedApps())
    readers: list[Reader] = []

    def sandbox(main: Flow, beside: dict[SideFlow, Flow], known: LiveKnowledge) -> Sandbox:
        def ports_for(flow: Flow) -> Ports:
            readers.append(dialogues.reader_for(flow))
            return replace(ports, comprehension=BatchedComprehension(readers[-1], known, THREAD))

        ready = tuple(ReadyFlow(flow, ports_for(flow), side.name, side.where) for side, flow in beside.items())
        return Sandbox(dialogues, main, ports_for(main), ready)

    both = Sandboxes(whole.revision, sandbox(live, sides, knowledge), sandbox(drafted, drafted_sides, draft_knowledge))
    _readers[dialogues] = readers
    return both
