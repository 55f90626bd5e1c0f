"""Keeping webhooks and alerts to the public internet, and to the private networks that the settings file allows."""

import socket
from ipaddress import IPv6Address, IPv6Network, ip_address

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult
from aiohttp.helpers import is_ip_address
from yarl import URL

from bot.refusal import FieldFault, Refusal
from bot.settings.integrations import WebhookSettings

_NOT_A_URL = (FieldFault("url", "url_parsing"),)
_NAT64 = IPv6Network("64:ff9b::/96")


def may_reach(address: str, settings: WebhookSettings) -> bool:
    try:
        target = ip_address(address)
    except ValueError:
        # Spellings such as 127.1, which the system would take for an address.
        return False
    if isinstance(target, IPv6Address):
        translated = ip_address(target.packed[-4:]) if target in _NAT64 else None
        target = target.ipv4_mapped or target.sixtofour or translated or target
    return (target.is_global and not target.is_multicast) or any(target in net for net in settings.private_networks)


def checked_url(text: str, settings: WebhookSettings) -> URL:
    """An address is checked here. A name is checked by `GuardedResolver`, each time that it is looked up."""
    try:
        url = URL(text.strip())
        host = url.host
    except ValueError as error:
        raise Refusal("invalid", f"url: {error}", _NOT_A_URL) from error
    if url.scheme not in ("http", "https") or not host:
        raise Refusal("invalid", "url: it must start with https:// or http://", _NOT_A_URL)
    if is_ip_address(host) and not may_reach(host, settings):
        raise _private(host)
    return url


class GuardedResolver(ThreadedResolver):
    """The connection uses the very addresses that were checked, so a name cannot change in between."""

    def __init__(self, settings: WebhookSettings) -> None:
        super().__init__()
        self._settings = settings

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if allowed := [result for result in found if may_reach(result["host"], self._settings)]:
            return allowed
        raise _private(host)


def _private(host: str) -> Refusal:
    return Refusal(
        "private_address", f"{host} is a private address; allow it with webhooks.private_networks in kefu.toml"
    )
