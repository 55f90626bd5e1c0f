"""The language model behind its limits: a deadline a turn, a cap in flight, a breaker and a budget a conversation."""

from __future__ import annotations

import asyncio
import base64
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any

from bot.llm.breaker import Breaker
from bot.refusal import Refusal
from bot.settings.llm import LlmSettings
from graph.model.port import Completion, ModelFailed, ModelFailure, PromptMessage, Schema

if TYPE_CHECKING:
    from bot.llm.provider import Provider

log = logging.getLogger(__name__)

LoadImage = Callable[[str], Awaitable[tuple[bytes, str] | None]]
"""An upload's bytes and media type, by its id."""

# For a provider that reports no usage: a Chinese character, or some three letters.
_BYTES_A_TOKEN = 3


def open_model(settings: LlmSettings, load_image: LoadImage | None = None) -> ChatModel | None:
    return ChatModel(settings, load_image) if settings.enabled else None


class ChatModel:
    def __init__(self, settings: LlmSettings, load_image: LoadImage | None = None) -> None:
        self.settings = settings
        self._load_image = load_image if settings.vision else None
        self._breaker = Breaker(settings.breaker_failures, settings.breaker_rest_s)
        self._places = asyncio.Semaphore(settings.max_in_flight)
        self._loading: asyncio.Task[Provider] | None = None

    @property
    def available(self) -> bool:
        return not self._breaker.open

    def begin(self, tokens_spent: int = 0) -> ChatTurn:
        return ChatTurn(self, self.settings.max_conversation_tokens - tokens_spent)

    async def warm(self) -> Provider:
        """Load the client, once."""
        if self._loading is None:
            self._loading = asyncio.create_task(asyncio.to_thread(_load, self.settings))
        return await asyncio.shield(self._loading)

    async def check(self) -> None:
        """Make one small call."""
        try:
            asked = PromptMessage(role="user", text='Answer with the JSON object {"ok": true}.')
            if "{" not in (await self.begin().complete([asked])).text:
                raise ModelFailed(ModelFailure.UNREADABLE, "there is no JSON in what it wrote")
        except ModelFailed as error:
            raise Refusal("model_unavailable", f"{self.settings.model} did not answer ({error})") from None

    async def close(self) -> None:
        if self._loading:
            await (await self._loading).close()

    async def call(
        self, messages: Sequence[PromptMessage], temperature: float | None, schema: Schema | None, seconds: float
    ) -> Completion:
        provider = await self.warm()
        from bot.llm.provider import BadRequest

        if seconds <= 0:
            raise ModelFailed(ModelFailure.TIMEOUT, "the turn's time is used up")
        if not self._breaker.admit():
            raise ModelFailed(ModelFailure.BREAKER_OPEN)
        sent = False
        try:
            async with asyncio.timeout(seconds), self._places:
                payload = await self._payload(messages)
                sent = True
                completion = await provider.complete(payload, temperature, schema)
        except TimeoutError:
            # A wait for a place is our own load, and no fault of the provider's.
            if sent:
                self._breaker.failed()
            raise ModelFailed(
                ModelFailure.TIMEOUT, "no answer in time" if sent else "too many calls in flight"
            ) from None
        except ModelFailed as error:
            log.warning("The language model failed: %s", error)
            # Or a customer who trips a content filter could turn the model off for everybody.
            if isinstance(error, BadRequest):
                self._breaker.succeeded()
            else:
                self._breaker.failed()
            raise
        self._breaker.succeeded()
        return completion

    async def _payload(self, messages: Sequence[PromptMessage]) -> list[dict[str, Any]]:
        payload = [{"role": message.role, "content": await self._content(message)} for message in messages]
        # OpenAI, DeepSeek and Qwen refuse JSON mode unless the word is there, and prompts can be edited.
        if not any("json" in message.text for message in messages):
            rule = "Answer in json."
            if messages[0].role == "system":
                payload[0]["content"] = f"{messages[0].text}\n{rule}"
            else:
                payload.insert(0, {"role": "system", "content": rule})
        return payload

    async def _content(self, message: PromptMessage) -> str | list[dict[str, Any]]:
        text = message.text.encode(errors="replace").decode()
        parts: list[dict[str, Any]] = []
        for image_id in message.image_ids:
            if self._load_image and (image := await self._load_image(image_id)):
                address = f"data:{image[1]};base64,{base64.b64encode(image[0]).decode()}"
                parts.append({"type": "image_url", "image_url": {"url": address}})
        return [*parts, {"type": "text", "text": text or "(image)"}] if parts else text


class ChatTurn:
    def __init__(self, model: ChatModel, tokens_left: int) -> None:
        self.tokens = 0
        self._model = model
        self._tokens_left = tokens_left
        self._deadline: float | None = None

    @property
    def seconds_left(self) -> float:
        return self._model.settings.timeout_s if self._deadline is None else max(self._deadline - time.monotonic(), 0)

    async def complete(
        self, messages: Sequence[PromptMessage], *, temperature: float | None = None, schema: Schema | None = None
    ) -> Completion:
        if self.tokens >= self._tokens_left:
            raise ModelFailed(ModelFailure.OVER_BUDGET, "this conversation has used its tokens")
        if self._deadline is None:
            await self._model.warm()
            self._deadline = time.monotonic() + self.seconds_left
        completion = await self._model.call(messages, temperature, schema, self.seconds_left)
        texts = (completion.text, *(message.text for message in messages))
        tokens = completion.tokens or sum(len(text.encode(errors="replace")) for text in texts) // _BYTES_A_TOKEN
        self.tokens += tokens
        return Completion(text=completion.text, tokens=tokens)


def _load(settings: LlmSettings) -> Provider:
    from bot.llm.provider import Provider

    return Provider(settings)
