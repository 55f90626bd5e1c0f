"""The figures of each agent and team, for those who may see them."""

from collections import Counter, defaultdict

from sqlalchemy import Column, ColumnElement, Connection, func, select, true

from bot.insight.names import staff_names
from bot.insight.period import Period
from bot.insight.report import Sum, Sums, agent_rows, durations, sums_of
from bot.staff.roles import supervises, supervises_everything, supervises_member
from bot.store import deadlines, staff
from bot.store.tables.conversations import conversations, tickets
from bot.store.tables.desk import deadlines as clocks
from bot.store.tables.insight import tallies
from bot.wire.reports import ReportAgent
from bot.wire.staff import Staff
from bot.wire.supervision import AgentFigures, DeadlineCounts, StaffReport, TeamFigures
from graph.values import Language

MISSED_SHOWN = 50
_d = clocks.c
# By team or agent, then by target, then "met" or "missed".
Outcomes = defaultdict[str | None, defaultdict[str, Counter[str]]]


def staff_report(conn: Connection, period: Period, viewer: Staff, language: Language) -> StaffReport:
    sums = sums_of(conn, period, tallies.c.mark.startswith("agent") | tallies.c.mark.startswith("team"))
    by_team, by_agent = _deadline_outcomes(conn, period)
    closed_by_team, closed_by_agent = _tickets_closed(conn, period)
    everything = supervises_everything(viewer)
    seen = [one for one in staff.where(conn, 0) if one.id == viewer.id or supervises_member(viewer, one)]
    # Those who did nothing have a row too.
    idle = {"conversations": 0, "messages": 0, "decisions": 0, "held_s": 0, "ratings": 0}
    rows = {row.id: row for row in agent_rows(sums, staff_names(conn, language))}
    for one in seen:
        if not one.disabled or one.id in by_agent:
            rows.setdefault(one.id, ReportAgent(id=one.id, name=one.display_name, **idle))
    ids = {one.id for one in seen}
    known = {*staff.team_names(conn), *sums["team"], *by_team}
    teams = sorted(team for team in known if team and supervises(viewer, team))
    theirs = true() if everything else _d.counted_team.in_(teams) | (_d.counted_staff_id == viewer.id)
    missed = deadlines.where(conn, *_within(period), _d.missed, theirs, limit=MISSED_SHOWN, latest_first=True)
    for clock in missed:
        clock.team, clock.staff_id = clock.counted_team, clock.counted_staff_id
    return StaffReport(
        start=period.start,
        end=period.end,
        time_zone=period.zone.key,
        agents=[
            AgentFigures(**dict(row), tickets_closed=closed_by_agent[key], deadlines=_counts(by_agent, key))
            for key, row in rows.items()
            if everything or key in ids
        ],
        teams=[_team(sums, team, closed_by_team[team], by_team) for team in teams],
        missed=deadlines.named(conn, missed),
    )


def _within(period: Period, moment: Column[float] = _d.started_at) -> list[ColumnElement[bool]]:
    start, end = period.moments
    conditions = [moment >= start, moment < end]
    if period.channel:
        on_it = conversations.c.id == moment.table.c.conversation_id, conversations.c.channel == period.channel
        conditions.append(select(conversations.c.id).where(*on_it).exists())
    return conditions


def _tickets_closed(conn: Connection, period: Period) -> tuple[Counter[str], Counter[str]]:
    by_team, by_agent, t = Counter[str](), Counter[str](), tickets.c
    closed = select(t.team, t.assignee_id, func.count()).where(*_within(period, t.closed_at))
    for team, assignee_id, count in conn.execute(closed.group_by(t.team, t.assignee_id)):
        by_team[team] += count
        by_agent[assignee_id] += count
    return by_team, by_agent


def _deadline_outcomes(conn: Connection, period: Period) -> tuple[Outcomes, Outcomes]:
    """A deadline counts on the day when its clock started, once it has been met or missed."""
    by_team: Outcomes = defaultdict(lambda: defaultdict(Counter))
    by_agent: Outcomes = defaultdict(lambda: defaultdict(Counter))
    keys = _d.counted_team, _d.counted_staff_id, _d.target, _d.missed
    query = select(*keys, func.count()).where(*_within(period), _d.missed | _d.open_for.is_(None)).group_by(*keys)
    for team, staff_id, target, missed, count in conn.execute(query):
        for outcomes in by_team[team], by_agent[staff_id]:
            outcomes[target]["missed" if missed else "met"] += count
    return by_team, by_agent


def _counts(outcomes: Outcomes, key: str) -> dict[str, DeadlineCounts]:
    return {target: DeadlineCounts(**counts) for target, counts in outcomes[key].items()}


def _team(sums: Sums, team: str, tickets_closed: int, outcomes: Outcomes) -> TeamFigures:
    had, unanswered, rated = (sums[figure].get(team, Sum()) for figure in ("team", "team_unanswered", "team_rating"))
    waits = {key.partition(":"): one.times for key, one in sums["team_wait"].items()}
    return TeamFigures(
        team=team,
        conversations=had.times,
        wait=durations(Counter({seconds: times for (seconds, _, whose), times in waits.items() if whose == team})),
        unanswered=unanswered.times,
        tickets_closed=tickets_closed,
        ratings=rated.times,
        mean_rating=rated.mean,
        deadlines=_counts(outcomes, team),
    )
