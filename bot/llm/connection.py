"""The openai client, with the environment's proxy and headers kept to where they are meant to go."""

from collections.abc import Mapping
from typing import Any

import httpx2
import openai

from bot.llm.proxies import proxy_for

# The statuses that may be about one request's content or size.
OF_ONE_REQUEST = (400, 403, 413, 422, 451)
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
