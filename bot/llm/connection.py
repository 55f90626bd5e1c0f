"""The openai client, with the environment's proxy and headers kept to where they are meant to go."""

from collections.abc import Mapping
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2
import openai

from bot.refusal import Refusal

# The statuses that may be about one request's content or size.
OF_ONE_REQUEST = (400, 403, 413, 422, 451)
_LOCAL_DOMAINS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_PLAIN_HEADERS = {
    "accept",
    "accept-encoding",
    "authorization",
    "connection",
    "content-length",
    "content-type",
    "host",
    "user-agent",
}


def open_client(base_url: str, key: str) -> openai.OpenAI:
    def keep_headers(request: httpx2.Request) -> None:
        drop_foreign_headers(request, {})

    transport = httpx2.HTTPTransport(proxy=proxy_for(base_url), limits=openai.DEFAULT_CONNECTION_LIMITS)
    http = openai.DefaultHttpxClient(transport=transport, event_hooks={"request": [keep_headers]})
    return openai.OpenAI(http_client=http, **_options(base_url, key, {}))


def open_async_client(base_url: str, key: str, headers: Mapping[str, str]) -> openai.AsyncOpenAI:
    async def keep_headers(request: httpx2.Request) -> None:
        drop_foreign_headers(request, headers)

    transport = httpx2.AsyncHTTPTransport(proxy=proxy_for(base_url), limits=openai.DEFAULT_CONNECTION_LIMITS)
    http = openai.DefaultAsyncHttpxClient(transport=transport, event_hooks={"request": [keep_headers]})
    return openai.AsyncOpenAI(http_client=http, **_options(base_url, key, headers))


def proxy_for(base_url: str) -> httpx2.Proxy | None:
    address, proxies = urlsplit(base_url), getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or _is_local(address.hostname or "") or proxy_bypass(address.netloc):
        return None
    # Desktops write SOCKS 5 as socks://, and curl takes a bare host and port.
    proxy = proxy.replace("socks://", "socks5://", 1) if "://" in proxy else f"http://{proxy}"
    try:
        return httpx2.Proxy(proxy)
    except (ValueError, httpx2.InvalidURL):
        # Its text is left out, since it may hold a password.
        raise Refusal(
            "bad_settings",
            f"the proxy for {address.hostname} must be an http://, https:// or socks5:// address; "
            f"correct {address.scheme.upper()}_PROXY or ALL_PROXY, or add the host to NO_PROXY",
        ) from None


def drop_foreign_headers(request: httpx2.Request, ours: Mapping[str, str]) -> None:
    """The client adds headers from `OPENAI_*` variables, which are for OpenAI alone."""
    if not f".{request.url.host}".endswith(".api.openai.com"):
        for name in set(request.headers) - _PLAIN_HEADERS - {name.lower() for name in ours}:
            # The client reads these back from the request.
            if not name.startswith("x-stainless-"):
                del request.headers[name]


def _options(base_url: str, key: str, headers: Mapping[str, str]) -> dict[str, Any]:
    # Local servers ignore the key, but without one the client would send the environment's.
    key = key or "none"
    return {"base_url": base_url, "api_key": key, "default_headers": {"Authorization": f"Bearer {key}", **headers}}


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        # A name with no dot is a container or a neighbour.
        return "." not in host or host.endswith(_LOCAL_DOMAINS)
