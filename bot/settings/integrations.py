"""The `[webhooks]` and `[retention]` settings."""

from pydantic import BaseModel, ConfigDict, IPvAnyNetwork, NonNegativeFloat, PositiveFloat


class WebhookSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # Addresses outside the public internet that a webhook may still reach.
    private_networks: tuple[IPvAnyNetwork, ...] = ()
    timeout_s: PositiveFloat = 15
    retry_after_s: tuple[NonNegativeFloat, ...] = (5, 60, 300, 1800, 7200, 18_000, 36_000, 86_400)


class Retention(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    traces_days: PositiveFloat = 30
    deliveries_days: PositiveFloat = 30
    # With none, a file is kept as long as its conversation.
    files_days: PositiveFloat | None = None
    # With none, nothing is archived: search finds less in the archive, so a shop has to ask for it.
    archive_days: PositiveFloat | None = None
