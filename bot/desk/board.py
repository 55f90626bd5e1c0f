"""The live board: each team's queue and each agent's load, counted by the database."""

import time
from collections import Counter, defaultdict
from typing import Any

from sqlalchemy import Connection, func, select, true

from bot.desk.access import is_online
from bot.refusal import Refusal
from bot.staff.accounts import get_account
from bot.staff.roles import serves, supervises, supervises_everything, supervises_member
from bot.store import deadlines, staff
from bot.store.deadlines import RUNNING
from bot.store.tables.conversations import conversations, tickets
from bot.store.tables.desk import deadlines as clocks
from bot.wire.deadlines import DeadlineTarget
from bot.wire.staff import Staff, StaffRole
from bot.wire.supervision import Board, BoardAgent, BoardTeam, Steering
from graph.values import Holder

PRESSING_SHOWN = 50
_c, _d, _t = conversations.c, clocks.c, tickets.c
Figures = defaultdict[str | None, dict[str, Any]]


def board(conn: Connection, viewer: Staff) -> Board:
    now = time.time()
    teams: Figures = defaultdict(dict)
    agents: Figures = defaultdict(dict)
    _count_conversations(conn, teams, agents)
    _count_tickets(conn, teams, agents)
    pressing = _d.target.in_(list(DeadlineTarget)), *RUNNING, _d.warn_at <= now
    late = (_d.due_at <= now).label("late")
    by_holder = select(_d.team, _d.staff_id, late, func.count()).where(*pressing).group_by(_d.team, _d.staff_id, late)
    for team, staff_id, is_late, count in conn.execute(by_holder):
        for figures in teams[team], agents[staff_id]:
            _add(figures, "missed" if is_late else "near", count)

    everybody = [one for one in staff.where(conn, now) if not one.disabled]
    members = [one for one in everybody if supervises_member(viewer, one)]
    # A team that has been deleted may still have work.
    names = sorted(name for name in {*staff.team_names(conn), *teams} if name and supervises(viewer, name))
    online = Counter(name for name in names for one in everybody if is_online(one) and serves(one, name))
    theirs = _d.team.in_(names) | (_d.team.is_(None) & _d.staff_id.in_([one.id for one in members]))
    shown = deadlines.where(conn, *pressing, true() if supervises_everything(viewer) else theirs, limit=PRESSING_SHOWN)
    return Board(
        now=now,
        teams=[BoardTeam(team=name, online=online[name], **teams[name]) for name in names],
        agents=[BoardAgent(staff=one, **agents[one.id]) for one in members],
        pressing=deadlines.named(conn, shown),
    )


def _count_conversations(conn: Connection, teams: Figures, agents: Figures) -> None:
    waits = (_c.holder == Holder.QUEUED) | ((_c.holder == Holder.BOT) & _c.left_message)
    queues = select(_c.team, func.count(), func.min(_c.queued_at)).where(waits, _c.queued_at.is_not(None))
    for team, count, since in conn.execute(queues.group_by(_c.team)):
        teams[team] |= {"waiting": count, "waiting_since": since}
    held = select(_c.team, _c.agent_id, _c.unanswered_since).where(_c.holder == Holder.AGENT)
    for team, agent_id, since in conn.execute(held.order_by(_c.unanswered_since.desc())):
        _add(teams[team], "conversations", 1)
        _add(agents[agent_id], "conversations", 1)
        if since:
            _add(agents[agent_id], "waiting", 1)
            agents[agent_id]["waiting_since"] = since


def _count_tickets(conn: Connection, teams: Figures, agents: Figures) -> None:
    whose = _t.team, _t.assignee_id
    still_open = select(*whose, func.count(), func.count(_t.review_since)).where(_t.closed_at.is_(None))
    for team, assignee_id, count, reviews in conn.execute(still_open.group_by(*whose)):
        _add(teams[team], "reviews", reviews)
        for figures in teams[team], agents[assignee_id]:
            _add(figures, "tickets", count)


def _add(figures: dict[str, Any], name: str, count: int) -> None:
    figures[name] = figures.get(name, 0) + count


def steer(conn: Connection, viewer: Staff, staff_id: str, steering: Steering) -> Staff:
    member = get_account(conn, staff_id)
    outranks = member.role is StaffRole.ADMIN and viewer.role is not StaffRole.ADMIN
    if outranks or not supervises_member(viewer, member):
        raise Refusal("forbidden", "this account is not one that you supervise")
    staff.change(conn, member.id, **steering.model_dump(exclude_none=True))
    return get_account(conn, member.id)
