"""What a shop can teach the reader with no code."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints, field_validator

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Phrasing = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class UnderstandingSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    patterns: dict[Name, str] = {}
    """Regular expressions by kind of entity. A built-in kind's pattern is replaced; any other name is a new kind."""
    examples: dict[Name, tuple[Phrasing, ...]] = {}
    """Messages by intent. A built-in intent gains them; any other name is a new intent."""

    @field_validator("patterns")
    @classmethod
    def _patterns_compile(cls, patterns: dict[str, str]) -> dict[str, str]:
        for kind, pattern in patterns.items():
            try:
                compiled = re.compile(f"(?:{pattern})")
            except re.error as error:
                raise ValueError(f"the pattern for {kind} is not a regular expression: {error.msg}") from error
            if compiled.fullmatch(""):
                raise ValueError(f"the pattern for {kind} matches an empty text")
        return patterns

    @field_validator("examples")
    @classmethod
    def _intents_have_examples(cls, examples: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        if empty := [intent for intent, phrasings in examples.items() if not phrasings]:
            raise ValueError(f"no examples are given for {', '.join(empty)}")
        return examples


class RequestExamples(BaseModel):
    """A request row of a flow, as far as reading goes. The examples ask for it to be done."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    intent: str
    examples: tuple[str, ...] = ()
