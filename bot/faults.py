"""The one place where exceptions become the stable codes that clients see."""

import logging
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from bot.refusal import Refusal
from bot.wire.base import Error

M = TypeVar("M", bound=BaseModel)

log = logging.getLogger(__name__)

_FAULTS_NAMED = 3


def invalid(error: ValidationError) -> Refusal:
    """For what a client sent. It names the fields, and never repeats their values."""
    faults = error.errors(include_input=False, include_url=False)[:_FAULTS_NAMED]
    named = (f"{'.'.join(map(str, fault['loc']))[:100] or 'payload'}: {fault['msg']}" for fault in faults)
    return Refusal("invalid", "; ".join(named))


def parsed(model: type[M], data: object) -> M:
    try:
        return model.model_validate({} if data is None else data)
    except ValidationError as error:
        raise invalid(error) from None


def as_error(error: Exception) -> Error:
    if isinstance(error, Refusal):
        return Error(code=error.code, message=error.message)
    log.error("a handler failed", exc_info=error)
    return Error(code="internal", message="something went wrong on the server; try again")
