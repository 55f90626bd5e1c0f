"""The `[shop]` settings."""

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class ShopSettings(BaseModel):
    """Where the shop's implementation of the order interface lives."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base_url: str = Field("", pattern=r"^(https?://\S+)?$")
    secret: SecretStr = SecretStr("")
    timeout_s: float = Field(3, gt=0)
