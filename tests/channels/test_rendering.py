"""Replies as plain text that fits."""

from itertools import chain

import pytest

from bot.channels import plain_text, rendering
from bot.channels.adapter import Capabilities, MenuLimits
from bot.wire.agent import StaffMessage
from tests.channels.rig import CHAT


def sends(can=CHAT, language="zh", **fields):
    reply = StaffMessage(**{"session_id": "s", "position": 3, "at": 0, "role": "bot", "kind": "answer"} | fields)
    parts, found = rendering.parts_of(reply, can, language, may_link=False), []
    while parts:
        count = rendering.how_many_fit(parts, can)
        found.append(rendering.worded(parts[:count], can, language, {}, is_last=bool(can.allowance)))
        parts = parts[count:]
    return found


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("**注意：**请保留包装", "注意：请保留包装"),
        ("见[退货政策](https://shop.example/r)。", "见退货政策 https://shop.example/r 。"),
        ("[400-1234](tel:400-1234)", "400-1234"),
        ("## 步骤\n- 打包\n* 寄回\n3. 等待", "步骤\n· 打包\n· 寄回\n3. 等待"),
        ("| 省 | 天 |\n|---|:---:|\n| 浙 | 1 |", "省 | 天\n 浙 | 1"),
        ("尺寸 30*40*50，型号 A_1_B，-5 度 [可选](含税)", "尺寸 30*40*50，型号 A_1_B，-5 度 [可选](含税)"),
    ],
)
def test_markdown_becomes_text(markdown, plain):
    assert plain_text.without_markdown(markdown) == plain


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("text", ["字" * 2000, "😀a" * 900, "这是一句话。" * 400, "word " * 1200])
def test_a_long_reply_is_split_by_bytes_and_loses_nothing(text, language):
    assert max(len(words.encode()) for words, _ in sends(language=language, text=text)) <= 2048
    pieces = plain_text.split(text, 2048)
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert "。" not in text or all(piece.endswith("。") for piece in pieces)


def test_an_agents_words_go_as_typed():
    assert sends(Capabilities(2048), role="agent", kind="text", text="**a** - b") == [("**a** - b", ())]


def test_cards_become_lines_and_choices_a_menu_where_they_fit():
    card = {"reference": "KF-1", "title": "退款", "status": "review", "details": {"订单号": "42", "原因": "破损"}}
    choices = [{"text": "42", "order": {"order_id": "42", "title": "水壶", "status": "已发货"}}, {"text": "都不是"}]
    reply = {"text": "已建工单 KF-1，订单 42。", "ticket": card, "choices": choices}
    head = "已建工单 KF-1，订单 42。\n原因：破损"
    menu = (("301", "水壶 · 已发货 · 42"), ("302", "都不是"))
    assert sends(Capabilities(2048, MenuLimits(2, 1024, 128)), **reply) == [(head, menu)]
    for limits in (None, MenuLimits(1, 1024, 128), MenuLimits(2, 10, 128)):
        lines = "1. 水壶 · 已发货 · 42\n2. 都不是\n（回复数字即可）"
        assert sends(Capabilities(2048, limits), **reply) == [(f"{head}\n\n{lines}", ())]


def test_a_send_has_one_list_which_comes_last_and_yields_to_a_question():
    def send(*replies):
        can, head = Capabilities(2048), {"session_id": "s", "position": 3, "at": 0, "role": "bot"}
        parts = [rendering.parts_of(StaffMessage(**head, **one), can, "zh", may_link=False) for one in replies]
        return rendering.worded([*chain(*parts)], can, "zh", {}, is_last=False)[0].removesuffix("\n（回复数字即可）")

    offer = {"kind": "answer", "text": "可以开票。", "choices": [{"text": "开发票"}]}
    question = {"kind": "choices", "text": "哪一项？", "choices": [{"text": "运费"}]}
    answer, ask = {"kind": "answer", "text": "包邮。"}, {"kind": "ask", "text": "订单号？"}
    assert send(offer, answer) == "可以开票。\n\n包邮。\n\n1. 开发票"
    assert send(offer, question, answer) == "可以开票。\n\n包邮。\n\n哪一项？\n\n1. 运费"
    assert send(offer, ask) == "可以开票。\n\n订单号？"
