"""A text whose facts are not known is still a sentence."""

import random
import re

import pytest

from graph.lang.blanks import closed_over
from graph.state.turn import Customer
from tests.graph.stage import words


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("不客气，N！", "不客气！"),
        ("N，您好！", "您好！"),
        ("N您好，欢迎光临。", "您好，欢迎光临。"),
        ("您好 N，欢迎光临。", "您好，欢迎光临。"),
        ("您好，N，欢迎光临。", "您好，欢迎光临。"),
        ("您好！N，请问需要什么？", "您好！请问需要什么？"),
        ("尊敬的N先生/女士：您好", "您好"),
        ("亲爱的 N，欢迎回来～", "欢迎回来～"),
        ("尊敬的N会员，您好", "尊敬的会员，您好"),
        ("再见，N", "再见"),
        ("谢谢，**N**！", "谢谢！"),
        ("很高兴为N服务。", "很高兴为您服务。"),
        ("这是N的订单。", "这是您的订单。"),
        ("订单 F（F）已发货。", "订单已发货。"),
        ("订单 {order.id}（F，F）已发货。", "订单 {order.id}已发货。"),
        ("已受理（单号：F），请稍候。", "已受理，请稍候。"),
        ("已受理，单号：F。", "已受理。"),
        ("已受理。\n单号：F\n- F\n请稍候。", "已受理。\n请稍候。"),
        ("单号：F", "单号：（暂未查到）"),
        ("有红色、F、蓝色。", "有红色、蓝色。"),
        ("您的余额是 F 元，请核对。", "您的余额暂未查到，请核对。"),
        ("满F元包邮。", "满（暂未查到）元包邮。"),
        ("您是F会员，享九折。", "您是（暂未查到）会员，享九折。"),
        ("祝N生活愉快", "祝您生活愉快"),
        ("Thanks, N - have a nice day :)", "Thanks - have a nice day :)"),
        ("See you N :)", "See you :)"),
        ("核实账户。F", "核实账户。"),
        ("Hi N, welcome", "Hi, welcome"),
        ("Hi, N, welcome!", "Hi, welcome!"),
        ("You're welcome, N!", "You're welcome!"),
        ("N, your parcel has left.", "Your parcel has left."),
        ("Thanks. N, anything else?", "Thanks. Anything else?"),
        ("Dear Mr. N,\nThank you.", "Thank you."),
        ("Dear N, thank you.", "Thank you."),
        ("N's order has left.", "Your order has left."),
        ("We picked these for N.", "We picked these for you."),
        ("Order #F (F) has left.", "Order has left."),
        ("Hello N and welcome", "Hello and welcome"),
        ("Your plan is F.", "Your plan is not known."),
        ("If you spend over F, delivery is free.", "If you spend over (not known), delivery is free."),
        ("Received. Reference: F. Thank you.", "Received. Thank you."),
        ("See [your order](https://shop.example/F).", "See your order."),
        ("Wait... what ,  now?! Bye N.", "Wait... what ,  now?! Bye."),
    ],
)
def test_a_sentence_closes_over_what_is_missing(written, said):
    written = written.replace("N", "{customer.name}").replace("F", "{fields.x}")
    assert closed_over(written, {"customer.name", "fields.x"}.__contains__) == said


def test_a_text_with_nothing_missing_is_left_alone():
    assert closed_over("您好，，{customer.name} （）\n\n！", lambda _: False) == "您好，，{customer.name} （）\n\n！"


@pytest.mark.parametrize(
    ("name", "said"), [(None, "不客气！"), (" ", "不客气！"), ("，{text}（）", "不客气，，{text}（）！")]
)
async def test_small_talk_has_the_customers_name_as_it_is_or_closes_over_it(stage, name, said):
    talk = stage.talk("extends: shop\ntexts: {zh: {talk.thanks: '不客气，{customer.name}！'}}", Customer(name=name))
    assert words(await talk.say("谢谢")) == said


def test_no_mark_or_stray_pause_is_left_in_any_mixture():
    chance = random.Random(1)
    words = ["您好", "订单", "请稍候", "Hi", "your order", "{customer.name}", "{fields.x}", "（{fields.x}）"]
    for _ in range(500):
        clauses = [" ".join(chance.sample(words, chance.randint(1, 2))) for _ in range(chance.randint(1, 4))]
        written = "".join(clause + chance.choice("，，、。！") for clause in clauses)[:-1] + "。"
        said = closed_over(written, lambda _: True)
        assert not re.search("[\ue000-\ue002{]|（）|  |(^|[，、。！]) *[，、。！]|[，、]$", said), (written, said)
