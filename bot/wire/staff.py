"""Staff, teams and canned replies, over HTTP with `Authorization: Bearer TOKEN`."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from bot.wire.base import Label, Payload, Text

Password = Annotated[Text, Field(min_length=8, max_length=1024)]
Capacity = Annotated[int, Field(ge=0, le=1000)]
Amount = Annotated[Decimal, Field(ge=0, max_digits=14, decimal_places=2)]


class StaffRole(StrEnum):
    AGENT = "agent"
    SUPERVISOR = "supervisor"
    ADMIN = "admin"


class Staff(Payload):
    id: str
    name: str
    # What customers see.
    display_name: str
    role: StaffRole
    # With none, every team's work is theirs.
    teams: list[str]
    # Conversations at once; 0 is no limit.
    capacity: int
    # Approving more than this sends the ticket up a tier.
    approval_limit: Decimal | None = None
    disabled: bool
    away: bool
    connected: bool


class Login(Payload):
    """`POST /api/v1/login`. `POST /api/v1/logout` revokes the token."""

    name: Label
    password: Annotated[Text, Field(max_length=1024)]


class LoggedIn(Payload):
    token: str
    staff: Staff


class PasswordChange(Payload):
    """`POST /api/v1/password`: one's own. Every other sign-in of the account ends."""

    current: Annotated[Text, Field(max_length=1024)]
    password: Password


class StaffList(Payload):
    """`GET /api/v1/staff`."""

    items: list[Staff]


class NewStaff(Payload):
    """`POST /api/v1/staff`, for admins."""

    name: Label
    password: Password
    role: StaffRole = StaffRole.AGENT
    display_name: Label | None = None
    teams: Annotated[list[Label], Field(max_length=100)] = []
    capacity: Capacity = 0
    approval_limit: Amount | None = None


class StaffChange(Payload):
    """`PATCH /api/v1/staff/{id}`, for admins. Only the keys given change; a null `approval_limit` lifts it."""

    password: Password | None = None
    role: StaffRole | None = None
    display_name: Label | None = None
    teams: Annotated[list[Label], Field(max_length=100)] | None = None
    capacity: Capacity | None = None
    approval_limit: Amount | None = None
    disabled: bool | None = None


class Team(Payload):
    """`POST /api/v1/teams` and `DELETE /api/v1/teams/{name}`, for admins.

    `frontline`, `experts` and `management` exist from the start.
    """

    name: Label


class TeamList(Payload):
    """`GET /api/v1/teams`."""

    items: list[Team]


class CannedText(Payload):
    """`POST /api/v1/canned`."""

    shortcut: Label
    text: Annotated[Text, Field(min_length=1, max_length=4000)]


class CannedEdit(CannedText):
    """`PUT /api/v1/canned/{id}`. Refused with `conflict` when `revision` is no longer the latest."""

    revision: int


class Canned(CannedEdit):
    """`DELETE /api/v1/canned/{id}` removes one."""

    id: str


class CannedList(Payload):
    """`GET /api/v1/canned`."""

    items: list[Canned]
