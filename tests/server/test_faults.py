import asyncio
import json
import resource
import socket

import aiohttp
import pytest

from tests.support.clients import Agent, refusal, until
from tests.support.provider import UNCLEAR, SlowProvider
from tests.support.server import Server

QUESTION = "运费怎么算"
TIGHT = """
trusted_proxies = ["127.0.0.1"]
[limits]
turns_in_flight = 2
unread_events = 50
messages_per_minute = 3
sessions_per_minute = 2
login_tries_per_minute = 2
[timing]
sweep_s = 0.3
lease_s = 2
"""


@pytest.fixture(scope="module")
async def provider():
    async with SlowProvider() as running:
        yield running


@pytest.fixture(scope="module")
async def running_tight(tmp_path_factory, provider):
    async with Server(tmp_path_factory.mktemp("tight") / "data", settings=TIGHT, env=provider.env) as server:
        yield server


@pytest.fixture
async def tight(running_tight):
    yield running_tight
    await running_tight.close_clients()


async def test_on_a_full_disk_a_message_is_refused_clearly_and_can_be_sent_again(tight):
    customer = await tight.customer()
    before = resource.prlimit(tight.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(tight.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        assert await refusal(customer.send(QUESTION, "kept")) == "storage_failed"
        assert (await customer.call("history"))["messages"] == []
    finally:
        resource.prlimit(tight.process.pid, resource.RLIMIT_FSIZE, before)
    assert await customer.send(QUESTION, "kept") == 1
    await customer.sees(kind="answer")


async def test_overload_sheds_new_work_and_takes_it_again_afterwards(tight, provider):
    *busy, late = [await tight.customer() for _ in range(3)]
    provider.hold()
    for customer in busy:
        await customer.send(UNCLEAR)
    assert await refusal(late.send(QUESTION, "kept")) == "overloaded"
    provider.may_answer.set()
    for customer in busy:
        await customer.sees(reply_to=1)
    assert await late.send(QUESTION, "kept") == 1


async def test_a_client_that_never_reads_is_dropped_and_loses_nothing(tight):
    agent, customer = await tight.agent(), await tight.customer()
    await agent.about("claim", customer)
    await customer.close()

    def small_socket(info):
        made = socket.socket(*info[:3])
        made.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        return made

    async with (
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(socket_factory=small_socket)) as session,
        session.ws_connect(f"{tight.url}/socket.io/?EIO=4&transport=websocket") as deaf,
    ):
        await deaf.send_str("40/chat," + json.dumps({"token": customer.token}))
        for _ in range(2000):
            last = await agent.say(customer, "长" * 4000)
            if "does not read" in tight.log.read_text():
                break
        else:
            pytest.fail("its events were kept without end")
    await customer.connect()
    assert len(customer.messages) == last["seq"]


async def test_sigterm_finishes_the_turn_under_way_and_exits(tight, provider):
    customer, late = await tight.customer(), await tight.customer()
    provider.hold()
    await customer.send(UNCLEAR)
    await until(provider.asked.is_set)
    tight.process.terminate()

    async def draining():
        return not await tight.is_ready()

    await until(draining)
    assert await refusal(late.send(QUESTION)) == "overloaded"
    provider.may_answer.set()
    await customer.sees(reply_to=1)
    assert await asyncio.to_thread(tight.process.wait, 30) == 0
    assert "Traceback" not in tight.log.read_text()

    await tight.start()


async def test_a_crash_in_an_api_threads_turn_leaves_one_reply(tight, provider):
    system, path = await tight.agent(role="admin"), "/channels/app/threads/t-1/messages"
    message = {"client_id": "m-1", "text": UNCLEAR}
    provider.hold()
    await system.http("POST", path, json=message | {"wait_s": 0})
    await until(provider.asked.is_set)
    tight.kill()
    provider.may_answer.set()
    await tight.start()
    [reply] = (await system.http("GET", path, params={"after": 1, "wait_s": 30}))["messages"]
    assert (await system.http("POST", path, json=message))["messages"] == [reply]
    assert [one["role"] for one in (await system.http("GET", path))["messages"]] == ["customer", "bot"]


async def test_each_rate_has_a_limit_and_a_resend_does_not_count(tight):
    tight.kill()
    tight.env["KEFU_LIMITS__RATE_ENABLED"] = "true"
    await tight.start()

    def through_proxy(claimed, address="192.0.2.1"):
        return {"headers": {"X-Forwarded-For": f"{claimed}, {address}"}}

    customer, _ = [await tight.customer(**through_proxy(f"192.0.2.{n}")) for n in (8, 9)]
    assert await refusal(tight.customer(**through_proxy("192.0.2.10"))) == "rate_limited"
    await tight.customer(**through_proxy("192.0.2.1", "192.0.2.2"))
    await customer.connect(**through_proxy("192.0.2.8"))

    # Seven, so that four fall in one minute wherever the clock stands.
    results = await asyncio.gather(*(customer.send(QUESTION, str(n)) for n in range(7)), return_exceptions=True)
    assert "rate_limited" in {getattr(result, "code", None) for result in results}
    assert await customer.send(QUESTION, "0") == 1

    tries = [await refusal(Agent(tight.url).log_in("somebody", "wrong")) for _ in range(3)]
    assert tries == ["bad_login", "bad_login", "rate_limited"]


def test_a_second_server_on_one_sqlite_store_or_one_port_is_refused(tight):
    assert "is serving" in tight.kefu("serve", "--port", 0, check=False).stderr
    assert "cannot listen" in tight.kefu("serve", "--port", tight.port, check=False).stderr
