"""What Coze's and Dify's protocols have in common."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple

import httpx2

from bot.llm.proxies import proxy_for
from bot.settings.apps import AppSettings
from graph.model.apps import AppAnswer
from graph.model.port import ModelFailed, ModelFailure

# Of one stream. A Chatflow sends each node's inputs and outputs.
MAX_STREAM_BYTES = 20_000_000
Image = tuple[bytes, str]


class AppThread(NamedTuple):
    """The app's side of one of our conversations."""

    # Random, so that it tells the provider nothing.
    user: str
    conversation: str = ""


class AppChat(NamedTuple):
    """A reply that the app has begun."""

    conversation: str
    id: str
    # Dify stops a reply by another id than it stores it under.
    task: str = ""


class AppRequest(NamedTuple):
    text: str
    inputs: Mapping[str, str] = {}
    images: Sequence[Image] = ()


OnStart = Callable[[AppChat], Awaitable[None]]


class ConversationGone(ModelFailed):
    """The request was refused unread, and a new conversation will take it."""


class OneOffFailure(ModelFailed):
    """The app is up, and this one request came to nothing. Its conversation may be stuck, and is left."""


class AppProtocol(ABC):
    def __init__(self, settings: AppSettings) -> None:
        self.settings = settings
        self.http = httpx2.AsyncClient(
            base_url=settings.address,
            headers={"Authorization": f"Bearer {settings.api_key.get_secret_value()}"},
            transport=httpx2.AsyncHTTPTransport(proxy=proxy_for(settings.address)),
            timeout=None,
        )

    @abstractmethod
    async def chat(self, thread: AppThread, request: AppRequest, on_start: OnStart) -> AppAnswer: ...

    @abstractmethod
    async def fetch(self, user: str, chat: AppChat) -> AppAnswer | None:
        """The answer of a chat whose stream was lost. None while it is being written."""

    @abstractmethod
    async def cancel(self, user: str, chat: AppChat) -> None: ...

    @abstractmethod
    async def check(self, inputs: Sequence[Mapping[str, str]]) -> str:
        """`inputs` are those of each node that asks it. Returns a few words on what was found."""

    @abstractmethod
    def body_of(self, response: httpx2.Response) -> dict[str, Any]:
        """Raises the error that it carries, if any."""

    async def call(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        return self.body_of(await self.http.request(method, path, **options))

    async def upload(self, path: str, image: Image, **fields: str) -> dict[str, Any]:
        content, media_type = image
        name = f"image.{media_type.rpartition('/')[2]}"
        return await self.call("POST", path, data=fields, files={"file": (name, content, media_type)})

    def stream(self, path: str, **options: Any) -> AbstractAsyncContextManager[httpx2.Response]:
        return self.http.stream("POST", path, **options)

    async def events(self, response: httpx2.Response) -> AsyncIterator[tuple[str, dict[str, Any]]]:
        """Each server-sent event that holds a JSON object, with its name if it has one."""
        if not (response.is_success and response.headers.get("content-type", "").startswith("text/event-stream")):
            await response.aread()
            self.body_of(response)
            raise ModelFailed(ModelFailure.UNREADABLE, "the answer is not a stream; check base_url")
        name, data = "", []
        async for line in _lines(response):
            field, _, value = line.partition(":")
            if field == "event":
                name = value.strip()
            elif field == "data":
                data.append(value)
            elif not line:
                if data and isinstance(body := json.loads("\n".join(data)), dict):
                    yield name, body
                name, data = "", []


def json_object(response: httpx2.Response) -> dict[str, Any]:
    """Empty for anything else, such as a gateway's page."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def failure_of(status: int) -> ModelFailure:
    if status == 429:
        return ModelFailure.THROTTLED
    return ModelFailure.UNAVAILABLE if status >= 500 else ModelFailure.REFUSED


def cut_short() -> ModelFailed:
    return ModelFailed(ModelFailure.UNAVAILABLE, "the stream ended before the answer did")


async def _lines(response: httpx2.Response) -> AsyncIterator[str]:
    """Split as bytes: a chunk may end inside a character, and JSON may hold a bare U+2028."""
    held, size = bytearray(), 0
    async for chunk in response.aiter_bytes():
        if (size := size + len(chunk)) > MAX_STREAM_BYTES:
            raise OneOffFailure(ModelFailure.UNREADABLE, f"the stream is over {MAX_STREAM_BYTES:,} bytes")
        held += chunk
        if b"\n" in chunk:
            *whole, held = held.split(b"\n")
            for line in whole:
                yield line.rstrip(b"\r").decode(errors="replace")
    # The last event may have no blank line after it.
    yield held.decode(errors="replace")
    yield ""
