import asyncio
import io
import re
import signal
from pathlib import Path

import pytest
from PIL import Image
from sqlalchemy import select, update

from bot.rates import Rates
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.tables.conversations import log, tickets
from tests.browser.console_page import ConsolePage
from tests.browser.widget_page import WidgetPage
from tests.support.clients import refusal, until
from tests.support.provider import UNCLEAR
from tests.support.server import PASSWORD
from tests.support.services import Nginx

QUESTION = "运费怎么算"
DEPLOYING = Path(__file__).parents[2] / "docs/deploying.md"


def replies_to(customer, seq):
    return [message for message in customer.messages if message.get("reply_to") == seq]


async def test_customer_and_agent_may_sit_on_different_workers(cluster):
    agent, customer = await cluster.two.agent(), await cluster.one.customer()
    await customer.ask("请把订单555500003333的钱退给我")
    await agent.decide(await agent.gets("review", session_id=customer.session_id), "approve", "另一台机器上批准")
    await customer.sees("另一台机器上批准")

    await customer.press_button()
    await agent.gets("handoff", session_id=customer.session_id)
    await agent.about("claim", customer)
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    image = await customer.http("POST", "/uploads", data=picture.getvalue())
    await customer.send("看图", image_id=image["id"])
    await agent.gets("message", text="看图")
    assert await agent.http("GET", f"/uploads/{image['id']}")
    await agent.say(customer, "收到")
    await customer.sees("收到")
    assert not customer.got("message", kind="offer")
    assert (await cluster.two.customer(token=customer.token)).messages == customer.messages


async def test_an_account_disabled_on_one_worker_loses_its_socket_on_the_other(cluster):
    admin, agent = await cluster.one.agent(role="admin"), await cluster.two.agent()
    await admin.http("PATCH", f"/staff/{agent.id}", json={"disabled": True})
    await until(lambda: not agent.connected)


async def test_knowledge_imported_on_one_machine_is_used_on_the_other(cluster, tmp_path):
    (faq := tmp_path / "more.csv").write_text("question,answer\n可以刻字吗,可以免费刻八个字。\n", encoding="utf-8")
    await asyncio.to_thread(cluster.one.kefu, "kb", "import", faq)

    async def answered():
        return "八个字" in str(await (await cluster.two.customer()).ask("可以刻字吗"))

    assert await until(answered)


async def test_a_timer_fires_once_though_both_workers_watch_it(cluster):
    agent = await cluster.two.agent()
    customers = [await cluster.one.customer() for _ in range(5)]
    await asyncio.gather(*(customer.ask("请把订单555500004444的钱退给我") for customer in customers))
    ids = [customer.session_id for customer in customers]
    with cluster.one.store() as db:
        db.write_now(
            lambda conn: conn.execute(update(tickets).where(tickets.c.conversation_id.in_(ids)).values(wake_at=1))
        )
        for key in ids:
            await agent.gets("review", session_id=key, team="experts")
        fired = select(log.c.conversation_id).where(log.c.conversation_id.in_(ids), log.c.input.contains('"timer"'))
        assert sorted(db.read_now(lambda conn: conn.execute(fired).scalars().all())) == sorted(ids)


async def test_workers_share_a_rate_limit_and_count_alone_without_redis(cluster, tmp_path):
    one, two = (Rates(Settings(data=tmp_path, redis_url=cluster.redis.url)) for _ in range(2))
    await one.count("tries", "shared", 1)
    with pytest.raises(Refusal, match="more than 1 tries"):
        await two.count("tries", "shared", 1)
    cluster.redis.stop()
    try:
        await one.count("tries", "alone", 1)
        with pytest.raises(Refusal):
            await one.count("tries", "alone", 1)
    finally:
        cluster.redis.start()


async def test_while_redis_is_away_nothing_is_lost_and_events_flow_again_once_it_is_back(cluster):
    agent, customer = await cluster.two.agent(), await cluster.one.customer()
    cluster.redis.stop()
    try:
        assert (await (await cluster.one.customer()).ask(QUESTION))[0]["kind"] == "answer"
        await agent.about("claim", customer)
        sent = await agent.say(customer, "断开时发的")
        await customer.gets("head", seq=sent["seq"], status="agent")
        await customer.settled()
        await customer.sees("断开时发的")
    finally:
        cluster.redis.start()

    async def delivered_live():
        await agent.say(customer, "恢复后发的")
        await asyncio.sleep(0.2)
        return customer.got("message", text="恢复后发的")

    assert await until(delivered_live)


async def test_a_restart_of_postgresql_refuses_clearly_and_finishes_the_turn_that_it_cut(cluster):
    thinking, late = await cluster.one.customer(), await cluster.two.customer()
    cluster.provider.hold()
    seq = await thinking.send(UNCLEAR)
    await until(cluster.provider.asked.is_set)
    cluster.postgres.stop()
    try:
        cluster.provider.may_answer.set()
        assert await refusal(late.send(QUESTION, "kept")) == "storage_failed"
        assert not await cluster.two.is_ready()
    finally:
        cluster.postgres.start()

    assert await late.send(QUESTION, "kept") == 1
    await late.sees(kind="answer")
    await until(lambda: replies_to(thinking, seq))


async def test_a_worker_frozen_past_its_lease_adds_nothing_when_it_wakes(cluster):
    customer = await cluster.one.customer()
    elsewhere = await cluster.two.customer(token=customer.token)
    cluster.provider.hold()
    seq = await customer.send(UNCLEAR)
    await until(cluster.provider.asked.is_set)
    cluster.one.process.send_signal(signal.SIGSTOP)
    try:
        cluster.provider.may_answer.set()
        await until(lambda: replies_to(elsewhere, seq))
        await elsewhere.settled()
    finally:
        cluster.one.process.send_signal(signal.SIGCONT)
    answered = replies_to(elsewhere, seq)

    await customer.ask(QUESTION)
    await customer.connect()
    assert replies_to(customer, seq) == answered


async def test_behind_the_documented_nginx_with_a_prefix_and_round_robin_everything_is_delivered(cluster, new_page):
    site = re.search(r"```nginx\n(.*?)```", DEPLOYING.read_text(encoding="utf-8"), re.S)[1]
    both = " ".join(f"server 127.0.0.1:{server.port};" for server in (cluster.one, cluster.two))
    with Nginx(site.replace("server 127.0.0.1:8000;", both).replace("listen 80;", "listen PORT;")) as nginx:
        base, name = f"http://127.0.0.1:{nginx.port}/support", cluster.one.add_staff()
        console = await ConsolePage(await new_page(), base).sign_in(name, PASSWORD)
        pages = [await new_page() for _ in range(2)]
        for number, page in enumerate(pages):
            await page.goto(f"{base}/chat")
            chat = WidgetPage(page)
            await chat.say(f"转人工，我是第{number}位")
            await console.go("inbox", "waiting")
            await console.rows.filter(has_text=f"第{number}位").click()
            await console.claim()
            await console.say(f"回复{number}")
            await chat.sees(f"回复{number}")


async def test_the_turn_of_a_worker_that_died_is_finished_by_the_other(cluster):
    customer = await cluster.one.customer()
    cluster.provider.hold()
    seq = await customer.send(UNCLEAR, "once")
    await until(cluster.provider.asked.is_set)
    cluster.one.kill()
    cluster.provider.may_answer.set()

    moved = await cluster.two.customer(token=customer.token)
    assert await moved.send(UNCLEAR, "once") == seq
    await until(lambda: replies_to(moved, seq))
    assert [message["role"] for message in moved.messages].count("customer") == 1
    await cluster.one.start()
