"""Which flow version a conversation gets while an experiment runs."""

import hashlib
import time

from sqlalchemy import Connection, Row, insert, select, update

from bot.flows import versions
from bot.store.database import Database
from bot.store.tables.conversations import conversations
from bot.store.tables.studio import experiment_members, experiments
from bot.wire.experiments import ExperimentStatus, ExperimentView
from graph.state.turn import Turn

_members = experiment_members.c


def view(row: Row[*tuple[object, ...]]) -> ExperimentView:
    return ExperimentView.model_validate({**row._asdict(), "id": str(row.id)})


def running(conn: Connection) -> ExperimentView | None:
    row = conn.execute(select(experiments).where(experiments.c.status == "running")).first()
    return view(row) if row else None


def end(conn: Connection, experiment: ExperimentView, status: ExperimentStatus, author: str | None) -> None:
    it = (experiments.c.id == int(experiment.id), experiments.c.status == "running")
    conn.execute(update(experiments).where(*it).values(status=status, ended_at=time.time(), ended_by=author))
    # Those that the reports have yet to read are settled when they are.
    unread = select(conversations.c.id).where(conversations.c.digest_at.is_not(None))
    read = _members.experiment_id == int(experiment.id), _members.conversation_id.not_in(unread)
    conn.execute(update(experiment_members).where(*read).values(settled=True))


async def under_way(db: Database) -> ExperimentView | None:
    """An experiment ends by itself when a changed flow file has replaced its control."""
    experiment, live = await db.read(lambda conn: (running(conn), versions.live_version(conn)))
    if experiment and experiment.control != live:
        await db.write(end, experiment, "superseded", None)
        return None
    return experiment


async def version_for(db: Database, experiment: ExperimentView, turn: Turn) -> str:
    """A conversation that began before the experiment is not counted, and keeps the control unless its customer
    has since been given the variant."""
    member = await db.read(_member, experiment, turn)
    if member and member.customer_id == turn.customer.id:
        return str(member.version)
    if not member and turn.history:
        return await db.read(_customers_version, experiment, turn) or experiment.control
    return await db.write(_enrol, experiment, turn)


def drawn(experiment: ExperimentView, customer: str) -> str:
    """The same on every worker, and unrelated from one experiment to the next."""
    digest = hashlib.sha256(f"{experiment.id} {experiment.started_at} {customer}".encode()).digest()
    return experiment.variant if int.from_bytes(digest[:8]) % 100 < experiment.share else experiment.control


def _member(conn: Connection, experiment: ExperimentView, turn: Turn) -> Row[*tuple[object, ...]] | None:
    it = (_members.experiment_id == int(experiment.id), _members.conversation_id == turn.conversation_id)
    return conn.execute(select(experiment_members).where(*it)).first()


def _customers_version(conn: Connection, experiment: ExperimentView, turn: Turn) -> str | None:
    if turn.customer.id is None:
        return None
    theirs = (_members.experiment_id == int(experiment.id), _members.customer_id == turn.customer.id)
    version: str | None = conn.scalar(select(_members.version).where(*theirs).limit(1))
    return version


def _enrol(conn: Connection, experiment: ExperimentView, turn: Turn) -> str:
    if conn.scalar(select(experiments.c.status).where(experiments.c.id == int(experiment.id))) != "running":
        # This worker has not heard yet.
        return experiment.control
    key = {"experiment_id": int(experiment.id), "conversation_id": turn.conversation_id}
    known = _customers_version(conn, experiment, turn)
    if member := _member(conn, experiment, turn):
        # A guest has signed in. The conversation keeps its version, and so will their next ones.
        if known in (None, member.version):
            conn.execute(update(experiment_members).filter_by(**key).values(customer_id=turn.customer.id))
        return str(member.version)
    version = known or drawn(experiment, turn.customer.id or turn.conversation_id)
    conn.execute(insert(experiment_members).values(**key, customer_id=turn.customer.id, version=version))
    return version
