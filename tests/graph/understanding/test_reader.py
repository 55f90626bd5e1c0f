import csv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.interpret.acts import act_of
from graph.interpret.classifier.chances import Chances
from graph.interpret.classifier.cues import without_denials
from graph.interpret.classifier.examples import Label, built_in_examples
from graph.interpret.classifier.rules import ruled_intent
from graph.interpret.classifier.verdict import judge
from graph.interpret.reader import Reader
from graph.reading import Intent, Reading, Request
from kb.text import normalise, phrasing_key

with (Path(__file__).parent / "held_out.tsv").open(encoding="utf-8", newline="") as file:
    HELD_OUT = [(row["text"], row["intent"]) for row in csv.DictReader(file, delimiter="\t")]


def accuracy(read, rows):
    return mean(read(text).intent == intent for text, intent in rows)


def test_no_held_out_message_is_an_example_and_no_example_comes_twice():
    keys = [phrasing_key(example.text) for example in built_in_examples()]
    assert len(set(keys)) == len(keys)
    assert not {phrasing_key(text) for text, _ in HELD_OUT} & set(keys)


def test_the_examples_cover_exactly_the_built_in_intents_and_requests():
    labels = {example.label for example in built_in_examples()}
    assert {label.intent for label in labels} == set(Intent)
    assert {label.request for label in labels if label.mode == "do"} == set(Request)


def test_unseen_messages_get_their_intent(read):
    assert accuracy(read, HELD_OUT) >= 0.92


@pytest.mark.parametrize("intent", ["high_risk", "human"])
def test_the_costliest_intents_are_rarely_missed(read, intent):
    assert accuracy(read, [row for row in HELD_OUT if row[1] == intent]) >= 0.93


def test_it_works_with_no_embedder():
    assert accuracy(Reader(None).read, HELD_OUT) >= 0.85


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("换主板的人工费怎么算", "consult"),
        ("你们人工周六上班吗", "consult"),
        ("不用转人工，告诉我保修多久", "consult"),
        ("我不想退货，就问下包裹到哪了", "logistics"),
        ("谁说我要退款了，我就想知道货到哪了", "logistics"),
        ("I never asked to return it, why has my parcel not moved", "logistics"),
        ("走什么物流啊", "consult"),
        ("你们从来没给我退款", "refund"),
        ("怎么还不退款", "refund"),
        ("不退款我就去消协", "high_risk"),
        ("找人工，我的卡被盗刷了", "high_risk"),
        ("太差劲了，我要退款", "refund"),
        ("我要退欵", "refund"),
        ("我的快遞到哪裡了", "logistics"),
        ("zhuan ren gong", "human"),
        ("woyao tuikuan", "refund"),
        ("壶底结了白霜咋办", "consult"),
        ("My kettle has a white crust inside", "consult"),
        ("你觉得梅西厉害吗", "consult"),
    ],
)
def test_words_negation_and_precedence_are_respected(read, text, intent):
    assert read(text).intent == intent


@pytest.mark.parametrize(
    ("text", "request_", "mode"),
    [
        ("看看我的件走到哪儿了", "track", "do"),
        ("急用，麻烦快些发", "hurry", "do"),
        ("请把订单58102937465撤销", "cancel", "do"),
        ("这单的地址给我换一下", "change_address", "do"),
        ("台灯到手就不亮，包装也破了，我要退款，单号没记住", "refund", "do"),
        ("裙子不合身，想寄回去退掉", "return", "do"),
        ("给我换件大一码的", "exchange", "do"),
        ("才买就降了三十，补我差价", "price_protection", "do"),
        ("这单帮我开张专票", "invoice", "do"),
        ("我那个申请有结果没有", "status", "do"),
        ("退货一般是什么流程", "return", "ask"),
        ("how are orders cancelled?", "cancel", "ask"),
        ("我买的这双还可以退吗", "return", "unclear"),
    ],
)
def test_a_request_is_labelled_and_doing_is_told_from_asking(read, text, request_, mode):
    reading = read(text)
    assert (reading.request, reading.mode) == (request_, mode)


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("帮我查下快递到哪了，顺便开个发票", ["track", "invoice"]),
        ("订单58102937465要退货，还有你们客服态度真差，投诉", ["return", "complaint"]),
        ("订单66019283745的杯子漏水要退，还有你们客服爱答不理的我要投诉", ["return", "complaint"]),
        ("我要退款，另外你们几点下班", ["refund", "consult"]),
        ("这个多少钱？包邮吗？", ["consult", "consult"]),
        ("Cancel my order and send me an invoice for the other one", ["cancel", "invoice"]),
        ("快递怎么还没到？我要退款", ["refund"]),
        ("我想退款 电话15912345678", ["refund"]),
        ("你好，杯子有裂纹，还漏水，我要退货，谢谢", ["return"]),
    ],
)
def test_separate_requests_are_parts_and_reasons_are_not(read, text, asked):
    assert [part.request or part.intent for part in read(text).parts] == asked


def test_each_part_keeps_its_own_order(read):
    parts = read("订单58102937465改地址，订单58102937466退款").parts
    assert [(part.request, part.entities[0].value) for part in parts] == [
        ("change_address", "58102937465"),
        ("refund", "58102937466"),
    ]


@pytest.mark.parametrize(
    ("act", "texts"),
    [
        ("greeting", ["您好，在么", "Hello!", "问个事", "can you help me"]),
        ("thanks", ["多谢啦", "thanks a lot", "3Q"]),
        ("acknowledge", ["哦哦，行", "好的，多谢啦", "OK", "okkk", "👍"]),
        ("goodbye", ["谢谢，再见", "ok bye", "886"]),
        ("small_talk", ["你是个机器人吧", "are you a robot?"]),
        ("yes", ["对的对的", "yes, please"]),
        ("no", ["不是的哦", "nope", "hmm no"]),
        ("cancel", ["哎，还是不换了吧", "那我不申请了", "oh never mind"]),
        ("failed", ["还是不管用", "你这个办法没啥用啊", "it still doesn't work", "听不懂人话吗", "😡"]),
        ("dont_know", ["单号我真想不起来了", "I can't remember"]),
    ],
)
def test_an_act_asks_for_nothing(read, act, texts):
    assert [(read(text).act, read(text).parts) for text in texts] == [(act, ())] * len(texts)


@pytest.mark.parametrize(
    ("text", "act", "intent"),
    [("算了，我的包裹到哪了", "cancel", "logistics"), ("试了，账号还是登不上", "failed", "account")],
)
def test_an_act_can_come_with_a_request(read, text, act, intent):
    reading = read(text)
    assert (reading.act, [part.intent for part in reading.parts]) == (act, [intent])


@pytest.mark.parametrize(
    "text",
    [
        "打错了 58102937466",
        "不是58102937465，是58102937466",
        "58102937465不对，应该是58102937466",
        "改成58102937466",
        "哦不 是58102937466",
        "sorry, I meant 58102937466",
    ],
)
def test_a_correction_gives_only_the_right_number(read, text):
    reading = read(text)
    assert (reading.act, reading.values("order", "number"), reading.also) == ("correct", ("58102937466",), False)


def test_another_order_or_a_wrong_delivery_is_no_correction(read):
    another = read("58102937466这单也要退货")
    assert (another.act, another.also) == (None, True)
    assert read("订单58102937466发错货了").act is None


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("找到了，是这个：58102937465，麻烦了", True),
        ("here it is: 58102937465", True),
        ("南京市鼓楼区中山北路200号 李雷 15912345678", True),
        ("58102937465退款", False),
        ("KT-20", False),
        ("帮我把茶壶的地址改成北京市海淀区中关村大街1号", False),
    ],
)
def test_details_with_only_filler_are_bare(read, text, bare):
    assert (read(text).bare, not read(text).parts) == (bare, bare)


@pytest.mark.parametrize(
    ("text", "rating"),
    [("5", 5), ("给你４分吧", 4), ("五星好评", 5), ("1 star", 1), ("⭐⭐⭐", 3), ("6", None), ("3件", None)],
)
def test_a_rating_is_a_number_from_one_to_five(read, text, rating):
    assert read(text).rating == rating


@pytest.mark.parametrize(
    ("text", "solved"), [("已经解决了", True), ("还没解决", False), ("not fixed", False), ("你好", None)]
)
def test_solved_is_told_from_not_solved(read, text, solved):
    assert read(text).solved is solved


@pytest.mark.parametrize(
    ("text", "leans"), [("那大号的呢", True), ("要多久", True), ("and the KT-30?", True), ("有哪些付款方式", False)]
)
def test_an_elliptical_message_is_a_follow_up(read, text, leans):
    assert read(text).follow_up is leans


@pytest.mark.parametrize(
    ("text", "language"),
    [("iPhone 15 Pro有货吗", "zh"), ("I want to return the 保温杯", "en"), ("ok", None), ("SF123456789012", None)],
)
def test_the_language_is_given_only_when_the_text_tells(read, text, language):
    assert read(text).language == language


@pytest.mark.parametrize(
    ("text", "urgency"),
    [("插座冒烟了", "critical"), ("赶紧给我退款", "high"), ("帮我退货", "normal"), ("有蓝色的吗", "low")],
)
def test_urgency_follows_danger_and_haste(read, text, urgency):
    assert read(text).urgency == urgency


def test_a_reading_is_remembered_and_the_same_on_every_thread(embedder, read):
    fresh, texts = Reader(embedder), [text for text, _ in HELD_OUT[::4]]
    assert fresh.cached(texts[0]) is None
    with ThreadPoolExecutor(4) as threads:
        readings = list(threads.map(fresh.read, texts))
    assert readings == [read(text) for text in texts] == [fresh.cached(text) for text in texts]


PIECES = [
    "退款",
    "订单",
    "不是",
    "另外",
    "，",
    "?",
    " ",
    "-",
    "58102937465",
    "12",
    "路",
    "号",
    "市",
    "ok",
    "\ud83d",
    "😀",
    "\0",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_a_reading_that_can_be_stored(read, text):
    reading = read(text)
    assert 0 <= reading.confidence <= 1
    assert Reading.model_validate_json(reading.model_dump_json()) == reading


@pytest.mark.parametrize("text", ["我要客服", "没有收到", "行不行", "是不是", "不退款", "我要解决"])
def test_a_set_phrase_inside_a_request_is_no_act(text):
    assert act_of(text) is None


@pytest.mark.parametrize("text", ["花瓶", "袜子", "456", "it's chipped"])
def test_a_fragment_with_content_is_no_act(read, text):
    assert read(text).act is None


def test_danger_leads_when_nothing_is_sure():
    def leader(danger):
        return judge("", Chances.of({Label("complaint"): 1 - danger, Label("high_risk"): danger}))[:2]

    assert [leader(0.45), leader(0.35)] == [("high_risk", 0.45), ("complaint", 0.65)]


def test_the_rules_agree_with_the_examples():
    wrong = []
    for text, label in built_in_examples():
        normalised = normalise(text)
        ruled = ruled_intent(without_denials(normalised))
        if (act_of(normalised) and not label.act) or (ruled and label.intent not in (ruled, Intent.HIGH_RISK)):
            wrong.append(text)
    assert wrong == []
