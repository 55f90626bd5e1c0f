"""The `[knowledge]` settings."""

from pydantic import BaseModel, ConfigDict, Field, SecretStr

from kb.embedding import DEFAULT_MODEL


class KnowledgeSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    boldness: float = Field(0.5, ge=0, le=1, description="0 answers only when very sure; 1 answers readily.")
    embedding_model: str = Field(
        DEFAULT_MODEL, description="A Hugging Face name, a folder, or the endpoint's model. Empty: keywords only."
    )
    embedding_base_url: str | None = Field(
        None, pattern=r"^https?://", description="An OpenAI-compatible endpoint, in place of a local model."
    )
    embedding_api_key: SecretStr | None = None
    embedding_batch_size: int = Field(10, ge=1, le=2048, description="The most texts in one request to the endpoint.")
    embedding_timeout_s: float = Field(10, gt=0)
