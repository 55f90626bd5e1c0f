"""Coze's and Dify's streams and errors, through the client's limits."""

import asyncio
import json

import pytest
from aiohttp import web

from bot.apps.client import AppClients
from bot.apps.trial import TrialApps
from bot.operations.doctor import _apps
from bot.settings import Settings
from bot.settings.flow import FlowSettings
from bot.settings.llm import LlmSettings
from graph.model.apps import AppQuestion
from tests.apps.stand_ins import COZE_END, KEY, coze_error, coze_message, dify_end, dify_error, dify_piece


@pytest.fixture
async def asking():
    opened = []

    async def picture(_):
        return b"\x89PNG", "image/png"

    def connect(provider, limits=None, **settings):
        opened.append(AppClients({"Tea": provider.settings(**settings)}, LlmSettings(**limits or {}), picture))
        apps = TrialApps(opened[-1])
        return lambda **more: apps.ask(AppQuestion(**{"app": "tea", "text": "怎么泡", "conversation_id": "c"} | more))

    yield connect
    for clients in opened:
        await clients.close()


async def test_a_conversation_goes_on_and_starts_anew_when_the_app_has_lost_it(provider, asking):
    ask = asking(provider)
    answer = await ask(inputs={"tier": "vip"})
    assert (answer.text, answer.tokens, provider.asks[0]["inputs"]) == (provider.says, 633, {"tier": "vip"})
    await ask()
    provider.conversations.clear()
    assert (await ask()).text == provider.says
    await ask()
    first, second, third, fourth = (one["conversation"] for one in provider.asks)
    assert first == second != third == fourth
    assert len({one["user"] for one in provider.asks}) == 1


async def test_a_reply_that_only_pings_is_stopped_at_the_deadline_and_the_next_is_taken(provider, asking):
    provider.may_answer.clear()
    ask = asking(provider, timeout_s=30)
    assert (await ask(seconds_spent=29.5)).failure == "timeout"
    assert len(provider.stopped) == 1
    provider.may_answer.set()
    assert (await ask()).text and provider.asks[0]["conversation"] == provider.asks[1]["conversation"]


async def test_the_breaker_and_the_limits_keep_a_question_from_being_sent(provider, asking):
    ask = asking(provider, {"breaker_failures": 2})
    unsent = [{"tokens_spent": 100_000}, {"seconds_spent": 12}, {"text": "", "image_ids": ["a"]}, {"app": "other"}]
    assert [(await ask(**one)).failure for one in unsent] == ["over_budget", "timeout", "refused", "refused"]
    provider.script = [web.Response(status=502, text="<html>Bad Gateway</html>"), []]
    assert [(await ask()).failure for _ in range(3)] == ["unavailable", "unavailable", "breaker_open"]
    assert len(provider.asks) == 2


async def test_a_key_that_is_echoed_reaches_neither_the_answer_nor_the_log(provider, asking, caplog):
    refused = await asking(provider, api_key="pat_expired")()
    assert "expired" in refused.failure_detail
    provider.script, provider.says = [web.json_response({"code": 5000, "msg": KEY, "message": KEY}, status=500)], KEY
    ask = asking(provider)
    seen = f"{refused} {await ask()} {await ask()} {caplog.text}"
    assert "[key]" in seen and KEY not in seen and "pat_expired" not in seen


async def test_pictures_are_sent_only_to_an_app_that_can_see(provider, asking):
    await asking(provider)(image_ids=["a"])
    assert provider.uploads == []
    await asking(provider, vision=True)(image_ids=["a"])
    (content, user), ask = provider.uploads[0], provider.asks[-1]
    assert content == b"\x89PNG"
    if "files" in ask:
        assert (user, ask["files"][0]["upload_file_id"]) == (ask["user"], provider.uploaded["id"])
    else:
        assert json.loads(ask["text"])[1] == {"type": "image", "file_id": provider.uploaded["data"]["id"]}


async def test_of_coze_only_completed_answers_in_text_are_taken(coze, asking):
    others = [coze_message("{}", kind) for kind in ("function_call", "tool_response", "verbose", "follow_up")]
    card = coze_message("{}", content_type="card")
    coze.script = [
        [coze_message("一", event="delta"), coze_message("一"), *others, card, coze_message("二"), *COZE_END]
    ]
    assert (await asking(coze)()).text == "一\n\n二"


async def test_cozes_errors_are_read_under_any_status(coze, asking):
    failed = {"status": "failed", "last_error": {"code": 5000, "msg": "event interval error"}}
    for scripted, failure, words in [
        (coze_error(4015), "refused", "not published"),
        (coze_error(4101, status=403), "refused", "no permission"),
        (coze_error(4019), "refused", "unpaid"),
        (coze_error(4008), "throttled", "log id 20260LOG"),
        (coze_error(700012006, status=401), "refused", "30 days"),
        ([("conversation.chat.failed", failed)], "unavailable", "event interval error"),
        ([("error", {})], "unavailable", "no cause"),
        ([coze_message("一半")], "unavailable", "ended before"),
        ([("conversation.chat.completed", {"usage": "many"})], "unreadable", "format"),
        (web.Response(text="<html>扣子</html>"), "unreadable", "base_url"),
    ]:
        coze.script = [scripted]
        answer = await asking(coze)()
        assert (answer.failure, answer.text, words in answer.failure_detail) == (failure, "", True), answer


async def test_a_coze_conversation_that_is_stuck_is_left_and_does_not_trip_the_breaker(coze, asking):
    ask = asking(coze, {"breaker_failures": 1})
    coze.script = [[("conversation.chat.requires_action", {"status": "requires_action"})], None, coze_error(4010)]
    assert [(await ask()).failure for _ in range(4)] == ["refused", None, "refused", None]
    coze.chats["left by a dead worker"] = {"conversation": coze.asks[-1]["conversation"]}
    assert (await ask()).text
    assert len({one["conversation"] for one in coze.asks}) == 4


async def test_difys_kinds_of_app_each_give_their_answer_once(dify, asking):
    agent = [{"event": "agent_thought", "thought": "想"}, *(dify_piece(part, "agent_message") for part in "一二")]
    long_node = {"event": "node_finished", "data": {"outputs": "茶\u2028" * 100_000}}
    for events, text in [
        (agent, "一二"),
        ([*agent, dify_piece("一二")], "一二"),
        ([long_node, {"event": "reasoning_chunk"}, dify_piece("一"), {"event": "new"}, dify_piece("二")], "一二"),
        ([dify_piece("坏话"), dify_piece("无法回答", "message_replace")], "无法回答"),
    ]:
        dify.script = [[*events, dify_end("七天可退")]]
        answer = await asking(dify)()
        assert (answer.text, [(one.title, one.text) for one in answer.cited]) == (text, [("售后.md", "七天可退")])
    assert dify.asks[0]["auto_generate_name"] is False


async def test_difys_errors_are_never_retried(dify, asking):
    midway = {"event": "error", "status": 400, "code": "completion_request_error", "message": "upstream"}
    for scripted, failure, words in [
        (dify_error(400, "not_chat_app"), "refused", "Workflow"),
        (dify_error(400, "invalid_param", "tier is required in input form"), "refused", "tier is required"),
        (dify_error(429, "too_many_requests"), "throttled", "too_many_requests"),
        (dify_error(429, "rate_limit_error"), "throttled", "quota"),
        (dify_error(500, "internal_server_error"), "unavailable", "internal_server_error"),
        (
            [dify_piece("一半"), {"event": "workflow_finished", "data": {"status": "failed"}}, midway],
            "refused",
            "upstr",
        ),
        ([{"event": "workflow_paused"}], "refused", "a person's input"),
        ([dify_piece("一半")], "unavailable", "ended before"),
    ]:
        dify.script, dify.asks = [scripted], []
        answer = await asking(dify)()
        assert (answer.failure, answer.text, len(dify.asks)) == (failure, "", 1)
        assert words in answer.failure_detail


async def test_the_doctor_says_what_is_wrong_with_each_app(coze, dify, tmp_path):
    nodes = "{word: {type: app, app: dify, next: end}, reason: {type: app, app: absent, next: end}}"
    (tmp_path / "flow.yaml").write_text(f"extends: shop\nnodes: {nodes}")
    apps = {"coze": coze.settings(), "old": coze.settings(api_key="pat_old"), "dify": dify.settings()}
    settings = Settings(data=tmp_path, apps=apps, flow=FlowSettings(use="flow.yaml"))

    async def faults():
        return {one.subject: one.said for one in await asyncio.to_thread(list, _apps(settings)) if one.mend}

    found = await faults()
    assert found.keys() == {"app absent", "app old"}
    assert "token has expired" in found["app old"] and "30 days" in found["app old"]
    dify.required = True
    assert "requires tier" in (await faults())["app dify"]
    dify.mode = "workflow"
    assert "Workflow" in (await faults())["app dify"]
    assert dify.asks == []
