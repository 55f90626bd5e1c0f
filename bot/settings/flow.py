"""The `[flow]` settings."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from bot.texts import ServerNote
from kb.where import TypedRules

MAX_SIDE_FLOWS = 10
# What stands for the main flow where a flow is named.
MAIN = "main"
# The second is the main flow's id in the draft.
_RESERVED = (MAIN, "flow")


def side_name_fault(name: str) -> ServerNote | None:
    if re.fullmatch(r"\w[\w .-]{0,39}(?<! )", name) and name.casefold() not in _RESERVED:
        return None
    return ServerNote("flows.bad_name", name=name[:60])


class SideFlowSettings(BaseModel):
    """One `[[flow.side]]`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    use: str
    where: TypedRules

    @field_validator("name")
    @classmethod
    def _can_name_a_flow(cls, name: str) -> str:
        if fault := side_name_fault(name):
            raise ValueError(fault)
        return name

    @field_validator("where")
    @classmethod
    def _is_somewhere(cls, where: tuple[str, ...]) -> tuple[str, ...]:
        if not where:
            raise ValueError(ServerNote("flows.nowhere"))
        return where


class FlowSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # A shipped flow (`shop` or `helpdesk`), or a YAML file, relative to the data folder.
    use: str = "shop"
    # Flows for some channels, sites or pages. The first whose `where` holds takes the turn.
    side: Annotated[tuple[SideFlowSettings, ...], Field(max_length=MAX_SIDE_FLOWS)] = ()
    # Python files in the data folder, or importable modules, that add node types.
    plugins: tuple[str, ...] = ()
    review_timeout_s: float = Field(default=24 * 3600, gt=0)
    follow_up_close_s: float = Field(default=24 * 3600, gt=0)
    # How long a request that was left at a question, and a detail that was never used, are remembered.
    forget_after_s: float = Field(default=12 * 3600, gt=0)
    # The same by mail, which people answer days later.
    forget_mail_after_s: float = Field(default=7 * 24 * 3600, gt=0)
    # Wrong proofs for one order in a day, over all conversations, after which no guest can open it.
    order_guesses_per_day: int = Field(default=10, ge=1)

    @field_validator("side")
    @classmethod
    def _names_differ(cls, side: tuple[SideFlowSettings, ...]) -> tuple[SideFlowSettings, ...]:
        names = [one.name.casefold() for one in side]
        if twice := [one.name for one in side if names.count(one.name.casefold()) > 1]:
            raise ValueError(f'two flows are named "{twice[0]}"')
        return side
