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


class Error(Payload):
    """In an acknowledgement's or a response's `error`, and as the data of `connect_error`."""

    code: str
    message: str


class Image(Payload):
    """Its bytes are at `GET /api/v1/uploads/{id}`, for the conversation's token and for staff."""

    id: str
    width: int
    height: int
