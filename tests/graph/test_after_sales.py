"""After-sales requests on the demo shop's orders, over HTTP and with no server."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from bot.demo.orders import sample_orders
from graph.interpret.items import items_in
from graph.shop import Claim, Item, Order
from graph.state.inputs import CustomerMessage
from graph.state.turn import Customer
from graph.values import Verdict
from tests.graph.stage import ORDER, choices, kinds, only_ticket, open_stage, play, words
from tests.shop.running import (
    CUSTOMER,
    DELIVERED,
    GUESTS,
    GUESTS_PROOF,
    PAID,
    SHIPPED,
    connected,
    demo_api,
    settings_for,
)

OOLONG, THREE_LINES = "880126000104", "880126000203"


class Shop:
    def __init__(self, stage, ledger, tools, shop):
        self.stage, self.ledger, self.tools, self.shop = stage, ledger, tools, shop

    def talk(self, name=CUSTOMER, flow=None):
        return self.stage.talk(flow, Customer(id=name), shop=self.shop, tools=self.tools)

    def with_one_order(self, like, **changes):
        """A customer who has ordered once."""
        order = self.ledger.order(like).model_copy(update={"id": "990126000001", "customer_id": "once"} | changes)
        self.ledger.put(order)
        return self.talk("once")

    async def carry_out(self, talk):
        if not talk.effects:
            await talk.decide(Verdict.APPROVE)
        self.sent = talk.effects[0].arguments
        finished = await self.tools.perform(talk.effects[0])
        return await talk.finish_effect(finished.outcome, finished.result, finished.error)


@pytest.fixture
async def shop(stage, tmp_path):
    async with demo_api(tmp_path) as (url, ledger), connected(settings_for(url)) as (tools, client):
        ledger.put(*sample_orders())
        yield Shop(stage, ledger, tools, client)


@pytest.mark.parametrize(
    ("texts", "action", "details"),
    [
        ((f"订单{DELIVERED}我要维修", "把手松了"), "repair", {"problem": "把手松了"}),
        ((f"订单{DELIVERED}少了一个杯垫，请补发",), "missing_item", {"items": "一个杯垫"}),
        ((f"订单{SHIPPED}帮我约师傅上门安装", "周日下午"), "install", {"time": "周日下午"}),
        ((f"订单{SHIPPED}改到下周三再送",), "reschedule", {"time": "下周三"}),
        ((f"订单{PAID}收货人改成小周 13900002222",), "change_contact", {"recipient": "小周", "phone": "13900002222"}),
        (
            (f"订单{DELIVERED}发票抬头写错了要重开", "样例茶业有限公司"),
            "change_invoice",
            {"invoice_title": "样例茶业有限公司"},
        ),
    ],
)
async def test_each_request_reaches_the_shop_under_its_own_name(shop, texts, action, details):
    talk = shop.talk()
    await play(talk, *texts, "👍")
    await shop.carry_out(talk)
    assert shop.sent["action"] == action and details.items() <= shop.sent["details"].items()


async def test_an_action_that_the_shop_does_not_know_goes_to_a_person(shop):
    flow = (
        "extends: shop\nrequests: {repair: null, mend: {intent: consult, title: 修补, needs: order, tool: shop.action}}"
    )
    talk = shop.talk(flow=flow)
    await talk.take(CustomerMessage(text="", request="mend", details={"order": DELIVERED}))
    await talk.say("确认提交")
    assert "人工" in words(await shop.carry_out(talk)) and only_ticket(talk).review


async def test_a_fault_gets_the_faqs_fix_and_then_a_choice_of_remedies(tmp_path):
    (faq := tmp_path / "faq.csv").write_text("问题,答案\n台灯不亮,请按紧灯头。\n包邮吗,包邮。\n", encoding="utf-8")
    async with open_stage(tmp_path, faq) as lamps:
        talk = lamps.talk()
        assert words(await talk.say("台灯不亮了")) == "请按紧灯头。"
        result = await talk.say("试过了，没用")
        assert choices(result)[:3] == ["帮我申请维修", "帮我申请退货", "帮我申请换货"] and result.trace.solved is False
        await play(talk, "那就修吧", ORDER)
    assert (only_ticket(talk).request, only_ticket(talk).details["problem"]) == ("repair", "台灯不亮了")


@pytest.mark.parametrize(
    ("text", "note"),
    [("我的发票开好没有", "invoice"), ("帮我看看这单填的地址", None), ("我那笔退款到哪一步了", "refund")],
)
async def test_asking_is_told_from_the_order_and_changes_nothing(shop, text, note):
    talk = shop.with_one_order(DELIVERED, address="样例路12号")
    for request in ("订单990126000001开发票，个人", "订单990126000001我要退款"):
        other = shop.talk("once")
        await play(other, request, "确认提交")
        await shop.carry_out(other)
    result = await talk.say(text)
    order = (await shop.shop.recent_orders("once", "zh"))[0]
    assert kinds(result) == ["answer"] and (getattr(order.notes, note) if note else "样例路12号") in words(result)
    assert not talk.tickets and not talk.effects


async def test_with_one_order_that_fits_nobody_is_asked_which(shop):
    assert "990126000001" in words(await shop.with_one_order(SHIPPED).say("大概啥时候能到"))
    assert PAID in words(await shop.talk().say("我要取消订单"))
    assert kinds(await shop.talk().say("我要退货")) == ["ask"]


async def test_a_tracking_number_alone_finds_its_order_and_a_guest_must_still_prove_it(shop):
    async def parcel(order_id):
        order = await shop.shop.order(order_id, Claim(customer_id=CUSTOMER, proof=GUESTS_PROOF), "zh")
        return (await shop.shop.tracking(order, "zh")).number

    assert SHIPPED in words(await shop.talk().say(await parcel(SHIPPED)))
    guest, stranger = shop.talk(None), shop.talk()
    said = [words(await guest.say(text)) for text in (f"{await parcel(GUESTS)}到哪了", "1111", GUESTS_PROOF)]
    assert [GUESTS in each for each in said] == [False, False, True]
    assert GUESTS not in words(await stranger.say(await parcel(GUESTS)))


@pytest.mark.parametrize("decided", [False, True])
@pytest.mark.parametrize("text", ["已经寄回去了，快递单号YT1234567890123", "YT1234567890123"])
async def test_a_return_parcels_number_joins_the_return(talk, text, decided):
    await talk.say(f"订单{ORDER}我要退货")
    if decided:
        await talk.decide(Verdict.APPROVE)
    assert "YT1234567890123" in words(await talk.say(text))
    assert only_ticket(talk).details == {"order": ORDER, "return_tracking": "YT1234567890123"}


async def test_part_of_an_order_counts_for_its_own_price(shop):
    order = await shop.shop.recent_orders("demo-vip", "zh")
    line = next(each for each in order if each.id == THREE_LINES).items[-1]
    talk = shop.talk("demo-vip")
    await play(talk, f"订单{THREE_LINES}只退{line.title}", "好")
    assert only_ticket(talk).amount == line.amount
    await shop.carry_out(talk)
    assert Decimal(shop.sent["amount"]) == line.amount


@pytest.mark.parametrize(("text", "amount"), [("降了20，退我差价", 20), ("降了9999，退我差价", 329), ("我要价保", 329)])
async def test_an_amount_counts_against_the_limit_up_to_the_whole_order(shop, text, amount):
    talk = shop.talk()
    await play(talk, f"订单{SHIPPED}{text}", "好")
    assert only_ticket(talk).amount == amount


async def test_a_shop_that_pays_more_than_was_approved_is_reported_to_a_person(shop):
    talk = shop.talk()
    await play(talk, f"订单{SHIPPED}降了20，退我差价", "好")
    await talk.decide(Verdict.APPROVE)
    await talk.finish_effect("ok", {"amount": "329.00"})
    assert "329.00" in only_ticket(talk).review.suggested_action


@pytest.mark.parametrize(("days", "flow", "refused"), [(630, None, True), (20, None, False), (20, 7, True)])
async def test_a_request_past_its_window_is_not_reviewed(shop, days, flow, refused):
    shop.with_one_order(DELIVERED, placed_at=datetime.now(UTC) - timedelta(days=days))
    talk = shop.talk("once", flow and f"extends: shop\nrequests: {{return: {{window_days: {flow}}}}}")
    offered = choices(await talk.say("我要退货"))
    assert ("帮我申请维修" in offered, "确认提交" in offered) == (refused, not refused)


@pytest.mark.parametrize(
    "texts",
    [
        ("不是这单，是乌龙茶那个",),
        ("我想退款的是乌龙",),
        ("弄错了，应该是乌龙那单",),
        (f"换成{OOLONG}",),
        ("订单点错了", OOLONG),
        ("不是这个", "乌龙茶"),
        ("乌龙茶那单", "更正订单号"),
        (OOLONG, "更正订单号"),
        (f"wrong order, I meant {OOLONG}",),
    ],
)
async def test_changing_the_order_leaves_one_ticket_on_the_right_one(shop, texts):
    talk = shop.talk()
    await play(talk, f"给订单{DELIVERED}退款", "确认提交")
    reference = only_ticket(talk).reference
    await play(talk, *texts, "ok")
    ticket = only_ticket(talk)
    assert (ticket.reference, ticket.details["order"], ticket.amount, ticket.status) == (
        reference,
        OOLONG,
        126,
        "review",
    )


async def test_a_correction_that_is_never_finished_goes_to_a_person(shop):
    talk = shop.talk()
    await play(talk, f"给订单{DELIVERED}退款", "确认提交", "订单点错了")
    assert only_ticket(talk).review is None
    assert (await talk.wait(25 * 3600)).handoff.reason == "no_details"


@pytest.mark.parametrize(("known", "typed"), [("261201-123456789012345",) * 2, ("990126000001", "9901-2600-0001")])
async def test_dashes_reach_the_shop_unless_they_are_only_the_typists(shop, known, typed):
    talk = shop.with_one_order(SHIPPED, id=known)
    assert f"订单 {known}" in words(await talk.say(f"订单{typed}到哪了"))


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("把枕套退了", "纯棉枕套"),
        ("被子留着，枕套和床单不要了", "纯棉枕套, 床单"),
        ("除了被子，别的都退", "纯棉枕套, 床单"),
        ("枕头退了吧", None),
        ("床品三件套我要退", None),
        ("被子枕套床单都退", None),
    ],
)
def test_the_lines_of_an_order_are_named_or_kept(text, items):
    lines = [Item(title=title) for title in ("羽绒被", "纯棉枕套", "床单")]
    order = Order(id="1", state="delivered", title="床品三件套", amount=1, items=lines)
    assert items_in(text, order) == items


async def test_narrowing_a_ticket_to_a_part_lowers_its_amount(shop):
    line = (await shop.shop.order(THREE_LINES, Claim(customer_id="demo-vip"), "zh")).items[-1]
    talk = shop.talk("demo-vip")
    await play(talk, f"订单{THREE_LINES}我要退货", "好", f"只退{line.title}", "好")
    assert only_ticket(talk).amount == line.amount


async def test_a_time_that_does_not_suit_is_not_booked(shop):
    talk = shop.with_one_order(SHIPPED)
    await play(talk, "周二我不在家，改到周四再送", "好")
    assert only_ticket(talk).details["time"] == "周四"


async def test_what_is_done_and_may_be_done_again_is_changed_without_a_person(shop):
    talk = shop.with_one_order(SHIPPED)
    await play(talk, "帮我约师傅上门安装", "周三上午", "好")
    await shop.carry_out(talk)
    await play(talk, "改成周五吧", "好")
    assert (talk.effects[0].arguments["action"], talk.effects[0].arguments["details"]["time"]) == ("install", "周五")


@pytest.mark.parametrize(
    ("text", "goes_ahead"),
    [("对，颜色不喜欢", True), ("好的，尽快哈", True), ("颜色不喜欢", False), ("好，不过盒子丢了", False)],
)
async def test_a_reason_at_the_confirmation_is_kept_and_only_a_yes_goes_ahead(shop, text, goes_ahead):
    talk = shop.with_one_order(DELIVERED)
    await play(talk, "我要退货", text)
    assert bool(talk.tickets) == goes_ahead
    await talk.say("确认提交")
    assert only_ticket(talk).request == "return" and text in only_ticket(talk).review.request


async def test_a_correction_in_reply_to_a_reviewer_moves_the_ticket(shop):
    talk = shop.talk()
    await play(talk, f"给订单{DELIVERED}退款", "确认提交")
    await talk.decide(Verdict.REQUEST_INFO, "杯子怎么了")
    await play(talk, "搞错了，是乌龙那单", "好")
    assert (only_ticket(talk).details["order"], only_ticket(talk).status) == (OOLONG, "review")
