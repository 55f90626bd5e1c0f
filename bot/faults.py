"""The one place where exceptions become the stable codes that clients see."""

import logging
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.refusal import FieldFault, Refusal
from bot.texts import in_every_language
from bot.wire.base import Error, ErrorField

M = TypeVar("M", bound=BaseModel)

log = logging.getLogger(__name__)

_FAULTS_NAMED = 3
_LIMITS = ("min_length", "max_length", "ge", "gt", "le", "lt", "decimal_places")


def invalid(error: ValidationError) -> Refusal:
    """For what a client sent. It names the fields, and never repeats their values."""
    found = error.errors(include_input=False, include_url=False)[:_FAULTS_NAMED]
    faults = tuple(FieldFault(".".join(map(str, one["loc"]))[:100], one["type"], _limit(one)) for one in found)
    named = (f"{fault.field or 'payload'}: {one['msg']}" for fault, one in zip(faults, found, strict=True))
    return Refusal("invalid", "; ".join(named), faults)


def _limit(found: ErrorDetails) -> str | None:
    context = found.get("ctx", {})
    return next((str(context[name]) for name in _LIMITS if name in context), None)


def parsed(model: type[M], data: object) -> M:
    try:
        return model.model_validate({} if data is None else data)
    except ValidationError as error:
        raise invalid(error) from None


def as_error(error: Exception) -> Error:
    if isinstance(error, Refusal):
        fields = [ErrorField(**fault._asdict()) for fault in error.faults]
        words = in_every_language(error.note) if error.note else None
        return Error(code=error.code, message=error.message, fields=fields or None, words=words)
    log.error("a handler failed", exc_info=error)
    return Error(code="internal", message="something went wrong on the server; try again")
