"""A conversation with the draft. It is kept in the store, so that any worker can take its next move."""

import secrets
import time

from sqlalchemy import Connection, delete, insert, select, update

from bot.apps.protocol import AppThread
from bot.apps.trial import TrialApps
from bot.dialogue.service import DialogueService
from bot.refusal import Refusal
from bot.store.tables.studio import playgrounds
from bot.studio.sandbox import sandboxes
from bot.studio.talk import Memory, Talk, turn_of
from bot.wire.trials import CaseStep, TrialMove, TrialStart, TrialTurn
from graph.rehearsal import NotNow
from graph.values import Value

MOST_STEPS = 100
_KEPT_S = 24 * 3600
_c = playgrounds.c


class Playground(Value):
    start: TrialStart
    steps: list[CaseStep] = []
    memory: Memory | None = None
    app_threads: dict[str, AppThread] = {}


def begin(conn: Connection, start: TrialStart) -> str:
    new_id, now = secrets.token_hex(12), time.time()
    conn.execute(delete(playgrounds).where(_c.updated_at < now - _KEPT_S))
    state = Playground(start=start).model_dump_json()
    conn.execute(insert(playgrounds).values(id=new_id, steps=0, state=state, updated_at=now))
    return new_id


def get(conn: Connection, playground_id: str) -> Playground:
    state = conn.scalar(select(_c.state).where(_c.id == playground_id))
    if state is None:
        raise Refusal("not_found", "there is no such playground; start a new one")
    return Playground.model_validate_json(state)


async def move(dialogues: DialogueService, playground_id: str, made: TrialMove) -> TrialTurn:
    before = await dialogues.db.read(get, playground_id)
    if len(before.steps) >= MOST_STEPS:
        raise Refusal("not_now", f"a playground takes {MOST_STEPS} moves; start a new one")
    apps = TrialApps(dialogues.apps, before.app_threads)
    talk = Talk((await sandboxes(dialogues)).of(before.start.target).with_apps(apps), before.start.customer)
    try:
        turn = turn_of(await (talk.remembering(before.memory) if before.memory else talk).make(made), talk)
    except NotNow as error:
        raise Refusal("not_now", str(error)) from None
    after = before.but(
        steps=[*before.steps, CaseStep(move=made, replies=turn.replies)], memory=talk.memory(), app_threads=apps.threads
    )
    await dialogues.db.write(_save, playground_id, after)
    return turn


def _save(conn: Connection, playground_id: str, playground: Playground) -> None:
    steps = len(playground.steps)
    unchanged = update(playgrounds).where(_c.id == playground_id, _c.steps == steps - 1)
    if not conn.execute(
        unchanged.values(steps=steps, state=playground.model_dump_json(), updated_at=time.time())
    ).rowcount:
        raise Refusal("conflict", "another move came in between; make this one again")
