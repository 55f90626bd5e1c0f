"""Units of work on the draft's side flows: adding one, saying where it runs, ordering and removing."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection

from bot.flows import sides, versions
from bot.flows.sides import SideFlow
from bot.knowledge.edits import rules_or_refuse
from bot.refusal import Refusal
from bot.settings.flow import MAIN, MAX_SIDE_FLOWS, side_name_fault
from bot.studio import draft
from bot.texts import ServerNote
from bot.wire.flows import SideFlowEdit, SideFlowList, SideFlowNew, SideFlowView
from graph.engine.definition import Flow
from kb.where import covers


def listed(conn: Connection) -> SideFlowList:
    drafted = draft.side_flows(conn)
    items = [
        SideFlowView(
            name=side.name,
            where=list(side.where),
            taken=[rule for rule in side.where if any(covers(r, rule) for one in drafted[:at] for r in one.where)],
            revision=draft.revision_of(side),
            draft=draft.action_on(conn, draft.key_of(side)),
        )
        for at, side in enumerate(drafted)
    ]
    return SideFlowList(items=items)


def starting_source(conn: Connection, new: SideFlowNew) -> str:
    if new.copy_of is None:
        return sides.starting_text(new.shipped)
    return draft.flow_source(conn, None if new.copy_of == MAIN else new.copy_of)


def add(conn: Connection, new: SideFlowNew, source: str, flow: Flow, author: str) -> None:
    draft.lock(conn)
    present = draft.side_flows(conn)
    if fault := side_name_fault(new.name):
        raise Refusal("bad_flow_name", fault)
    if new.name.casefold() in {side.name.casefold() for side in present}:
        raise Refusal("duplicate_flow", ServerNote("flows.same_name", name=new.name))
    check_count(len(present) + 1)
    last = max((side.position for side in present), default=0)
    side = SideFlow(name=new.name, where=_somewhere(new.where), position=last + 1, source=source)
    # Stored now, so that the playground can draw it.
    versions.save(conn, flow, source, author, time.time())
    draft.stage(conn, [(None, side)], author)


def edit(conn: Connection, name: str, change: SideFlowEdit, author: str) -> None:
    before = _seen(conn, name, change.revision)
    after = before if change.where is None else before.but(where=_somewhere(change.where))
    draft.stage(conn, [(before, after)], author)
    if change.place is not None:
        present = draft.side_flows(conn)
        order = [side for side in present if side.name != name]
        order.insert(change.place - 1, after)
        # The same numbers are dealt out again, so that the flows which did not move have not changed.
        numbers = sorted({side.position for side in present})
        numbers = numbers if len(numbers) == len(order) else list(range(1, len(order) + 1))
        draft.stage(conn, [(side, side.but(position=n)) for side, n in zip(order, numbers, strict=True)], author)


def remove(conn: Connection, name: str, revision: str, author: str) -> None:
    draft.stage(conn, [(_seen(conn, name, revision), None)], author)


def check_count(count: int) -> None:
    if count > MAX_SIDE_FLOWS:
        raise Refusal("too_many_flows", ServerNote("flows.too_many", most=MAX_SIDE_FLOWS))


def _seen(conn: Connection, name: str, revision: str) -> SideFlow:
    draft.lock(conn)
    side = draft.side_flow(conn, name)
    draft.check_seen(revision, draft.revision_of(side))
    return side


def _somewhere(typed: Sequence[str]) -> tuple[str, ...]:
    if rules := rules_or_refuse(typed):
        return rules
    raise Refusal("nowhere", ServerNote("flows.nowhere"))
