"""Alerts, from a missed deadline through the outbox to stand-in robots."""

import asyncio
import contextlib

import pytest

from bot.alerts import recipients
from bot.alerts.sender import AlertSender
from bot.desk import actions
from bot.outbox.worker import OutboxWorker
from bot.refusal import Refusal
from bot.settings.integrations import WebhookSettings
from bot.store import conversations
from bot.wire.deadlines import RecipientSetup
from tests.support.robot import Robot

POLICIES = [{"name": "Usual", "first_reply_s": 600}]
LOOPBACK = WebhookSettings(private_networks=["127.0.0.1/32"])
on_sqlite = pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)


class Workers:
    """Two of them, on one store."""

    def __init__(self, office, settings):
        self.desk, committers = office(policies=POLICIES), [office(policies=POLICIES).committer for _ in range(2)]
        self.senders = [AlertSender(self.desk.store, settings, None) for _ in committers]
        self.outboxes = [
            OutboxWorker(committer, {recipients.TOPIC: sender.deliver})
            for committer, sender in zip(committers, self.senders, strict=True)
        ]

    def add(self, robot, key=None, **choices):
        return self.desk.store.write_now(recipients.save, LOOPBACK, RecipientSetup(**robot.setup | choices), key).id

    async def after(self, seconds):
        await self.desk.after(seconds)
        await asyncio.gather(*(outbox.deliver_due() for outbox in self.outboxes))
        await asyncio.gather(*(task for outbox in self.outboxes for task in outbox.tasks.values()))

    def state(self, key):
        shown = self.desk.store.read_now(recipients.shown, key)
        return shown.waiting, shown.error


@pytest.fixture
async def workers(office, store_settings):
    settings = store_settings.model_copy(update={"webhooks": LOOPBACK, "public_url": "https://kefu.shop.example"})
    made = Workers(office, settings)
    yield made
    await asyncio.gather(*(sender.close() for sender in made.senders))


async def test_each_robot_gets_what_it_asked_for_once_and_signed(workers):
    robots = [Robot("wecom"), Robot("dingtalk", "SEC+/0f"), Robot("feishu", "秘密"), Robot("wecom")]
    choices = [{}, {"stages": ["missed"]}, {"language": "en"}, {"teams": ["experts"]}]
    async with contextlib.AsyncExitStack() as stack:
        for robot, chosen in zip(robots, choices, strict=True):
            workers.add(await stack.enter_async_context(robot), **chosen)
        key = await workers.desk.waiting()
        for seconds in (500, 100, 60, 60):
            await workers.after(seconds)
    assert [len(robot.texts) for robot in robots] == [2, 1, 2, 0]
    assert robots[2].lines[2:] == [
        f"[Kefu] First reply overdue: Visitor {key[-4:].upper()} · Frontline · unassigned · due 09-28 10:10",
        f"https://kefu.shop.example/console#/inbox/waiting/{key}",
    ]


@on_sqlite
async def test_a_flood_comes_in_few_messages_within_the_robots_limits(workers):
    async with Robot() as robot:
        key = workers.add(robot, stages=["missed"])
        for _ in range(2):
            await asyncio.gather(*(workers.desk.waiting() for _ in range(30)))
            workers.desk.clock.now += 1
        for _ in range(30):
            await workers.desk.waiting()
            workers.desk.clock.now += 1
        await workers.after(568)
        for _ in range(50):
            await workers.after(1)
    assert (len(robot.lines), len(set(robot.lines[1::2])), workers.state(key)) == (180, 90, (0, None))
    assert min(later - earlier for earlier, later in zip(robot.times, robot.times[1:], strict=False)) >= 4


async def test_an_alert_outlasts_an_outage_and_a_warning_that_has_been_overtaken_is_dropped(workers):
    async with Robot() as robot:
        key, robot.down, desk = workers.add(robot), True, workers.desk
        agent, served, _ = desk.agent("one"), await desk.waiting(), await desk.waiting()
        await workers.after(500)
        assert workers.state(key) == (2, "unreachable")
        await desk.do(actions.close, agent, served)
        robot.down = False
        await workers.after(100)
    assert ["已超时" in line for line in robot.lines[::2]] == [True]
    assert workers.state(key) == (0, None)


@on_sqlite
@pytest.mark.parametrize(
    ("kind", "wrong", "error"),
    [("wecom", "address", "bad_address"), ("dingtalk", "secret", "security"), ("feishu", "secret", "security")],
)
async def test_a_wrong_setup_is_named_and_mending_it_sends_what_waited(workers, kind, wrong, error):
    async with Robot(kind, "" if kind == "wecom" else "right") as robot:
        key = workers.add(robot, **{wrong: robot.setup[wrong][:-1]})
        await workers.desk.waiting()
        await workers.after(600)
        assert workers.state(key) == (1, error)
        workers.add(robot, key)
        await workers.after(0)
    assert (len(robot.texts), workers.state(key)) == (1, (0, None))


@on_sqlite
async def test_a_name_can_mention_nobody_and_link_nowhere(workers):
    names = ['<at user_id="all">', "<@all> @13800138000", "[点我](http://a.example)", "**a**\n【Kefu】" + "长" * 500]
    async with Robot() as robot:
        workers.add(robot)
        for name in names:
            workers.desk.store.write_now(conversations.save, await workers.desk.waiting(), {"customer_name": name})
        await workers.after(600)
    shown = [line.split(" · ")[0] for line in robot.lines[::2]]
    assert (len(robot.lines), set("".join(shown)) & set("<>@[]*/.")) == (8, set())


@on_sqlite
async def test_a_private_address_is_refused_when_saved_and_a_name_for_one_when_used(workers, store_settings):
    guarded, store = AlertSender(workers.desk.store, store_settings, None), workers.desk.store
    async with Robot() as robot:
        with pytest.raises(Refusal, match="private address"):
            store.write_now(recipients.save, store_settings.webhooks, RecipientSetup(**robot.setup), None)
        for address in (robot.url, robot.url.replace("127.0.0.1", "localhost")):
            assert (await guarded.test(workers.add(robot, address=address))).error == "private_address"
    await guarded.close()
    assert robot.texts == []
