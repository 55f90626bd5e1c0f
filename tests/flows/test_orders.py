"""Requests on the customer's own order, through real sockets and the demo shop."""

import asyncio
import json

import pytest
from aiohttp import web
from sqlalchemy import insert, select

from bot.demo.orders import sample_orders
from bot.store.tables.conversations import ticket_states, tickets
from tests.llm.endpoint import hang
from tests.shop.running import CUSTOMER, DELIVERED, GUESTS, GUESTS_PROOF, PAID, SECRET, SHIPPED, UNPAID, demo_api
from tests.support.clients import until
from tests.support.server import Server, identity

ADDRESS = "成都市武侯区样例路12号"
NO_SUCH_ORDER = "880126000909"
SETTINGS = """
[shop]
base_url = "{url}"
secret = "{secret}"
retry_after_s = [0]
timeout_s = 2
deadline_s = 2
coupons = true

[flow]
use = "flow.yaml"
order_guesses_per_day = 6
"""
FLOW = "extends: shop\nnodes: {product_coupon: {rules: [{name: members, tiers: [vip], amount: 30}]}}"


class Shop:
    """The demo shop, which misbehaves while `fault` is set, and a server connected to it."""

    fault = None

    @web.middleware
    async def middleware(self, request, handler):
        return await (self.fault(request, handler) if self.fault else handler(request))

    async def customer(self, name=CUSTOMER, **claims):
        return await self.server.customer(identity=identity(name, **claims))

    def changes(self, order_id):
        return [change.action for change in self.ledger.order(order_id).changes]


@pytest.fixture(scope="module")
async def running(tmp_path_factory):
    folder, shop = tmp_path_factory.mktemp("orders"), Shop()
    async with demo_api(folder, shop.middleware) as (url, shop.ledger):
        settings = SETTINGS.format(url=url, secret=SECRET)
        shop.server = Server(folder / "data", settings=settings)
        (shop.server.data / "flow.yaml").write_text(FLOW, encoding="utf-8")
        async with shop.server:
            yield shop


@pytest.fixture
async def shop(running):
    running.fault = None
    running.ledger.put(*sample_orders())
    with running.server.store() as db:
        # Or a signed-in customer's request would be taken for a chase of an earlier test's.
        db.write_now(lambda conn: conn.exec_driver_sql("UPDATE conversations SET customer_id = NULL"))
    yield running
    await running.server.close_clients()


def kinds(replies):
    return [reply["kind"] for reply in replies]


def words(replies):
    return "\n".join(reply["text"] for reply in replies)


async def confirm(customer, replies):
    assert kinds(replies) == ["choices"], replies
    return await customer.ask(replies[0]["choices"][0]["text"])


async def test_a_signed_in_customer_picks_a_card_and_hears_where_the_parcel_is(shop):
    customer = await shop.customer()
    (question,) = await customer.ask("看下我的包裹走到哪了")
    cards = {choice["text"]: choice["order"] for choice in question["choices"]}
    assert UNPAID not in cards and cards[SHIPPED]["amount"] == "¥329.00"
    answer = await customer.ask(SHIPPED)
    assert kinds(answer) == ["answer"] and "杭州转运中心" in words(answer)
    assert "待发货" in words(await customer.ask(f"那{PAID}呢"))


@pytest.mark.parametrize(
    "messages",
    [
        ("看下我的包裹走到哪了", "水壶那单"),
        ("看下我的包裹走到哪了", "不是茶壶，是水壶"),
        ("我买的水壶寄到哪了",),
        (f"订单{PAID}走到哪了", "那水壶呢"),
        (f"订单{PAID}走到哪了", "我买的水壶寄到哪了"),
    ],
)
async def test_an_order_can_be_named_by_its_goods(shop, messages):
    customer = await shop.customer()
    for text in messages:
        replies = await customer.ask(text)
    assert kinds(replies) == ["answer"] and SHIPPED in words(replies)


async def test_the_pages_order_is_offered_first_and_checked_like_any_other(shop):
    customer = await shop.customer()
    await customer.call("context", order_id=UNPAID)
    (question,) = await customer.ask("帮我退钱")
    assert question["choices"][0] == {"text": UNPAID}
    assert "没有找到" in words(await customer.ask("是的"))


@pytest.mark.parametrize(
    ("messages", "order", "action"),
    [
        ((f"订单{PAID}帮我催催发货",), PAID, "hurry"),
        ((f"订单{PAID}麻烦改下收货地址", ADDRESS), PAID, "change_address"),
        ((f"订单{DELIVERED}帮我开张发票", "个人"), DELIVERED, "invoice"),
    ],
)
async def test_what_moves_no_money_is_done_once_confirmed(shop, messages, order, action):
    customer = await shop.customer()
    for text in messages:
        replies = await customer.ask(text)
    assert not shop.changes(order)
    await confirm(customer, replies)
    await customer.sees("已办理", kind="ticket")
    assert shop.changes(order) == [action]
    assert shop.ledger.order(order).address == (ADDRESS if action == "change_address" else None)


@pytest.mark.parametrize(
    ("text", "order", "action", "result"),
    [
        (f"把订单{PAID}取消掉", PAID, "cancel", "¥168.00"),
        (f"给订单{DELIVERED}退款", DELIVERED, "refund", "¥96.00"),
        (f"订单{DELIVERED}帮我退货", DELIVERED, "return", "取件"),
        (f"订单{DELIVERED}帮我换货", DELIVERED, "exchange", "已办理"),
        (f"订单{SHIPPED}帮我申请价保", SHIPPED, "price_protection", "¥30.00"),
    ],
)
async def test_the_rest_waits_for_approval_and_the_customer_hears_the_real_result(shop, text, order, action, result):
    customer, agent = await shop.customer(), await shop.server.agent()
    await confirm(customer, await customer.ask(text))
    review = await agent.review_of(customer)
    assert not shop.changes(order) and review["summary"]["entities"]["order"] == order
    await agent.decide(review, "approve")
    assert result in (await customer.sees("已办理", kind="ticket"))["text"]
    assert shop.changes(order) == [action]


async def test_an_unpaid_order_is_cancelled_without_approval(shop):
    customer = await shop.customer("demo-vip")
    await confirm(customer, await customer.ask(f"把订单{UNPAID}取消掉"))
    await customer.sees("已办理", kind="ticket")
    assert shop.ledger.order(UNPAID).state == "cancelled"


async def test_only_a_real_yes_confirms(shop):
    customer = await shop.customer()
    await customer.ask(f"订单{PAID}帮我催催发货")
    for text in ("等一下", "运费怎么算"):
        assert "ticket" not in kinds(await customer.ask(text))
    assert kinds(await customer.ask("先不办了")) == ["text"]
    assert "ticket" not in kinds(await customer.ask("好的"))
    assert not shop.changes(PAID)


async def test_a_confirmation_is_disputed_and_then_given_in_the_customers_own_words(shop):
    customer = await shop.customer()
    await customer.ask("我要退款")
    assert PAID in words(await customer.ask("最近那单"))
    assert kinds(await customer.ask("不是这个")) == ["ask"]
    assert DELIVERED in words(await customer.ask("杯子"))
    assert kinds(await customer.ask("嗯 退吧")) == ["ticket"]


async def test_a_bare_cancel_does_not_settle_whether_to_cancel(shop):
    customer = await shop.customer()
    await customer.ask(f"把订单{PAID}取消掉")
    assert kinds(await customer.ask("取消")) == ["choices"]
    assert kinds(await customer.ask("确认取消")) == ["ticket"]


@pytest.mark.parametrize(
    "messages", [(f"订单{DELIVERED}显示签收了，我没收到",), (f"订单{DELIVERED}走到哪了", "我没收到货啊")]
)
async def test_a_delivery_that_the_customer_denies_goes_to_a_person(shop, messages):
    customer, agent = await shop.customer(), await shop.server.agent()
    for text in messages:
        await customer.ask(text)
    assert (await agent.gets("handoff", session_id=customer.session_id))["reason"] == "not_received"


async def test_a_shipped_order_cannot_be_cancelled_so_a_return_is_offered(shop):
    customer = await shop.customer()
    offer = await customer.ask(f"把订单{SHIPPED}取消掉")
    assert "已发货" in words(offer)
    assert "退货" in words(await confirm(customer, await confirm(customer, offer)))


async def test_a_request_from_an_earlier_conversation_is_reported_not_repeated(shop):
    first = await shop.customer()
    (opened,) = await confirm(first, await first.ask(f"给订单{DELIVERED}退款"))
    second = await shop.customer()
    for text in ("退款有进展了吗", f"给订单{DELIVERED}退款"):
        assert opened["ticket"]["reference"] in words(await second.ask(text))
    assert kinds(await (await shop.customer("demo-vip")).ask("退款有进展了吗")) == ["ask"]


@pytest.mark.parametrize("signed_in", [True, False])
async def test_a_stranger_cannot_tell_somebody_elses_order_from_none(shop, signed_in):
    heard = []
    for order in (UNPAID, NO_SUCH_ORDER):
        customer = await (shop.customer() if signed_in else shop.server.customer())
        said = [f"订单{order}走到哪了", *(() if signed_in else ("1111", "2222", "3333"))]
        heard.append([words(await customer.ask(text)).replace(order, "N") for text in said])
    assert heard[0] == heard[1] and "茶盘" not in str(heard)
    assert customer.status == ("bot" if signed_in else "queued")


async def test_a_guest_proves_an_order_once(shop):
    guest = await shop.server.customer()
    assert kinds(await guest.ask(f"订单{GUESTS}走到哪了")) == ["ask"]
    assert kinds(await guest.ask("1111")) == ["ask"]
    assert "随行杯" in words(await guest.ask(f"尾号{GUESTS_PROOF}"))
    assert "请确认" in words(await guest.ask("帮我退货"))


async def test_a_proof_may_come_unasked_and_a_corrected_draft_is_announced_as_a_new_ticket(shop):
    guest = await shop.server.customer()
    await guest.ask("给订单880126000104退款，手机尾号0168")
    await guest.ask(f"说错了，是{DELIVERED}")
    assert "已为您提交" in words(await confirm(guest, await guest.ask("0168")))
    assert "请确认" in words(await (await shop.server.customer()).ask(f"给订单{PAID}退款，手机尾号0168"))


async def test_new_conversations_give_no_new_guesses(shop):
    order = "880126000202"
    for proofs in (("1111", "2222", "3333"), ("4444", "5555", "6666"), (shop.ledger.order(order).phone[-4:],)):
        guest = await shop.server.customer()
        for text in (f"订单{order}走到哪了", *proofs):
            assert "answer" not in kinds(await guest.ask(text))


async def slow(request, handler):
    await hang(request)


async def gone(request, handler):
    request.transport.abort()
    return web.Response()


async def down(request, handler):
    raise web.HTTPServiceUnavailable


async def nonsense(request, handler):
    return web.json_response({"id": ["?"], "status": "perhaps"})


@pytest.mark.parametrize("fault", [slow, gone, down, nonsense])
async def test_a_shop_that_cannot_be_read_means_a_ticket_and_a_person(shop, fault):
    customer, agent = await shop.customer(), await shop.server.agent()
    shop.fault = fault
    assert kinds(await customer.ask(f"给订单{DELIVERED}退款")) == ["handoff"]
    handoff = await agent.gets("handoff", session_id=customer.session_id)
    assert handoff["reason"] == "shop_unavailable" and handoff["summary"]["entities"]["order"] == DELIVERED


@pytest.mark.parametrize(("fault", "reason"), [(down, "503"), (nonsense, "结果不明"), (None, "差价")])
async def test_a_failed_action_goes_back_to_a_person_with_the_reason_and_never_runs_again(shop, fault, reason):
    order = "880126000104"
    customer, agent = await shop.customer(), await shop.server.agent()
    await confirm(customer, await customer.ask(f"订单{order}帮我申请价保"))
    shop.fault = fault
    await agent.decide(await agent.review_of(customer), "approve")
    await customer.sees("未能确认", kind="ticket")
    review = await agent.review_of(customer)
    assert reason in review["summary"]["suggested_action"]
    shop.fault = None
    await agent.decide(review, "approve", "已手工退回")
    await customer.sees("已手工退回", kind="ticket")
    assert not shop.changes(order)


@pytest.mark.parametrize("shop_has_acted", [True, False])
async def test_a_crash_between_approval_and_result_leaves_one_refund(shop, shop_has_acted):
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

    customer, agent = await shop.customer(), await shop.server.agent()
    await confirm(customer, await customer.ask(f"给订单{DELIVERED}退款"))
    shop.fault = holds_the_first_action
    await agent.decide(await agent.review_of(customer), "approve")
    await until(under_way.is_set)
    await shop.server.crash_and_restart()

    await customer.connect(identity=identity(CUSTOMER))
    await customer.sees("¥96.00 已原路退回", kind="ticket")
    assert (len(keys), len(set(keys))) == (2, 1)
    assert (shop.changes(DELIVERED), shop.ledger.order(DELIVERED).refunded) == (["refund"], 96)
    assert words(customer.messages).count("已原路退回") == 1


def bury(conn, conversation_id):
    """Puts 25 newer tickets on top of the conversation's coupon."""
    row = conn.execute(select(tickets).where(tickets.c.conversation_id == conversation_id)).one()._asdict()
    state = conn.execute(select(ticket_states).where(ticket_states.c.ticket_id == row["id"])).one()._asdict()
    for number in range(1, 26):
        conn.execute(insert(tickets), row | {"id": f"newer{number}", "created_at": row["created_at"] + number})
        newer = {name: text.replace(row["id"], f"newer{number}") for name, text in state.items()}
        conn.execute(insert(ticket_states), {name: text.replace("coupon_day", "day") for name, text in newer.items()})


async def test_a_coupon_is_issued_once_through_a_lost_answer_and_many_later_tickets(shop):
    issued = []

    async def losing_the_first_answer(request, handler):
        answer = await handler(request)
        if not request.path.endswith("/coupons"):
            return answer
        issued.append(json.loads(answer.text)["code"])
        return answer if len(issued) > 1 else web.Response(status=502)

    shop.fault, admin = losing_the_first_answer, await shop.server.agent(role="admin")
    await admin.http("POST", "/catalogue/import?name=a.csv", data="名称,价格\n折叠梯,260\n工具箱,90\n".encode())
    customer = await shop.customer("bargainer", tier="vip")
    await customer.ask("折叠梯能便宜点吗")
    await until(lambda: len(issued) == 2)
    await customer.sees(issued[0])
    with shop.server.store() as db:
        db.write_now(bury, customer.session_id)
    said = " ".join(reply["text"] for reply in await customer.ask("工具箱能便宜点吗"))
    assert "¥90" in said and "¥30" not in said and issued == [issued[0]] * 2
    await admin.http("POST", "/catalogue/versions/0/restore", json={})
