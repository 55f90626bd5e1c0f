"""One chat completion through the openai client. Importing that is slow, so this module is loaded off the loop."""

import logging
from typing import Any

import openai
from pydantic import BaseModel, Field, ValidationError

from bot.llm.connection import OF_ONE_REQUEST, open_async_client
from bot.llm.dialect import Fields, first_fields, for_one_call, mend
from bot.settings.llm import LlmSettings
from graph.model.port import Completion, ModelFailed, ModelFailure, Schema

log = logging.getLogger(__name__)

MAX_MENDS = 6
MAX_DETAIL = 200
_HARMLESS = [{"role": "user", "content": 'Answer with the json object {"ok": true}.'}]


class BadRequest(ModelFailed):
    """The provider is up, and declines this one request, as a content filter does."""


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Said(BaseModel):
    # `reasoning_content` and `reasoning` are never read.
    content: str | list[_Part] | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = Field(None, ge=0)


class _Answer(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Provider:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._fields = first_fields(settings)
        headers = {name: value.get_secret_value() for name, value in settings.headers.items()}
        client = open_async_client(settings.base_url, settings.api_key.get_secret_value(), headers)
        self._client = client.with_options(max_retries=0, timeout=None)
        self._create = self._client.chat.completions.with_raw_response.create

    async def complete(self, messages: list[Any], temperature: float | None, schema: Schema | None) -> Completion:
        fields = self._fields
        try:
            return _read(await self._send(messages, fields, temperature, schema))
        except BadRequest:
            working = await self._fields_that_work(temperature, schema)
            if working == fields:
                raise
        return _read(await self._send(messages, working, temperature, schema))

    async def _fields_that_work(self, temperature: float | None, schema: Schema | None) -> Fields:
        """Learn from a harmless message only. Providers word a content filter's refusal like any other."""
        fields = self._fields
        for _ in range(MAX_MENDS):
            try:
                await self._send(_HARMLESS, fields, temperature, schema)
            except BadRequest as refusal:
                detail, mended = refusal.detail, mend(fields, refusal.detail)
                if mended is None:
                    break
                fields = mended
            else:
                if fields != self._fields:
                    log.info("The language model takes these fields: %s", ", ".join(fields))
                    self._fields = fields
                return fields
        # It refuses everything, as for an unpaid account or a retired model.
        raise ModelFailed(ModelFailure.REFUSED, detail)

    async def close(self) -> None:
        await self._client.close()

    async def _send(
        self, messages: list[Any], fields: Fields, temperature: float | None, schema: Schema | None
    ) -> _Answer:
        body = for_one_call(fields, temperature, schema) | self._settings.extra_body
        try:
            response = await self._create(model=self._settings.model, messages=messages, extra_body=body)
            return _Answer.model_validate_json(response.content)
        except openai.APIStatusError as error:
            raise self._failure(error) from None
        except openai.OpenAIError as error:
            raise ModelFailed(ModelFailure.UNAVAILABLE, type(error).__name__) from None
        except ValidationError:
            raise ModelFailed(ModelFailure.UNAVAILABLE, "the answer is not a chat completion") from None

    def _failure(self, error: openai.APIStatusError) -> ModelFailed:
        status = error.status_code
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
        if error.param and error.param not in said:
            said = f"{error.param}: {said}"
        # A refused key is often echoed, and the detail goes into traces.
        detail = f"HTTP {status}: {'the key was refused' if status in (401, 403) else said}"[:MAX_DETAIL]
        if status in OF_ONE_REQUEST:
            return BadRequest(ModelFailure.REFUSED, detail)
        if status == 429:
            return ModelFailed(ModelFailure.THROTTLED, detail)
        return ModelFailed(ModelFailure.UNAVAILABLE if status >= 500 or status == 408 else ModelFailure.REFUSED, detail)


def _read(answer: _Answer) -> Completion:
    content = answer.choices[0].message.content or ""
    text = content if isinstance(content, str) else "".join(p.text for p in content if p.type == "text")
    if answer.choices[0].finish_reason == "length" and "{" not in text:
        advice = "raise llm.max_tokens, or turn thinking off in llm.extra_body"
        raise ModelFailed(ModelFailure.UNREADABLE, f"it used up its tokens before it answered; {advice}")
    return Completion(text=text, tokens=(answer.usage and answer.usage.total_tokens) or 0)
