"""One task for each conversation that has unhandled input."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.refusal import Refusal
from bot.turns.begin import Begun, begin_if_ours
from bot.turns.commit import Next, commit_turn, give_up
from bot.turns.committer import Committer
from graph.state.turn import Turn, TurnResult
from graph.values import ConversationId

log = logging.getLogger(__name__)

MAX_RERUNS = 2


class TurnRunner:
    def __init__(self, committer: Committer, take_turn: Callable[[Turn], Awaitable[TurnResult]]) -> None:
        self._committer = committer
        self._take_turn = take_turn
        self.tasks: dict[ConversationId, asyncio.Task[None]] = {}
        self._woken_meanwhile: set[ConversationId] = set()

    def wake(self, conversation_id: ConversationId, begun: Begun | None) -> None:
        if conversation_id in self.tasks:
            self._woken_meanwhile.add(conversation_id)
        else:
            self.tasks[conversation_id] = asyncio.create_task(self._run(conversation_id, begun))

    async def _run(self, conversation_id: ConversationId, begun: Begun | None) -> None:
        try:
            reruns = 0
            while True:
                step = await self._step(conversation_id, begun, may_run_again=reruns < MAX_RERUNS)
                if step is Next.REST and conversation_id not in self._woken_meanwhile:
                    return
                self._woken_meanwhile.discard(conversation_id)
                begun, reruns = None, reruns + 1 if step is Next.RUN_AGAIN else 0
        except Refusal as refusal:
            # The store is down. The lease will lapse, and the sweeper will come back to this.
            log.warning("a turn waits: %s", refusal.message, extra={"conversation_id": conversation_id})
        finally:
            del self.tasks[conversation_id]
            self._woken_meanwhile.discard(conversation_id)

    async def _step(self, conversation_id: ConversationId, begun: Begun | None, *, may_run_again: bool) -> Next:
        committer = self._committer
        try:
            begun = begun or await committer.db.read(begin_if_ours, conversation_id, committer.worker)
            if begun is None:
                return Next.REST
            result = await self._take_turn(begun.turn)
            return await committer.commit(conversation_id, commit_turn, begun, result, may_run_again)
        except Refusal:
            raise
        except Exception:
            log.exception("a turn failed", extra={"conversation_id": conversation_id})
            return await committer.commit(conversation_id, give_up, conversation_id)
