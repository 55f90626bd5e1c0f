"""The channels that Kefu has."""

from typing import Any

from bot.channels.adapter import Adapter

ADAPTERS: tuple[type[Adapter[Any]], ...] = ()
