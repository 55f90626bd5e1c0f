"""The draft, or what is live, set up to take turns that have no effect outside."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from bot.dialogue.comprehension import BatchedComprehension
from bot.dialogue.examples import TrainingExamples, training_examples
from bot.dialogue.service import DialogueService
from bot.knowledge.store import Contents
from bot.refusal import Refusal
from bot.studio import draft, flow_edits
from bot.studio.thread import THREAD, aside
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.interpret.reader import Reader
from graph.model.apps import Apps, UnaskedApps
from graph.model.port import Model
from graph.state.ticket import TicketOutline
from graph.state.turn import Turn, TurnResult
from graph.turn import failed_turn, take_turn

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
    flow: Flow
    ports: Ports

    def with_model(self, model: Model | None) -> "Sandbox":
        return replace(self, ports=replace(self.ports, model=model))

    def with_apps(self, apps: Apps) -> "Sandbox":
        """Without this no app is asked, so that a replay costs nothing."""
        return replace(self, ports=replace(self.ports, apps=apps))

    async def take_turn(self, turn: Turn) -> TurnResult:
        older = {self.flow.version: self.flow}
        for version in {run.control.flow_version for run in (*turn.tickets, *turn.dialogue.drafts)} - older.keys():
            if flow := await self.dialogues.version(version):
                older[version] = flow
        # A turn whose texts are cached never suspends, and a replay takes thousands.
        await asyncio.sleep(0)
        try:
            async with asyncio.timeout(_TURN_DEADLINE_S):
                return await take_turn(turn, self.flow, self.ports, older)
        except Exception as error:
            return await failed_turn(turn, self.flow, self.ports, repr(error))


@dataclass(frozen=True)
class Sandboxes:
    revision: str
    live: Sandbox
    draft: Sandbox

    def of(self, target: str) -> Sandbox:
        return self.draft if target == "draft" else self.live


# Only a cache: each use first compares its key with the store.
_latest: WeakKeyDictionary[DialogueService, tuple[object, asyncio.Future[Sandboxes]]] = WeakKeyDictionary()
# The last sandboxes' readers, which most edits leave as they are.
_readers: WeakKeyDictionary[DialogueService, list[tuple[TrainingExamples, Reader]]] = WeakKeyDictionary()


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
    return await aside(_built, dialogues, whole, live)


def _built(dialogues: DialogueService, whole: draft.Draft, live: Flow) -> Sandboxes:
    drafted = flow_edits.sound(dialogues, whole.source)[1] if draft.FLOW in whole.items else live
    knowledge = dialogues.knowledge
    if knowledge.version != whole.live.version:
        knowledge = knowledge.with_contents(whole.live)
    if whole.items.keys() - {draft.FLOW}:
        draft_knowledge = knowledge.with_contents(Contents(whole.live.version, whole.entries(), whole.words()))
    else:
        draft_knowledge = knowledge
    training = [training_examples(flow, dialogues.settings.understanding) for flow in (live, drafted)]
    earlier = _readers.get(dialogues, [])
    readers: list[tuple[TrainingExamples, Reader]] = []
    for taught in training:
        known = next((reader for other, reader in (*readers, *earlier) if other == taught), None)
        readers.append((taught, known or Reader(dialogues.ports.embedder, *taught)))
    (_, reader), (_, draft_reader) = _readers[dialogues] = readers
    # The shop without its guard, which would count a trial's wrong proofs against the order's real owner.
    ports = replace(dialogues.ports, records=_NoRecords(), shop=dialogues.shop, apps=UnaskedApps())
    return Sandboxes(
        whole.revision,
        Sandbox(dialogues, live, replace(ports, comprehension=BatchedComprehension(reader, knowledge, THREAD))),
        Sandbox(
            dialogues,
            drafted,
            replace(ports, comprehension=BatchedComprehension(draft_reader, draft_knowledge, THREAD)),
        ),
    )
