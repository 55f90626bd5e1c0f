"""The one error that people are meant to read."""


class Refusal(Exception):
    """Work that Kefu declines: a stable code for programs, and a message that names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
