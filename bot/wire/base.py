"""What all payloads share. Times are Unix seconds, and a field that is None is left out."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

# PostgreSQL cannot store NUL. The pattern check also refuses lone surrogates, which no database can.
NO_NUL = r"^[^\x00]*$"
Text = Annotated[str, StringConstraints(pattern=NO_NUL)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64, pattern=NO_NUL)]
Id = Annotated[str, StringConstraints(min_length=1, max_length=128, pattern=NO_NUL)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
PageSize = Annotated[int, Field(ge=1, le=200)]


class Payload(BaseModel):
    """Unknown keys are ignored, so that an older server accepts a newer client."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Nothing(Payload):
    """No fields."""


class ErrorField(Payload):
    """A path such as `policies.0.name`, a problem such as `string_too_long`, and the limit that was passed."""

    field: str
    problem: str
    limit: str | None = None


class Error(Payload):
    """In an acknowledgement's or a response's `error`, and as the data of `connect_error`."""

    code: str
    message: str
    # With `invalid`.
    fields: list[ErrorField] | None = None
    # The message by language, where it says more than the code does.
    words: dict[str, str] | None = None


class Image(Payload):
    """A message's first picture, for clients that do not read its `attachments`."""

    id: str
    width: int
    height: int


class FileLink(Payload):
    """Needs no token. `url` is relative to the server's base."""

    url: str
    expires_at: float


class FileLimits(Payload):
    # Of a picture, and of any other file.
    max_upload_bytes: int
    max_file_bytes: int
    # In one message.
    max_attachments: int


class Content(Payload):
    """`text` may be empty only beside a file. `image_id` is the same as one more of `attachment_ids`."""

    text: Text
    attachment_ids: list[Id] = []
    image_id: Id | None = None
