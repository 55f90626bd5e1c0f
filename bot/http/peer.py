"""Who is on the other end of a request: their address, and whether their page may talk to us."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web

from bot.settings import Settings


def client_address(request: web.Request, settings: Settings) -> str:
    """Forwarding headers count only as far back as the hops are trusted."""
    forwarded = [hop.strip() for header in request.headers.getall("X-Forwarded-For", ()) for hop in header.split(",")]
    address = request.remote or ""
    while forwarded and _is_trusted(address, settings):
        address = forwarded.pop()
    return address


def origin_allowed(origin: str, request: web.Request, settings: Settings) -> bool:
    if "*" in settings.allowed_origins or origin in settings.allowed_origins:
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
    try:
        return any(ip_address(address) in network for network in settings.trusted_proxies)
    except ValueError:
        return False
