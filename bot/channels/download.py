"""Fetching a file that another system names, with the guard that webhooks have against private addresses."""

import contextlib
from collections.abc import AsyncIterator

import aiohttp
from yarl import URL

from bot.reach import GuardedResolver, checked_url
from bot.refusal import Refusal
from bot.settings.integrations import WebhookSettings

DEADLINE_S = 120
REDIRECTS = 3
_CHUNK_BYTES = 65_536


@contextlib.asynccontextmanager
async def download(address: str, settings: WebhookSettings) -> AsyncIterator[tuple[str, AsyncIterator[bytes]]]:
    """The file's name and content. Redirects are followed here, so that each address is checked."""
    try:
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=GuardedResolver(settings)),
            timeout=aiohttp.ClientTimeout(DEADLINE_S, connect=settings.timeout_s, sock_read=settings.timeout_s),
        ) as http:
            for _ in range(REDIRECTS + 1):
                url = checked_url(address, settings)
                async with http.get(url, allow_redirects=False) as response:
                    if response.status == 200:
                        yield url.name, response.content.iter_chunked(_CHUNK_BYTES)
                        return
                    if response.status // 100 != 3 or "Location" not in response.headers:
                        raise _failed(f"it answered {response.status}")
                    address = str(url.join(URL(response.headers["Location"])))
            raise _failed(f"it redirects more than {REDIRECTS} times")
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise _failed(type(error).__name__) from error


def _failed(why: str) -> Refusal:
    return Refusal("fetch_failed", f"the file could not be fetched from its url: {why}")
