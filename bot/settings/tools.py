"""The `[tools.NAME]` settings."""

import re
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    SecretStr,
    field_validator,
    model_validator,
)

PLACEHOLDER = re.compile(r"\{(\w+)\}")
RETRY_AFTER_S = (1.0, 2.0, 4.0)


class ToolSettings(BaseModel):
    """One HTTP call that takes and returns JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # `{name}` takes an argument. The others go in the query of a GET or DELETE, and in the body otherwise.
    url: str
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    description: str = ""
    headers: dict[str, SecretStr] = {}
    # Signs each request.
    secret: SecretStr = SecretStr("")

    # JSON Schemas, for the arguments and for the result.
    parameters: dict[str, JsonValue] = {"type": "object"}
    returns: dict[str, JsonValue] | None = None
    # JMESPath expressions. `send` reshapes the arguments. `error` finds a refusal in a response, and `result`
    # reshapes the response.
    send: str | None = None
    error: str | None = None
    result: str | None = None

    # For an API that reads by POST.
    read_only: bool = False
    # The server answers a repeated Idempotency-Key with the first result, so a write is safe to repeat.
    idempotent: bool = False
    compensate: str | None = None
    # Told from the arguments' names when left out.
    customer_arguments: tuple[str, ...] | None = None
    order_arguments: tuple[str, ...] | None = None

    timeout_s: float = Field(5, gt=0)
    retry_after_s: tuple[NonNegativeFloat, ...] = RETRY_AFTER_S
    max_bytes: int = Field(1_000_000, gt=0)

    @property
    def writes(self) -> bool:
        return self.method != "GET" and not self.read_only

    @field_validator("url")
    @classmethod
    def _has_a_fixed_host(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must start with http:// or https:// and a host")
        if "{" in parts.netloc:
            raise ValueError("an argument may fill the path or the query, but not the host")
        if parts.username or parts.port == 0:
            raise ValueError("give a plain host and port, and put credentials in `headers`")
        return url

    @field_validator("parameters", "returns")
    @classmethod
    def _is_a_schema(cls, schema: dict[str, JsonValue] | None) -> dict[str, JsonValue] | None:
        from jsonschema import Draft202012Validator, SchemaError

        try:
            Draft202012Validator.check_schema(schema or {})
        except SchemaError as error:
            raise ValueError(f"not a JSON Schema: {error.message}") from None
        return schema

    @field_validator("send", "error", "result")
    @classmethod
    def _is_an_expression(cls, expression: str | None) -> str | None:
        import jmespath

        if expression is not None:
            jmespath.compile(expression)
        return expression

    @model_validator(mode="after")
    def _only_writes_are_undone(self) -> Self:
        if self.compensate and not self.writes:
            raise ValueError("only a write can name a compensating step")
        return self
