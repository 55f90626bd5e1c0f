"""Prompts as data. A flow holds a `Prompts`, so they are versioned with it, and may override any part."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from pydantic import ConfigDict, model_validator

from graph.values import Value


class Prompt(Value):
    model_config = ConfigDict(extra="forbid")

    role: str
    task: str
    # The shop's own background. What the turn knows is added after it.
    context: str = ""
    constraints: tuple[str, ...]


class Prompts(Value):
    """Whatever is left out comes from the defaults, and a dump holds every part."""

    model_config = ConfigDict(extra="forbid")

    understand: Prompt
    reply: Prompt
    act: Prompt

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        filled = dict(given)
        for name, default in _defaults().items():
            part = given.get(name, {})
            filled[name] = default | part if isinstance(part, dict) else part
        return filled


def default_prompts() -> Prompts:
    return Prompts.model_validate({})


@cache
def _defaults() -> dict[str, dict[str, Any]]:
    defaults: dict[str, dict[str, Any]] = yaml.safe_load(files(__package__).joinpath("prompts.yaml").read_bytes())
    return defaults
