"""Starting and ending experiments. One runs at a time, against the live flow."""

import time

from sqlalchemy import Connection, insert, select

from bot.flows import split
from bot.refusal import Refusal
from bot.store.paging import below, next_number
from bot.store.tables.studio import experiments
from bot.studio import draft, releases
from bot.studio.differences import difference
from bot.studio.draft import FLOW
from bot.wire.draft import DiffItem
from bot.wire.experiments import ExperimentList, ExperimentNew, ExperimentView
from bot.wire.paging import PageQuery

_c = experiments.c


def listed(conn: Connection, query: PageQuery) -> ExperimentList:
    rows = conn.execute(select(experiments).where(_c.id < below(query)).order_by(_c.id.desc()).limit(query.limit + 1))
    found = list(map(split.view, rows))
    return ExperimentList(items=found[: query.limit], next=next_number([one.id for one in found], query))


def get(conn: Connection, experiment_id: int) -> ExperimentView:
    if row := conn.execute(select(experiments).where(_c.id == experiment_id)).first():
        return split.view(row)
    raise Refusal("not_found", "there is no such experiment")


def compared_texts(conn: Connection, experiment_id: int) -> DiffItem:
    control = releases.source_of(conn, get(conn, experiment_id).control)
    return difference(control, _variant_source(conn, experiment_id))


def start(conn: Connection, new: ExperimentNew, source: str, author: str) -> ExperimentView:
    draft.lock(conn)
    if other := split.running(conn):
        raise Refusal("in_use", f'the experiment "{other.name}" is running; promote or stop it first')
    control = releases.live(conn).version
    if new.variant == control:
        raise Refusal("same_version", "this version does just what the live one does, so there is nothing to compare")
    values = {"control": control, "variant_source": source, "author": author, "status": "running"}
    adding = insert(experiments).values(**dict(new), **values, started_at=time.time())
    return get(conn, conn.execute(adding.returning(_c.id)).scalar_one())


def stop(conn: Connection, experiment_id: int, author: str) -> ExperimentView:
    split.end(conn, _running(conn, experiment_id), "stopped", author)
    return get(conn, experiment_id)


def promote(conn: Connection, experiment_id: int, author: str) -> ExperimentView:
    experiment = _running(conn, experiment_id)
    source = _variant_source(conn, experiment_id)
    split.end(conn, experiment, "promoted", author)
    releases.release(conn, experiment.variant, source, author, f"A/B: {experiment.name}")
    if draft.current(conn, FLOW) == source:
        draft.drop(conn, [FLOW])
    return get(conn, experiment_id)


def _variant_source(conn: Connection, experiment_id: int) -> str:
    source: str = conn.execute(select(_c.variant_source).where(_c.id == experiment_id)).scalar_one()
    return source


def _running(conn: Connection, experiment_id: int) -> ExperimentView:
    draft.lock(conn)
    experiment = get(conn, experiment_id)
    if experiment.status != "running":
        raise Refusal("conflict", "this experiment has already ended")
    return experiment
