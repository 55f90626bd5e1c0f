import contextlib
import time

import pytest
from aiohttp import web
from pydantic import ValidationError

from bot.refusal import Refusal
from bot.settings.tools import ToolSettings
from bot.tools.client import HttpTools
from bot.tools.signing import is_signed, signed_headers
from graph.tools import ToolFailed
from tests.llm.endpoint import Endpoint, drop, hang
from tests.shop.running import effect

LONG_ID = "0012345678901234567"
# Only validated, never called.
SOMEWHERE = "https://shop.example.com/x"


@contextlib.asynccontextmanager
async def tool_that(*answers, path="/things/{id}", **settings):
    async with Endpoint(*answers) as endpoint:
        tools = HttpTools({"tool": ToolSettings(url=endpoint.url + path, **{"retry_after_s": (0, 0, 0)} | settings)})
        try:
            yield tools, endpoint
        finally:
            await tools.close()


async def code_of(tools, **arguments):
    with pytest.raises(ToolFailed) as raised:
        await tools.read("tool", {"id": "1"} | arguments)
    return raised.value.code


async def test_long_ids_keep_every_digit_both_ways():
    async with tool_that({"id": 9223372036854775807123, "same": LONG_ID}) as (tools, endpoint):
        assert await tools.read("tool", {"id": LONG_ID}) == {"id": 9223372036854775807123, "same": LONG_ID}
    assert endpoint.calls[0].target == f"/things/{LONG_ID}"


async def test_an_argument_stays_in_its_place_in_the_address():
    async with tool_that({}, path="/things/{id}?q={q}") as (tools, endpoint):
        await tools.read("tool", {"id": "a/b?c#{q}", "q": "x&admin=1", "more": "茶&=", "on": True})
        assert [await code_of(tools, id=bad, q="x") for bad in ("..", "a/../b", "")] == ["bad_arguments"] * 3
    assert [call.target for call in endpoint.calls] == [
        "/things/a%2Fb%3Fc%23%7Bq%7D?q=x%26admin%3D1&more=%E8%8C%B6%26%3D&on=true"
    ]


async def test_a_read_waits_1_2_and_4_seconds_between_its_tries(caplog):
    assert ToolSettings(url=SOMEWHERE).retry_after_s == (1, 2, 4)
    async with tool_that(503, 429, hang, {"ok": 1}, retry_after_s=(0.01, 0.02, 0.04), timeout_s=0.5) as (tools, _):
        assert await tools.read("tool", {"id": "1"}) == {"ok": 1}
    assert [record.args[1] for record in caplog.records if record.name == "bot.tools.client"] == [0.01, 0.02, 0.04]


@pytest.mark.parametrize(
    ("answer", "code", "tries"),
    [
        (500, "unavailable", 4),
        (404, "not_found", 1),
        (400, "refused", 1),
        (lambda _: web.Response(text="<html>"), "bad_result", 1),
        (lambda _: web.Response(text='{"total": NaN}'), "bad_result", 1),
        (lambda _: web.Response(text="[" * 900), "bad_result", 1),
        ({"total": 1, "padding": "x" * 2000}, "bad_result", 1),
        ({"totl": 1}, "bad_result", 1),
        (lambda _: web.Response(status=302, headers={"Location": "/elsewhere"}), "bad_result", 1),
    ],
)
async def test_only_what_may_pass_is_tried_again(answer, code, tries):
    async with tool_that(answer, max_bytes=1000, returns={"required": ["total"]}) as (tools, endpoint):
        assert (await code_of(tools), len(endpoint.calls)) == (code, tries)


async def test_arguments_that_break_the_schema_are_never_sent():
    async with tool_that({}, parameters={"properties": {"id": {"pattern": "^[0-9]+$"}}}) as (tools, endpoint):
        assert (await code_of(tools, id="abc"), endpoint.calls) == ("bad_arguments", [])


async def test_an_existing_api_is_mapped_by_expressions():
    mapping = {"send": "{orderNo: id}", "error": "code != `0` && msg", "result": "data.{total: sum, note: note}"}
    gbk = web.Response(
        body='{"code": 7, "msg": "无权限"}'.encode("gbk"), content_type="application/json", charset="gbk"
    )
    answers = ({"code": 0, "data": {"sum": "9.90"}}, lambda _: gbk)
    async with tool_that(*answers, path="/query", method="POST", read_only=True, **mapping) as (tools, endpoint):
        assert await tools.read("tool", {"id": LONG_ID}) == {"total": "9.90"}
        with pytest.raises(ToolFailed, match="无权限"):
            await tools.read("tool", {"id": "1"})
    assert endpoint.calls[0].body == {"orderNo": LONG_ID}


async def test_a_write_cannot_be_made_by_reading():
    async with tool_that({}, method="POST") as (tools, endpoint):
        assert (await code_of(tools), endpoint.calls) == ("unknown_tool", [])


@pytest.mark.parametrize(
    ("answers", "idempotent", "again", "outcome", "sent"),
    [
        ([{}], False, False, "ok", 1),
        ([422], False, False, "failed", 1),
        ([401], True, False, "failed", 1),
        ([429, {}], False, False, "ok", 2),
        ([hang, {}], False, False, "unknown", 1),
        ([drop, {}], False, False, "unknown", 1),
        ([500, {}], False, False, "unknown", 1),
        ([{}], False, True, "unknown", 0),
        ([{}], True, True, "ok", 1),
        ([hang, 409, 502, {}], True, False, "ok", 4),
        ([drop, 422], True, False, "failed", 2),
        ([500, 401], True, False, "unknown", 2),
        ([500], True, False, "unknown", 4),
        ([lambda _: web.Response(text="OK")], False, False, "unknown", 1),
    ],
)
async def test_a_write_is_repeated_only_when_that_is_safe(answers, idempotent, again, outcome, sent):
    async with tool_that(*answers, method="PUT", idempotent=idempotent, timeout_s=0.5) as (tools, endpoint):
        finished = await tools.perform(effect("tool", {"id": "1", "why": "碎了"}), again)
    assert finished.outcome == outcome
    assert [(call.headers["Idempotency-Key"], call.body) for call in endpoint.calls] == [
        ("key-1", {"why": "碎了"})
    ] * sent


@pytest.mark.parametrize(("again", "outcome"), [(False, "failed"), (True, "unknown")])
async def test_a_write_that_never_left_has_failed_unless_an_earlier_one_may_have(again, outcome):
    async with tool_that({}, method="POST", idempotent=True, path="/x?key=hush") as (tools, endpoint):
        await endpoint.server.close()
        finished = await tools.perform(effect("tool", {}), again)
    assert (finished.outcome, "hush" in finished.error) == (outcome, False)


def test_a_signature_covers_every_part_and_grows_old(monkeypatch):
    headers = signed_headers("s", "POST", "/a?b=1", "key", b"{}") | {"Idempotency-Key": "key"}
    assert is_signed("s", "POST", "/a?b=1", headers, b"{}")
    assert not is_signed("t", "POST", "/a?b=1", headers, b"{}")
    assert not is_signed("s", "PUT", "/a?b=1", headers, b"{}")
    assert not is_signed("s", "POST", "/a?b=2", headers, b"{}")
    assert not is_signed("s", "POST", "/a?b=1", headers | {"Idempotency-Key": "other"}, b"{}")
    assert not is_signed("s", "POST", "/a?b=1", headers, b"[]")
    later = time.time() + 302
    monkeypatch.setattr(time, "time", lambda: later)
    assert not is_signed("s", "POST", "/a?b=1", headers, b"{}")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"url": "https://{host}/x"}, "not the host"),
        ({"url": "shop.example.com/x"}, "must start with"),
        ({"parameters": {"type": "thing"}}, "not a JSON Schema"),
        ({"result": "data.{"}, "jmespath"),
        ({"compensate": "undo"}, "only a write"),
    ],
)
def test_a_wrong_declaration_is_named(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        ToolSettings(**{"url": SOMEWHERE} | settings)


def test_a_compensating_step_must_be_a_declared_write():
    with pytest.raises(Refusal, match=r"tools\.hold\.compensate"):
        HttpTools({"hold": ToolSettings(url=SOMEWHERE, method="POST", compensate="release")})
