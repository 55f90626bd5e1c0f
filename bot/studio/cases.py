"""Saved conversations, each with the replies that it must keep getting."""

import time
from collections.abc import Sequence

import yaml
from sqlalchemy import Connection, Row, delete, insert, select, update

from bot.conversation.work import read_conversation
from bot.refusal import Refusal
from bot.store.paging import below, next_number
from bot.store.tables.studio import saved_cases
from bot.studio import playground
from bot.studio.scripts import script_of
from bot.wire.paging import PageQuery
from bot.wire.trials import CaseList, CaseNew, CaseScript, CaseStep, CaseView, TrialReply
from graph.values import Kind

_c = saved_cases.c


def gist(replies: Sequence[TrialReply]) -> list[tuple[Kind, str | None]]:
    """What a case holds the bot to. Wording is left out, since it changes with the day, the parcel and the model."""
    return [(reply.kind, reply.entry_id) for reply in replies]


def listed(conn: Connection, query: PageQuery) -> CaseList:
    rows = conn.execute(select(saved_cases).where(_c.id < below(query)).order_by(_c.id.desc()).limit(query.limit + 1))
    found = list(map(_view, rows))
    return CaseList(items=found[: query.limit], next=next_number([case.id for case in found], query))


def get(conn: Connection, case_id: int) -> CaseView:
    if row := conn.execute(select(saved_cases).where(_c.id == case_id)).first():
        return _view(row)
    raise Refusal("not_found", "there is no such case")


def add(conn: Connection, new: CaseNew, author: str) -> CaseView:
    if new.playground_id:
        played = playground.get(conn, new.playground_id)
        script = CaseScript(customer=played.start.customer, steps=played.steps)
    else:
        script = script_of(conn, read_conversation(conn, new.conversation_id or ""))
    if not script.steps:
        raise Refusal("empty_case", "the bot has had no part in this conversation, so there is nothing to save")
    values = {"name": new.name, "conversation_id": new.conversation_id, "script": script.model_dump_json()}
    adding = insert(saved_cases).values(**values, author=author, created_at=time.time())
    return get(conn, conn.execute(adding.returning(_c.id)).scalar_one())


def expect(conn: Connection, case_id: int, script: CaseScript, author: str) -> CaseView:
    conn.execute(update(saved_cases).where(_c.id == case_id).values(script=script.model_dump_json(), author=author))
    return get(conn, case_id)


def remove(conn: Connection, case_id: int) -> None:
    get(conn, case_id)
    conn.execute(delete(saved_cases).where(_c.id == case_id))


def as_yaml(conn: Connection) -> str:
    """For `kefu flow test`."""
    cases = [
        {
            "name": case.name,
            "customer": case.customer.model_dump(mode="json", exclude_defaults=True),
            "steps": list(map(_step, case.steps)),
        }
        for case in map(_view, conn.execute(select(saved_cases).order_by(_c.id)))
    ]
    return yaml.safe_dump(cases, allow_unicode=True, sort_keys=False)


def _step(step: CaseStep) -> dict[str, object]:
    expected = {"expect": {"kind": step.replies[0].kind.value}} if step.replies else {}
    return step.move.model_dump(mode="json", exclude_defaults=True) | expected


def _view(row: Row[*tuple[object, ...]]) -> CaseView:
    return CaseView.model_validate(
        {**row._asdict(), **dict(CaseScript.model_validate_json(row.script)), "id": str(row.id)}
    )
