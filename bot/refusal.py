"""The one error that people are meant to read."""

from typing import NamedTuple

from kb.notes import Wordable, worded


class FieldFault(NamedTuple):
    """What is wrong with one field, as values that a form can put into its reader's words."""

    # A path, such as `policies.0.name`.
    field: str
    # One of pydantic's error types, or one of our own.
    problem: str
    limit: str | None = None


class Refusal(Exception):
    """Work that Kefu declines: a stable code for programs, and a message that names the cause."""

    def __init__(self, code: str, message: str | Wordable, faults: tuple[FieldFault, ...] = ()) -> None:
        self.code = code
        self.message = worded(message, "en")
        # With this, a client gets the message in every language.
        self.note = None if isinstance(message, str) else message
        super().__init__(self.message)
        self.faults = faults
