"""The channels that Kefu has."""

from typing import Any

from bot.channels.adapter import Adapter
from bot.channels.email.adapter import EmailChannel

ADAPTERS: tuple[type[Adapter[Any]], ...] = (EmailChannel,)
