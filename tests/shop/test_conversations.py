"""The real server with the demo shop beside it, so that the shop can be slowed, broken, or outlive a crash."""

import asyncio
import uuid
from dataclasses import dataclass

import pytest
from aiohttp import web

from bot.demo.ledger import Ledger
from bot.demo.orders import sample_orders
from tests.llm.endpoint import hang
from tests.shop.running import CUSTOMER, DELIVERED, GUESTS, GUESTS_PROOF, PAID, SECRET, SHIPPED, UNPAID, demo_api
from tests.support.server import Server, identity

ADDRESS = "上海市徐汇区示例街5号2栋301"
CONFIRM = "确认提交"


@dataclass
class Setup:
    server: Server = None
    ledger: Ledger = None
    # Takes over the shop's requests, with a middleware's arguments.
    fault: object = None
    identity: str = ""

    async def owner(self):
        """A new customer who has the sample customer's orders, so that no earlier test's tickets are theirs."""
        sub = uuid.uuid4().hex
        own = [order for order in sample_orders() if order.customer_id == CUSTOMER]
        self.ledger.put(*(order.model_copy(update={"customer_id": sub}) for order in own))
        self.identity = identity(sub)
        return await self.server.customer(identity=self.identity)

    async def confirms(self, words):
        customer = await self.owner()
        assert [reply["kind"] for reply in await customer.ask(words)] == ["choices"], customer.messages
        await customer.ask(CONFIRM)
        return customer

    async def approves(self, customer):
        agent = await self.server.agent()
        await agent.decide(await agent.review_of(customer), "approve")
        return agent

    def changes(self, order_id):
        return [change.action for change in self.ledger.order(order_id).changes]


@pytest.fixture(scope="module")
async def running(tmp_path_factory):
    setup, folder = Setup(), tmp_path_factory.mktemp("shop")

    @web.middleware
    async def faulty(request, handler):
        return await (setup.fault(request, handler) if setup.fault else handler(request))

    async with demo_api(folder, faulty) as (url, setup.ledger):
        settings = f'[shop]\nbase_url = "{url}"\nsecret = "{SECRET}"\nretry_after_s = [0]\ndeadline_s = 3\n'
        async with Server(folder / "data", faq=None, settings=settings) as setup.server:
            yield setup


@pytest.fixture
async def shop(running):
    running.fault = None
    yield running
    await running.server.close_clients()


def words(replies):
    return "\n".join(reply["text"] for reply in replies)


async def test_an_owner_picks_a_card_and_sees_where_the_parcel_is(shop):
    customer = await shop.owner()
    (cards,) = await customer.ask("帮我查一下快递到哪了")
    card = next(choice for choice in cards["choices"] if choice["order"]["order_id"] == SHIPPED)
    assert "已到达杭州转运中心" in words(await customer.ask(card["text"]))


@pytest.mark.parametrize(
    ("request_words", "order_id", "action", "needs_approval", "heard"),
    [
        ("订单{}快点发货，帮我催催", PAID, "hurry", False, "优先处理"),
        (f"订单{{}}的地址帮我改成{ADDRESS}", PAID, "change_address", False, "办理完成"),
        ("订单{}帮我开发票，抬头写个人", DELIVERED, "invoice", False, "邮箱"),
        ("帮我取消订单{}", PAID, "cancel", True, "¥168.00"),
        ("订单{}帮我申请退款", DELIVERED, "refund", True, "¥96.00"),
        ("订单{}我要退货", DELIVERED, "return", True, "验收后退款"),
        ("订单{}帮我换货", DELIVERED, "exchange", True, "寄出新品"),
        ("订单{}降价了，帮我申请价保", SHIPPED, "price_protection", True, "¥30.00"),
    ],
)
async def test_each_request_is_carried_out_once_and_money_waits_for_a_person(
    shop, request_words, order_id, action, needs_approval, heard
):
    customer = await shop.confirms(request_words.format(order_id))
    if needs_approval:
        assert shop.changes(order_id) == []
        await shop.approves(customer)
    await customer.sees(heard, kind="ticket")
    assert shop.changes(order_id) == [action]
    assert shop.ledger.order(order_id).address == (ADDRESS if action == "change_address" else None)


async def test_chasing_reports_the_open_ticket(shop):
    customer = await shop.confirms(f"订单{DELIVERED}帮我申请退款")
    reference = customer.messages[-1]["ticket"]["reference"]
    assert reference in words(await customer.ask("我的退款申请怎么样了"))


async def test_a_shipped_order_is_offered_a_return_instead_of_a_cancellation(shop):
    (reply,) = await (await shop.owner()).ask(f"帮我取消订单{SHIPPED}")
    assert ("退货" in reply["choices"][0]["text"], shop.changes(SHIPPED)) == (True, [])


@pytest.mark.parametrize("signed_in", [True, False])
async def test_somebody_elses_order_gets_the_same_words_as_no_order(shop, signed_in):
    transcripts = []
    for order_id in (UNPAID, "880126999999"):
        customer = await (shop.owner() if signed_in else shop.server.customer())
        replies = await customer.ask(f"帮我查一下订单{order_id}到哪了")
        replies += [] if signed_in else await customer.ask("9999")
        transcripts.append(words(replies).replace(order_id, "N"))
        assert "竹茶盘" not in str(customer.events)
    assert transcripts[0] == transcripts[1]


async def test_a_guest_proves_an_order_and_has_few_tries(shop):
    guest, guesser = await shop.server.customer(), await shop.server.customer()
    for customer in (guest, guesser):
        assert [reply["kind"] for reply in await customer.ask(f"帮我查一下订单{GUESTS}到哪了")] == ["ask"]
    assert "正在派送" in words(await guest.ask(GUESTS_PROOF))
    kinds = [(await guesser.ask(guess))[-1]["kind"] for guess in ("1111", "2222", "3333")]
    assert (kinds, "随行杯" in str(guesser.events)) == (["ask", "ask", "handoff"], False)


async def slow(request, _):
    await hang(request)


async def down(request, _):
    request.transport.abort()
    return web.Response()


async def nonsense(*_):
    return web.json_response({"id": SHIPPED, "state": 7})


@pytest.mark.parametrize("fault", [slow, down, nonsense])
async def test_a_shop_that_cannot_be_read_ends_with_a_person(shop, fault):
    customer = await shop.owner()
    shop.fault = fault
    assert (await customer.ask(f"帮我查一下订单{SHIPPED}到哪了"))[-1]["kind"] == "handoff"


async def test_an_action_that_the_shop_refuses_goes_back_to_a_person_with_the_reason(shop):
    customer = await shop.confirms(f"订单{PAID}降价了，帮我申请价保")
    agent = await shop.approves(customer)
    await customer.sees("人工核实", kind="ticket")
    assert "没有可退的差价" in str((await agent.review_of(customer))["summary"])
    assert "办理完成" not in words(customer.messages)


@pytest.mark.parametrize("shop_has_acted", [True, False])
async def test_a_crash_between_approval_and_result_gives_one_refund(shop, shop_has_acted):
    keys, under_way = [], asyncio.Event()

    async def holds_the_first_action(request, handler):
        if request.method == "POST":
            keys.append(request.headers["Idempotency-Key"])
        if request.method != "POST" or under_way.is_set():
            return await handler(request)
        if shop_has_acted:
            await handler(request)
        under_way.set()
        return await hang(request)

    customer = await shop.confirms(f"订单{DELIVERED}帮我申请退款")
    shop.fault = holds_the_first_action
    await shop.approves(customer)
    await under_way.wait()
    await shop.server.crash_and_restart()

    await customer.connect(identity=shop.identity)
    await customer.sees("¥96.00 已原路退回")
    assert (len(keys), len(set(keys))) == (2, 1)
    assert (shop.changes(DELIVERED), shop.ledger.order(DELIVERED).refunded) == (["refund"], 96)
    assert words(customer.messages).count("已原路退回") == 1
