"""SLA deadlines, and the alerts that tell staff of them away from the console."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from bot.wire.base import NO_NUL, Label, Payload
from graph.values import Language

DeadlineStage = Literal["near", "missed"]


class DeadlineTarget(StrEnum):
    FIRST_REPLY = "first_reply"
    RESOLUTION = "resolution"
    TICKET = "ticket"


class Deadline(Payload):
    """Near from `warn_at`, and missed from `due_at`."""

    id: str
    target: DeadlineTarget
    session_id: str | None = None
    ticket_id: str | None = None
    # Absent for a due time that was set by hand.
    policy: str | None = None
    team: str | None = None
    agent_id: str | None = None
    warn_at: float
    due_at: float
    # False once it has ended, and while its ticket waits for the customer.
    running: bool


class DeadlinePassed(Deadline):
    """Sent once for each stage, to the team and the agent."""

    stage: DeadlineStage
    escalated_to: str | None = None


class AlertKind(StrEnum):
    WECOM = "wecom"
    DINGTALK = "dingtalk"
    FEISHU = "feishu"
    EMAIL = "email"


_Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000, pattern=NO_NUL)]


class RecipientChoices(Payload):
    name: Label
    kind: AlertKind
    # With none, every team's deadlines.
    teams: Annotated[list[Label], Field(max_length=100)] = []
    stages: Annotated[list[DeadlineStage], Field(min_length=1, max_length=2)] = ["near", "missed"]
    language: Language | None = None
    enabled: bool = True


class RecipientSetup(RecipientChoices):
    """`POST /api/v1/alerts`, and `PUT /api/v1/alerts/{id}`, where an absent `address` or `secret` is kept."""

    # A robot's webhook address, or one email address.
    address: _Line | None = None
    # For DingTalk's and Feishu's signatures.
    secret: _Line | None = None


class Recipient(RecipientChoices):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    id: str
    # A robot's address is its password, so only its host and its end are shown.
    address: str
    signed: bool
    waiting: int
    sent_at: float | None = None
    # Why the last try failed: a code, and the service's own words.
    error: str | None = None
    error_detail: str | None = None


class RecipientList(Payload):
    items: list[Recipient]
