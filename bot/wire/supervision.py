"""The live board, and the reports for each agent and team."""

from datetime import date

from pydantic import ConfigDict

from bot.wire.base import Payload
from bot.wire.deadlines import Deadline, DeadlineTarget
from bot.wire.reports import Durations, ReportAgent
from bot.wire.staff import Capacity, Staff


class _Counts(Payload):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class BoardLoad(_Counts):
    # Held by an agent.
    conversations: int = 0
    # Of a team, those in its queue. Of an agent, those who are owed a reply.
    waiting: int = 0
    waiting_since: float | None = None
    # Open ones, snoozed or not.
    tickets: int = 0
    near: int = 0
    missed: int = 0


class BoardTeam(BoardLoad):
    team: str
    reviews: int = 0
    online: int


class BoardAgent(BoardLoad):
    staff: Staff


class NamedDeadline(Deadline):
    # The customer's name, or the ticket's reference and title.
    name: str | None = None


class Board(Payload):
    """`GET /api/v1/board`: the caller's teams, and their members."""

    now: float
    teams: list[BoardTeam]
    agents: list[BoardAgent]
    # The first 50 that are near or missed.
    pressing: list[NamedDeadline]


class Steering(Payload):
    """`PATCH /api/v1/board/agents/{id}`. Only the keys given change."""

    away: bool | None = None
    capacity: Capacity | None = None


class DeadlineCounts(_Counts):
    met: int = 0
    missed: int = 0


class AgentFigures(ReportAgent):
    # Of those assigned to them.
    tickets_closed: int
    deadlines: dict[DeadlineTarget, DeadlineCounts]


class TeamFigures(Payload):
    team: str
    conversations: int
    # From entering its queue to a person's first word.
    wait: Durations
    unanswered: int
    tickets_closed: int
    ratings: int
    mean_rating: float | None = None
    deadlines: dict[DeadlineTarget, DeadlineCounts]


class StaffReport(Payload):
    """`GET /api/v1/reports/staff`. An agent gets their own figures, and a supervisor those of their teams."""

    start: date
    end: date
    time_zone: str
    agents: list[AgentFigures]
    teams: list[TeamFigures]
    # The latest 50.
    missed: list[NamedDeadline]
