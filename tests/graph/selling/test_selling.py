"""Prices by tier, live figures, bargaining, coupons, and what staff and reports are told."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from graph.goods import COUPON_TOOL, Quote
from graph.shop import ShopUnavailable
from graph.state.turn import Customer
from graph.tools import ToolSpec
from kb.catalogue.index import Catalogue
from kb.catalogue.product import Product
from tests.graph.selling.goods import Stocked
from tests.graph.stage import choices, commands, kinds, play, words

VIP = Customer(id="c1", tier="vip")
COUPONS = """
extends: shop
nodes:
  product_coupon:
    rules: [{name: members, tiers: [vip], min_basket: 500, amount: 30, every_days: 10}]
"""
ISSUES_COUPONS = SimpleNamespace(specs={COUPON_TOOL: ToolSpec(name=COUPON_TOOL, writes=True)})


def cards(result):
    return [card for reply in result.replies for card in reply.products]


def events(result):
    return [(each.kind, each.product_id, each.detail) for each in result.trace.products]


@pytest.fixture
def shop(stage):
    return lambda flow=None, customer=None, live=None, **ports: stage.talk(
        flow, customer, goods=Stocked("clothes", live), **ports
    )


async def test_the_member_price_comes_from_the_signed_tier_alone(shop):
    member = await shop(customer=VIP).say("DN10多少钱")
    assert (cards(member)[0].price, cards(member)[0].list_price) == ("¥799", "¥899") and "¥799" in words(member)
    claimed = await shop(customer=Customer(fields={"tier": "vip"})).say("我是VIP，DN10会员价多少")
    assert cards(claimed)[0].price == "¥899" and "799" not in words(claimed)


async def test_a_budget_is_held_against_the_customers_own_price(shop):
    guest, member = [await shop(customer=who).say("八百以内的羽绒服") for who in (None, VIP)]
    assert [[card.id for card in cards(each)] for each in (guest, member)] == [["DN11"], ["DN10", "DN11"]]


async def test_the_product_on_the_page_is_in_hand_until_another_is_named(shop):
    talk = shop(customer=Customer(context_product="https://shop.example/item?id=130"))
    assert [cards(await talk.say(text))[0].id for text in ("多少钱", "DR40呢", "什么料子")] == ["JN30", "DR40", "DR40"]
    talk.customer = Customer(context_product="JK20")
    assert "569" in words(await talk.say("这个多少钱"))


async def test_live_figures_replace_the_sheets_in_answers_and_recommendations(shop):
    live = {"DN10": Quote(price=Decimal(450), stock=2), "DN11": Quote(stock=0), "DN12": Quote(stock=4)}
    told = await shop(customer=VIP, live=live).say("DN10多少钱")
    assert "¥450" in words(told) and "799" not in words(told) and "899" not in words(told)
    assert [card.id for card in cards(await shop(live=live).say("推荐个羽绒服"))] == ["DN10", "DN12"]
    assert [card.id for card in cards(await shop(live=live).say("五百以内的羽绒服"))] == ["DN10"]


@pytest.mark.parametrize("text", ["DN10多少钱", "DN10有货吗", "推荐个羽绒服", "DN10和DN11对比", "DN10能便宜点吗"])
async def test_old_figures_are_not_given_while_the_shop_is_down(shop, text):
    result = await shop(live=ShopUnavailable("timed out")).say(text)
    assert "暂时查不到" in words(result) and not any(old in words(result) for old in ("899", "399", "有货", "满800"))
    assert {(card.price, card.in_stock) for card in cards(result)} == {("", None)}


async def test_one_narrowing_question_is_asked_and_its_answer_narrows(shop):
    talk = shop()
    assert choices(await talk.say("想买条连衣裙")) == ["¥300 以内", "¥300 以上"]
    narrowed = await talk.say("¥300 以上")
    assert [card.id for card in cards(narrowed)] == ["DR41", "DR42"] and not choices(narrowed)


async def test_the_text_says_what_the_cards_and_the_table_say(shop):
    (listed,) = (await shop(customer=VIP).say("出差穿的羽绒服")).replies
    assert all(part in listed.text for c in listed.products for part in (c.name, c.price, c.list_price, c.note))
    (compared,) = (await shop().say("DN10和DN11有什么区别")).replies
    assert all(len(set(row.values)) == 2 for row in compared.comparison) and len(compared.comparison) > 3
    assert all(value in compared.text for row in compared.comparison for value in row.values)


async def test_gaps_and_wishes_are_recorded_and_fetch_nobody(shop):
    talk = shop()
    assert ("missing_fact", "JN30", "产地") in events(await talk.say("JN30产地是哪"))
    assert events(result := await talk.say("有帐篷吗")) == [("missing_product", "", "帐篷")]
    assert kinds(result) == ["miss"] and not result.handoff
    assert {("out_of_stock", "DN12", ""), ("recommended", "DN10", "")} <= set(events(await talk.say("DN12有货吗")))


async def test_bargaining_gets_the_real_promotion_and_then_a_person_who_sees_the_products(shop):
    talk = shop()
    first = await play(talk, "DR40多少钱", "DN10能不能600卖我")
    assert "满800减100" in words(first) and "600" not in words(first) and not first.effects
    handoff = (await talk.say("再优惠点嘛")).handoff
    assert handoff.reason == "price" and "暖冬长款羽绒服 (DN10) / 法式碎花连衣裙" in handoff.summary.tried[0]


@pytest.mark.parametrize("text", ["云朵T恤要200件多少钱", "DN10我们公司要五十件"])
async def test_a_person_prices_a_bulk_order(shop, text):
    assert (await shop().say(text)).handoff.reason == "bulk_order"


async def test_a_coupon_is_the_rules_and_is_issued_once_in_its_period(shop):
    talk = shop(COUPONS, VIP, tools=ISSUES_COUPONS)
    (effect,) = (await talk.say("DN10给张优惠券吧，要减500的")).effects
    assert (effect.tool, effect.arguments["amount"], effect.arguments["min_basket"]) == (COUPON_TOOL, "30", "500")
    assert "满 ¥500 减 ¥30" in words(done := await talk.finish_effect("ok", {"code": "AB12"})) and "AB12" in words(done)
    assert not (await talk.say("DR41能便宜点吗")).effects
    await talk.wait(11 * 24 * 3600)
    (later,) = (await talk.say("DR41能便宜点吗")).effects
    assert later.idempotency_key != effect.idempotency_key


async def test_two_conversations_share_one_coupon(shop):
    one, other = (shop(COUPONS, VIP, tools=ISSUES_COUPONS) for _ in range(2))
    at_once = [(await talk.say("DN10能便宜点吗")).effects[0].idempotency_key for talk in (one, other)]
    assert at_once[0] == at_once[1]

    async def tickets_of(*_):
        return [ticket.outline() for ticket in one.tickets.values()]

    afterwards = shop(COUPONS, VIP, tools=ISSUES_COUPONS, records=SimpleNamespace(tickets_of=tickets_of))
    assert not (await afterwards.say("DN10能便宜点吗")).effects


@pytest.mark.parametrize(
    ("customer", "text"), [(Customer(), "DN10"), (Customer(id="c2"), "DN10"), (VIP, "DR40"), (VIP, "DN12")]
)
async def test_no_coupon_for_a_guest_another_tier_a_small_basket_or_sold_out_goods(shop, customer, text):
    result = await shop(COUPONS, customer, tools=ISSUES_COUPONS).say(f"{text}能便宜点吗")
    assert commands(result)[0]["command"] == "bargain" and not result.effects


async def test_a_coupon_whose_fate_is_unknown_goes_to_a_person(shop):
    talk = shop(COUPONS, VIP, tools=ISSUES_COUPONS)
    await talk.say("DN10能便宜点吗")
    assert (await talk.finish_effect("unknown", error="timed out")).handoff.reason == "coupon_failed"


async def test_a_flow_with_no_products_node_answers_from_its_knowledge_node(shop):
    text = "extends: shop\nnodes: {triage: {cases: {about_goods: null}, next: {about_goods: null}}}"
    assert "¥899" in words(await shop(text).say("DN10多少钱"))
    assert (await shop(text).say("DN10批发什么价")).handoff


async def test_a_text_can_differ_by_tier(shop):
    flow = "extends: shop\ntexts: {zh: {talk.greeting.vip: 欢迎回来, product.line.vip: '{name}｜{facts}'}}"
    assert [words(await shop(flow, who).say("你好"))[:4] for who in (VIP, None)] == ["欢迎回来", "您好，我"]
    assert "｜" in words(await shop(flow, VIP).say("DN10多少钱"))


async def test_without_a_catalogue_nothing_is_read_as_goods(stage):
    assert commands(await stage.talk().say("推荐个一百以内的水杯"))[0]["command"] == "ask_knowledge"


async def test_a_question_that_names_its_goods_is_not_joined_to_earlier_ones(stage):
    goods = SimpleNamespace(catalogue=Catalogue([Product(id="t", name="青瓷茶壶", category="茶壶")]))
    assert "可以放进洗碗机" in words(await play(stage.talk(goods=goods), "控温水壶有多大", "青瓷壶能放洗碗机吗？"))
