"""The `[flow]` settings."""

from pydantic import BaseModel, ConfigDict, Field


class FlowSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # A shipped flow (`shop` or `helpdesk`), or a YAML file, relative to the data folder.
    use: str = "shop"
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
