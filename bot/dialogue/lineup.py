"""The flows that run side by side, and which of them takes a turn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.state.turn import Turn, TurnResult
from graph.turn import failed_turn, take_turn
from kb.where import Location, holds


class ReadyFlow(NamedTuple):
    flow: Flow
    ports: Ports
    # Only a side flow has these.
    name: str | None = None
    where: tuple[str, ...] = ()

    async def take_turn(self, turn: Turn, older: Mapping[str, Flow]) -> TurnResult:
        return self._signed(await take_turn(turn, self.flow, self.ports, older))

    async def failed_turn(self, turn: Turn, error: Exception) -> TurnResult:
        return self._signed(await failed_turn(turn, self.flow, self.ports, repr(error)))

    def _signed(self, result: TurnResult) -> TurnResult:
        # Two flows with the same text have the same version, so that cannot tell them apart.
        return replace(result, trace=result.trace.but(flow=self.name)) if self.name else result


@dataclass(frozen=True)
class Lineup:
    main: ReadyFlow
    sides: tuple[ReadyFlow, ...] = ()

    @property
    def flows(self) -> list[Flow]:
        return [ready.flow for ready in (self.main, *self.sides)]

    def at(self, location: Location) -> ReadyFlow:
        return next((side for side in self.sides if any(holds(rule, location) for rule in side.where)), self.main)


def versions_in(turn: Turn) -> set[str]:
    """Those that a turn may need beside its own flow's."""
    paused = {run.control.flow_version for run in (*turn.tickets, *turn.dialogue.drafts)}
    return paused | {turn.dialogue.offered_by} if turn.dialogue.offered_by else paused
