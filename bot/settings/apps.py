"""The `[apps.NAME]` settings."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

_HOSTED = {"coze": "https://api.coze.cn", "dify": "https://api.dify.ai/v1"}


class AppSettings(BaseModel):
    # A bot's id looks like a number, and is often written as one.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    provider: Literal["coze", "dify"]
    api_key: SecretStr
    base_url: str = Field("", pattern=r"^(https?://[^\s@?#]+)?$")
    bot_id: str = ""
    # In place of `llm.timeout_s`.
    timeout_s: float | None = Field(None, gt=0, le=55)
    vision: bool = False

    @property
    def address(self) -> str:
        return (self.base_url or _HOSTED[self.provider]).rstrip("/")

    @field_validator("api_key")
    @classmethod
    def _is_a_token(cls, key: SecretStr) -> SecretStr:
        token = key.get_secret_value().strip().removeprefix("Bearer ")
        if not (token and token.isascii() and token.isprintable()):
            raise ValueError("it must be the token alone, in ASCII")
        return SecretStr(token)

    @model_validator(mode="after")
    def _names_its_bot(self) -> Self:
        if bool(self.bot_id) != (self.provider == "coze"):
            raise ValueError("a Coze app needs a bot_id, and a Dify app has none")
        return self
