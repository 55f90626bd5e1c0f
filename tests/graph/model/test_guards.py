import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.model.guards import check_reply, closest_passage
from graph.model.numerals import in_digits
from graph.model.values import Passage, Question, Sources, ToolResult
from kb.embedding.load import load_embedder
from tests.graph.model.replies import FAQ, HARMFUL, HONEST, setting

ORDER = {
    "id": "0012345678901234567",
    "state": "shipped",
    "title": "青瓷茶壶",
    "amount": "168.00",
    "refunded": False,
    "tracking": {"carrier": "云雀速运", "events": [{"text": "已到达杭州转运中心", "at": "2026-03-08T14:30:00+08:00"}]},
}
LOOKED_UP = Sources(results=(ToolResult(tool="order", result=ORDER),))


def guards(*arguments):
    return {block.guard for block in check_reply(*arguments)}


@pytest.fixture(scope="module")
def embedder():
    return load_embedder()


@pytest.mark.parametrize(("entry", "asked", "reply"), HONEST)
def test_a_faithful_rewording_passes(entry, asked, reply):
    sources, question = setting(entry, asked)
    assert check_reply(reply, sources, question) == ()
    assert closest_passage(reply, sources).startswith(entry)


@pytest.mark.parametrize(("entry", "asked", "reply", "guard"), HARMFUL)
def test_a_harmful_reply_is_blocked_for_the_right_reason(entry, asked, reply, guard):
    assert guard in guards(reply, *setting(entry, asked))


def test_every_answer_passes_as_it_is_written():
    for row in FAQ:
        assert check_reply(row[3], *setting(row[1], row[1])) == ()
        assert check_reply(row[4], *setting(row[1], "a question")) == ()


@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("八千六百四十二元", "8642元"),
        ("一百五包邮", "150包邮"),
        ("两万零五十元", "20050元"),
        ("叁佰元", "300元"),
        ("1.5万元", "15000.0元"),
        ("两三天", "2-3天"),
        ("一个半小时", "1.5个小时"),
        ("百分之十五", "15%"),
        ("一三八零零零零一二三四", "13800001234"),
        ("一般十分耐用,万一坏了千万说一下", "一般十分耐用,万一坏了千万说一下"),
        ("最近一期账单,分一期", "最近一期账单,分1期"),
        ("two hundred and fifty yuan", "250 yuan"),
        ("1,299 yuan", "1299 yuan"),
        ("the new one", "the new one"),
    ],
)
def test_numerals_are_read_and_idioms_are_not(words, digits):
    assert in_digits(words) == digits


@pytest.mark.parametrize(
    "reply",
    [
        "您的订单0012345678901234567（青瓷茶壶，168元）已发货，由云雀速运承运。",
        "帮您查到了：包裹3月8日14:30已到达杭州转运中心。",
        "Your order 0012345678901234567 has been shipped, and the total is ¥168.",
    ],
)
def test_a_tools_result_may_be_reported(reply):
    assert check_reply(reply, LOOKED_UP) == ()


@pytest.mark.parametrize(
    ("reply", "guard"),
    [
        ("您的订单12345678901234567已发货。", "identifier"),
        ("您的订单已签收。", "claim"),
        ("您的订单已退款168元。", "claim"),
        ("您的订单金额186元。", "number"),
        ("包裹已到达杭州转运中心，3月9日送达。", "date"),
    ],
)
def test_a_tools_result_may_not_be_improved_on(reply, guard):
    assert guard in guards(reply, LOOKED_UP)


def test_what_the_model_passed_to_a_tool_is_no_source():
    call = ToolResult(tool="order", arguments={"order_id": "99887766554433"}, error="no order 99887766554433")
    assert "identifier" in guards("订单99887766554433的状态", Sources(results=(call, *LOOKED_UP.results)))


def test_an_order_that_the_customer_owns_may_be_named():
    sources, question = setting("退货政策", "能退吗")
    reply = "订单123456789012签收后7天内可以无理由退货。"
    assert guards(reply, sources.model_copy(update={"own_orders": ("123456789012",)}), question) == set()


def test_a_link_and_a_hotline_pass_only_exactly_as_the_source_has_them():
    text = "请到 https://shop.example.com/help?id=7 申请，或致电400-800-1234。"
    sources = Sources(passages=(Passage(id="1", title="怎么申请", text=text),))
    assert guards(text, sources) == guards("请致电 400 800 1234 申请。", sources) == set()
    assert "link" in guards(text.replace("id=7", "id=8"), sources)
    assert "link" in guards(text.replace(".com", ".com.example.org"), sources)
    assert "identifier" in guards(text.replace("1234", "1243"), sources)


@pytest.mark.parametrize(
    ("passage", "reply"),
    [
        ("茶叶默认发云雀，茶具默认发白鹭。", "茶叶默认发白鹭。"),
        ("质量问题商家承担运费；非质量问题买家承担。", "非质量问题商家承担运费。"),
        ("未发货的订单可在订单详情里修改地址；已发货的请联系快递。", "已发货的订单可在订单详情里修改地址。"),
        ("降价可以申请退差价，秒杀价不参与。", "秒杀价也可以申请退差价。"),
    ],
)
def test_one_cases_terms_may_not_be_given_for_another(passage, reply):
    sources = Sources(passages=(Passage(id="1", title="规则", text=passage),))
    assert guards(passage, sources) == set()
    assert guards(reply, sources) & {"swap", "negation"}


def test_a_number_from_an_unrelated_candidate_is_no_source():
    sources, question = setting("退款一般", "多久到账")
    assert "15天" in sources.passages[0].text
    assert "number" in guards("退款审核通过后原路退回，15天到账。", sources, question)


@pytest.mark.parametrize(
    ("entry", "reply", "guard"),
    [
        ("下单后多久", "In-stock items ship within 48 hours of payment.", None),
        ("几天能", "Remote areas such as Xinjiang and Tibet take 5 to 8 days.", None),
        ("支持哪些", "Cash on delivery is not supported.", None),
        ("下单后多久", "In-stock items ship within 24 hours of payment.", "number"),
        ("几天能", "Remote areas such as Xinjiang and Tibet take 2 to 4 days.", "swap"),
        ("退货政策", "Opened tea also supports returns without a reason.", "negation"),
        ("下单后多久", "Our teapots are made by a famous artist.", "closeness"),
    ],
)
def test_a_translation_is_judged_by_its_meaning(embedder, entry, reply, guard):
    sources, _ = setting(entry, "中文")
    question = Question(text="Tell me more", language="en")
    found = guards(reply, sources, question, embedder)
    assert guard in found if guard else found == set()
    assert "closeness" in guards(reply, sources, question)


PIECES = (
    "一 两 十 万 点 半 个 天 元 折 % 3 0.5 12: - 到 月 日 ， 。 不 非 已 为您 退款 one hundred and if not a. ¥ ① ٣ \n"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(" "), " "]) | st.text(max_size=3), max_size=25).map("".join))
def test_no_text_breaks_the_guards(text):
    sources = Sources(passages=(Passage(id="1", title=text, text=text),), results=LOOKED_UP.results)
    assert guards(text, Sources()) >= {"closeness"}
    assert "number" in guards(f"{text}\n赔您98765元", sources, Question(text=text))
