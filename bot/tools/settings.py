"""The `[tools.NAME]` settings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, SecretStr


class ToolSettings(BaseModel):
    """One HTTP call."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    description: str = ""
    parameters: dict[str, JsonValue] = {"type": "object"}
    headers: dict[str, SecretStr] = {}
    timeout_s: float = Field(5, gt=0)
    compensate: str | None = None
