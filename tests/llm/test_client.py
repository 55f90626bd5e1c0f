import asyncio
import subprocess
import sys

import pytest
from aiohttp import web
from pydantic import ValidationError

from bot.llm.breaker import Breaker
from bot.llm.client import open_model
from bot.llm.dialect import first_fields
from bot.refusal import Refusal
from bot.settings.llm import LlmSettings
from graph.model.port import ModelFailed, ModelFailure, PromptMessage
from tests.llm.endpoint import drop, hang, model_that, says
from tests.support.clients import until

HELLO = [PromptMessage(role="system", text="Be brief."), PromptMessage(role="user", text="你好")]


async def failure_of(turn):
    with pytest.raises(ModelFailed) as raised:
        await turn.complete(HELLO)
    return raised.value.failure


def picky(refuses, message):
    async def answer(request):
        if refuses(await request.json()):
            return web.json_response({"error": {"message": message}}, status=400)
        return says("{}")

    return answer


async def test_a_call_asks_for_json_and_counts_its_tokens():
    async with model_that(says("{}", 42), api_key="sk-test") as (model, provider):
        turn = model.begin()
        await turn.complete(HELLO, temperature=0)
        await turn.complete(HELLO)
    first, second = provider.calls
    assert (first.target, first.headers["Authorization"]) == ("/v1/chat/completions", "Bearer sk-test")
    assert first.body["response_format"] == {"type": "json_object"}
    assert (first.body["temperature"], second.body["temperature"], turn.tokens) == (0, 0.2, 84)


@pytest.mark.parametrize(
    ("refuses", "message"),
    [
        (lambda body: "response_format" in body, "This response_format type is unavailable now"),
        (lambda body: "response_format" in body, "invalid request"),
        (lambda body: body.get("enable_thinking") is not False, "enable_thinking must be set to false"),
        (lambda body: "max_tokens" in body, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'"),
        (lambda body: "temperature" in body, "'temperature' does not support 0 with this model"),
    ],
)
async def test_a_field_that_a_provider_refuses_is_mended_once_and_for_all(refuses, message):
    async with model_that(picky(refuses, message)) as (model, provider):
        for _ in range(2):
            assert (await model.begin().complete(HELLO, temperature=0)).text == "{}"
    assert [refuses(call.body) for call in provider.calls] == [True, True, False, False, False]


async def test_a_provider_that_needs_the_word_json_gets_it_though_the_prompt_lacks_it():
    async with model_that(picky(lambda body: "json" not in str(body["messages"]), "no")) as (model, provider):
        await model.begin().complete(HELLO)
    assert len(provider.calls) == 1


async def test_extra_body_fields_are_sent_and_win():
    async with model_that(says("{}"), extra_body={"top_k": 5, "temperature": 1}) as (model, provider):
        await model.begin().complete(HELLO, temperature=0)
    assert (provider.calls[0].body["top_k"], provider.calls[0].body["temperature"]) == (5, 1)


@pytest.mark.parametrize(
    ("base_url", "field"),
    [
        ("https://api.deepseek.com", "thinking"),
        ("https://dashscope.aliyuncs.com/compatible-mode/v1", "enable_thinking"),
        ("http://localhost:11434/v1", "reasoning_effort"),
        ("https://api.openai.com/v1", "max_completion_tokens"),
    ],
)
def test_a_known_provider_is_told_from_its_address(base_url, field):
    assert field in first_fields(LlmSettings(base_url=base_url, model="m"))
    assert field not in first_fields(LlmSettings(base_url=base_url, model="m", provider="other"))


@pytest.mark.parametrize(("name", "kind"), [("llama.cpp", "json_schema"), ("deepseek", "json_object")])
async def test_only_a_server_that_can_hold_a_model_to_a_schema_is_sent_one(name, kind):
    async with model_that(says("{}"), provider=name) as (model, provider):
        await model.begin().complete(HELLO, schema={"required": ["reply"]})
        await model.begin().complete(HELLO)
    first, second = (call.body["response_format"] for call in provider.calls)
    assert (first["type"], "reply" in str(first), second) == (kind, kind == "json_schema", {"type": "json_object"})


async def test_a_content_filter_neither_opens_the_breaker_nor_turns_json_mode_off():
    filtered = picky(lambda body: "你好" in str(body), "inappropriate content")
    async with model_that(filtered, breaker_failures=1) as (model, provider):
        assert await failure_of(model.begin()) is ModelFailure.REFUSED
        await model.begin().complete([PromptMessage(role="user", text="hello")])
    assert "response_format" in provider.calls[-1].body


def refusal(message, status=400, **more):
    return lambda _: web.json_response({"error": {"message": message, **more}}, status=status)


@pytest.mark.parametrize(
    "once",
    [
        refusal("Content Exists Risk"),
        refusal("The output was cut off while thinking in JSON mode"),
        refusal("flagged", 403),
        refusal("too large", 413),
    ],
)
async def test_a_refusal_that_does_not_come_again_teaches_nothing(once):
    async with model_that(once, says("{}"), provider="deepseek", breaker_failures=1) as (model, provider):
        assert await failure_of(model.begin()) is ModelFailure.REFUSED
        await model.begin().complete(HELLO)
    assert provider.calls[-1].body == provider.calls[0].body


@pytest.mark.parametrize("always", [refusal("The account is in arrears"), refusal("该模型已下线")])
async def test_a_provider_that_refuses_everything_opens_the_breaker_and_teaches_nothing(always):
    async with model_that(always, provider="qwen", breaker_failures=2) as (model, provider):
        failures = [await failure_of(model.begin()) for _ in range(3)]
    assert failures == [ModelFailure.REFUSED, ModelFailure.REFUSED, ModelFailure.BREAKER_OPEN]
    first, second = (call.body for call in provider.calls if "你好" in str(call.body))
    assert first == second


@pytest.mark.parametrize(
    ("name", "served_by", "efforts"),
    [
        ("gpt-5.1", "openai", ["none", "low"]),
        ("gpt-5-mini", "openai", ["minimal", "low", "medium"]),
        ("openai/o3", "other", ["low", "medium", "high"]),
        ("unheard-of", "openai", [None]),
    ],
)
async def test_a_reasoning_model_is_asked_for_the_least_effort_that_it_takes(name, served_by, efforts):
    async def answer(request):
        if (await request.json()).get("reasoning_effort") in (None, *efforts):
            return says("{}")
        return refusal(f"Invalid value. Supported values are: {efforts}", param="reasoning_effort")(request)

    async with model_that(answer, model=name, provider=served_by) as (model, provider):
        await model.begin().complete(HELLO)
    last = provider.calls[-1].body
    assert (last.get("reasoning_effort"), "response_format" in last) == (efforts[0], True)


def test_a_model_that_does_not_reason_is_sent_no_effort():
    assert "reasoning_effort" not in first_fields(LlmSettings(base_url="https://api.openai.com/v1", model="gpt-4o"))


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (500, ModelFailure.UNAVAILABLE),
        (429, ModelFailure.THROTTLED),
        (401, ModelFailure.REFUSED),
        (drop, ModelFailure.UNAVAILABLE),
        ({"choices": []}, ModelFailure.UNAVAILABLE),
        ({"error": "quota"}, ModelFailure.UNAVAILABLE),
        (lambda _: web.Response(text="<html>Please sign in</html>"), ModelFailure.UNAVAILABLE),
    ],
)
async def test_a_failure_is_named_and_not_retried(answer, failure):
    async with model_that(answer) as (model, provider):
        assert await failure_of(model.begin()) is failure
    assert len(provider.calls) == 1


async def test_a_refused_key_is_not_repeated_in_the_reason():
    echo = web.json_response({"error": {"message": "Incorrect API key: sk-secret"}}, status=401)
    async with model_that(lambda _: echo, api_key="sk-secret") as (model, _):
        with pytest.raises(Refusal, match="the key was refused") as raised:
            await model.check()
    assert "sk-secret" not in raised.value.message


@pytest.mark.parametrize(
    ("content", "ended", "named"),
    [
        ("", "length", "llm.max_tokens"),
        (None, "length", "llm.max_tokens"),
        ("<think>The user wants", "length", "llm.max_tokens"),
        ("", "stop", "no JSON"),
    ],
)
async def test_an_answer_with_nothing_to_read_fails_the_check(content, ended, named):
    async with model_that({"choices": [{"message": {"content": content}, "finish_reason": ended}]}) as (model, _):
        with pytest.raises(Refusal, match=named):
            await model.check()


async def test_a_turns_calls_share_one_deadline():
    async with model_that(hang, timeout_s=0.5) as (model, provider):
        turn = model.begin()
        assert await failure_of(turn) is ModelFailure.TIMEOUT
        provider.answers = [says("{}")]
        assert await failure_of(turn) is ModelFailure.TIMEOUT
        assert turn.seconds_left == 0 < model.begin().seconds_left


async def test_no_more_calls_than_the_cap_are_in_flight():
    release = asyncio.Event()

    async def slowly(_):
        await release.wait()
        return says("{}")

    async with model_that(slowly, max_in_flight=2, timeout_s=60) as (model, provider):
        calls = asyncio.gather(*(model.begin().complete(HELLO) for _ in range(5)))
        await until(lambda: len(provider.calls) >= 2)
        await asyncio.sleep(0.1)
        assert len(provider.calls) == 2
        release.set()
        assert len(await calls) == 5


async def test_repeated_failures_open_the_breaker():
    async with model_that(500, breaker_failures=2) as (model, provider):
        failures = [await failure_of(model.begin()) for _ in range(3)]
        assert failures == [ModelFailure.UNAVAILABLE, ModelFailure.UNAVAILABLE, ModelFailure.BREAKER_OPEN]
        assert (len(provider.calls), model.available) == (2, False)


def test_after_its_rest_the_breaker_lets_one_call_decide():
    now = [0]
    breaker = Breaker(1, 30, lambda: now[0])
    breaker.failed()
    assert not breaker.admit()
    now[0] = 31
    assert [breaker.admit(), breaker.admit()] == [True, False]
    breaker.succeeded()
    assert [breaker.admit(), breaker.admit()] == [True, True]


async def test_a_conversation_past_its_tokens_calls_no_more_even_when_usage_is_not_reported():
    async with model_that(says("x" * 300, tokens=None), max_conversation_tokens=1000) as (model, provider):
        turn = model.begin(tokens_spent=950)
        await turn.complete(HELLO)
        assert await failure_of(turn) is ModelFailure.OVER_BUDGET
    assert len(provider.calls) == 1


@pytest.mark.parametrize("vision", [True, False])
async def test_only_a_model_that_can_see_gets_the_image(vision):
    async def load(image_id):
        return (b"\x89PNG", "image/png") if image_id == "kept" else None

    async with model_that(says("{}"), load_image=load, vision=vision) as (model, provider):
        await model.begin().complete([PromptMessage(role="user", text="这个", image_ids=("kept", "erased"))])
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw=="}}
    expected = [image, {"type": "text", "text": "这个"}] if vision else "这个"
    assert provider.calls[0].body["messages"][-1]["content"] == expected


async def test_separate_reasoning_is_never_read():
    parts = [{"type": "thinking", "text": "secret"}, {"type": "text", "text": "{}"}]
    async with model_that(says(None, reasoning_content="secret"), says(parts)) as (model, _):
        assert [(await model.begin().complete(HELLO)).text for _ in range(2)] == ["", "{}"]


def test_no_model_is_a_choice_and_half_a_model_a_mistake():
    assert open_model(LlmSettings()) is None
    with pytest.raises(ValidationError, match="both base_url and model"):
        LlmSettings(model="deepseek-flash")


def test_the_slow_libraries_are_not_imported_until_they_are_used():
    code = "import sys, bot.llm.client, bot.shop.connect; print({'openai', 'jsonschema'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
