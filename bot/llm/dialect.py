"""How OpenAI-compatible providers differ: what each is sent at first, and what is learned from its refusals."""

import re
from typing import Any
from urllib.parse import urlsplit

from bot.settings.llm import LlmSettings, Provider
from graph.model.port import Schema

_HOSTS: dict[str, Provider] = {"api.openai.com": "openai", "api.deepseek.com": "deepseek", "aliyuncs.com": "qwen"}
_OLLAMA_PORT = 11434
# Thinking is on by default at each of these. It outlasts a turn's deadline, and Qwen refuses it without streaming.
_NO_THINKING: dict[Provider, dict[str, Any]] = {
    "deepseek": {"thinking": {"type": "disabled"}},
    "qwen": {"enable_thinking": False},
    "ollama": {"reasoning_effort": "none"},
    "vllm": {"chat_template_kwargs": {"enable_thinking": False}},
    "llama.cpp": {"chat_template_kwargs": {"enable_thinking": False}},
}
# OpenAI's reasoning models, wherever they are served. Each takes some of these efforts, which a refusal names.
_REASONS = re.compile(r"(^|/)(o\d|gpt-[5-9])")
_EFFORTS = ("none", "minimal", "low", "medium", "high")
# These decode by a grammar. A small model needs that: asked only for JSON, it invents keys of its own.
_TAKE_A_SCHEMA = ("ollama", "vllm", "llama.cpp")
_ANY_OBJECT, _BY_SCHEMA = {"type": "json_object"}, {"type": "json_schema"}
# What a refusal says when it is about a field that Kefu can do without.
_COMPLAINTS = {
    "response_format": r"response_format|json[_ ](?:object|mode|schema)",
    "temperature": "temperature",
    "thinking": r"\bthinking\b",
    "enable_thinking": "enable_thinking",
    "reasoning_effort": "reasoning|think",
    "chat_template_kwargs": "chat_template_kwargs",
}
_ESSENTIAL = ("max_tokens", "max_completion_tokens")

Fields = dict[str, Any]


def first_fields(settings: LlmSettings) -> Fields:
    """A request's fields beside the model and the messages."""
    provider = settings.provider or _guess(settings.base_url)
    fields: Fields = {"temperature": settings.temperature, _ESSENTIAL[provider == "openai"]: settings.max_tokens}
    if settings.json_mode:
        fields["response_format"] = _BY_SCHEMA if provider in _TAKE_A_SCHEMA else _ANY_OBJECT
    if _REASONS.search(settings.model.lower()) or (provider == "openai" and not re.search("gpt-[34]", settings.model)):
        fields["reasoning_effort"] = _EFFORTS[0]
    return fields | _NO_THINKING.get(provider, {})


def for_one_call(fields: Fields, temperature: float | None, schema: Schema | None) -> Fields:
    if temperature is not None and "temperature" in fields:
        fields = fields | {"temperature": temperature}
    if fields.get("response_format") == _BY_SCHEMA:
        shaped = {**_BY_SCHEMA, "json_schema": {"name": "answer", "schema": schema}}
        fields = fields | {"response_format": shaped if schema else _ANY_OBJECT}
    return fields


def mend(fields: Fields, refusal: str) -> Fields | None:
    """The fields to try after a provider has refused these, or None when nothing is left to try."""
    refusal = refusal.lower()
    if "enable_thinking" in refusal and "enable_thinking" not in fields:
        return fields | {"enable_thinking": False}
    if "max_completion_tokens" in refusal and "max_tokens" in fields:
        return _without(fields, "max_tokens") | {"max_completion_tokens": fields["max_tokens"]}
    for name, complaint in _COMPLAINTS.items():
        if name in fields and re.search(complaint, refusal):
            effort = _next_effort(fields[name], refusal) if name == "reasoning_effort" else None
            return fields | {name: effort} if effort else _without(fields, name)
    # Some gateways say only "invalid request".
    plain = {name: value for name, value in fields.items() if name in (*_ESSENTIAL, "temperature")}
    return plain if plain != fields else None


def _next_effort(refused: str, refusal: str) -> str | None:
    """The least of those that the refusal offers. With no effort at all, a model thinks for longer."""
    higher = _EFFORTS[_EFFORTS.index(refused) + 1 :]
    return next((effort for effort in higher if re.search(rf"\b{effort}\b", refusal)), None)


def _guess(base_url: str) -> Provider:
    address = urlsplit(base_url)
    known = (provider for host, provider in _HOSTS.items() if f".{address.hostname}".endswith(f".{host}"))
    return next(known, "ollama" if address.netloc.endswith(f":{_OLLAMA_PORT}") else "other")


def _without(fields: Fields, name: str) -> Fields:
    return {key: value for key, value in fields.items() if key != name}
