"""The sites that may embed the widget."""

from typing import Annotated

from pydantic import Field

from bot.wire.base import Payload, Text


class SiteAddress(Payload):
    """As a person would write it: `shop.example.com`, or the address of any page there."""

    address: Annotated[Text, Field(max_length=2000)]


class Site(Payload):
    """One from `allowed_origins` is not `added`, and cannot be removed here. `loaded_at` is the widget's first load."""

    origin: str
    added: bool
    loaded_at: float | None = None


class SiteList(Payload):
    items: list[Site]
