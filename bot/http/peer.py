"""Who is on the other end of a request: their address, and whether their page may talk to us."""

from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from aiohttp import web

from bot.settings import Settings


def client_address(request: web.Request, settings: Settings) -> str:
    """Forwarding headers count only as far back as the hops are trusted."""
    forwarded = [hop.strip() for header in request.headers.getall("X-Forwarded-For", ()) for hop in header.split(",")]
    address = request.remote or ""
    while forwarded and _is_trusted(address, settings):
        address = forwarded.pop()
    return str(forms[0]) if (forms := _forms(address)) else address


def origin_allowed(origin: str, request: web.Request, settings: Settings, allowed: Collection[str]) -> bool:
    if "*" in allowed or origin in allowed:
        return True
    own = {request.host}
    if _is_trusted(request.remote or "", settings):
        own.add(request.headers.get("X-Forwarded-Host", request.host).split(",")[0].strip())
    try:
        # The scheme is left out, because a proxy that ends TLS hides it.
        return urlsplit(origin).netloc.lower() in {host.lower() for host in own if host}
    except ValueError:
        return False


def _is_trusted(address: str, settings: Settings) -> bool:
    return any(form in network for form in _forms(address) for network in settings.trusted_proxies)


def _forms(address: str) -> list[IPv4Address | IPv6Address]:
    """The plain one first. A socket that listens on `::` sees an IPv4 peer as `::ffff:` and its address."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return []
    plain = parsed.ipv4_mapped if isinstance(parsed, IPv6Address) else parsed
    return [plain, IPv6Address(f"::ffff:{plain}")] if plain else [parsed]
