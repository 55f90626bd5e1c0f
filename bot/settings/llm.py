"""The `[llm]` settings."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, SecretStr, model_validator

Provider = Literal["openai", "deepseek", "qwen", "ollama", "vllm", "llama.cpp", "other"]


class LlmSettings(BaseModel):
    """Any OpenAI-compatible chat endpoint. Without a `model`, Kefu runs on rules and templates."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base_url: str = Field("", pattern=r"^(https?://\S+)?$")
    api_key: SecretStr = SecretStr("")
    model: str = ""
    # Told from `base_url` when left out.
    provider: Provider | None = None
    # For all of one turn's calls together, waiting included.
    timeout_s: float = Field(12, gt=0)
    temperature: float = Field(0.2, ge=0, le=2)
    max_tokens: int = Field(600, gt=0)
    json_mode: bool = True
    vision: bool = False
    headers: dict[str, SecretStr] = {}
    extra_body: dict[str, JsonValue] = {}
    max_in_flight: int = Field(16, gt=0)
    max_conversation_tokens: int = Field(100_000, gt=0)
    breaker_failures: int = Field(5, gt=0)
    breaker_rest_s: float = Field(30, gt=0)

    @property
    def enabled(self) -> bool:
        return bool(self.model)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.model) != bool(self.base_url):
            raise ValueError("set both base_url and model, or neither")
        return self
