"""The request form, from what a lead fills in to the flow's text and back."""

import pytest

from bot.refusal import Refusal
from bot.studio.flow_changes import changed
from bot.studio.requests.changes import changes_for
from bot.studio.requests.forms import form_of, forms_of
from bot.studio.requests.pasted import choices_in, examples_in
from bot.wire.request_forms import DetailFields, RequestFields
from graph.flow.extending import shipped_text
from graph.flow.load import load_flow
from graph.flow.source import Source

EXTENDING = "extends: shop\n"
SHOP = load_flow(EXTENDING)
ORDER = form_of(SHOP, "refund", "zh").details[0]
THREE = ["帮我刻字", "我想刻个名字", "加个刻字服务"]


def saved(text, before, after, language="zh"):
    text = changed(text, changes=changes_for(load_flow(text), before, after, language))
    return text, load_flow(text)


def detail(kind, **fields):
    return DetailFields(**{"name": f"+{kind}", "label": f"the {kind}", "kind": kind} | fields)


def engraving(**fields):
    return RequestFields(**{"title": "刻字申请", "examples": "\n".join(THREE), "details": [ORDER]} | fields)


@pytest.mark.parametrize(
    "pasted",
    [
        "{}\r\n\r\n{}\n\u3000{} \n{0}",
        "{}，{}，{}",
        "{}、{}、{}、",
        "{}；{};{}",
        "1. {}\n2、{}\n（3）{}",
        "1.{} 2.{} 3.{}",
        "① {}\n- {}\n• {}",
        "“{}”“{}”，“{}”",
        "1\t{}\n2\t{}\n3\t{}",
    ],
)
def test_pasted_examples_come_apart(pasted):
    assert examples_in(pasted.replace("{0}", THREE[0]).format(*THREE)) == THREE


def test_a_sentence_keeps_its_commas_and_figures():
    lines = ["你好，我想刻字，可以吗", "1.5米的也要刻", "2个杯子都刻", "1. Engrave it - the lid, please"]
    assert examples_in("\n".join(lines)) == [*lines[:3], "Engrave it - the lid, please"]
    assert examples_in("甲；乙", known=["甲；乙"]) == ["甲；乙"]
    assert choices_in("6寸，8寸/10寸") == choices_in("1. 6寸\n\n2. 8寸\n3. 10寸") == ["6寸", "8寸", "10寸"]


def test_a_new_request_reads_back_as_it_was_filled_in_and_leaves_nothing_when_removed():
    details = [
        detail("words", max_length=12, ask="想刻什么字？"),
        detail("text"),
        detail("choices", choices="楷体\n行书"),
        detail("number", at_least=1, at_most=2.5),
        *map(detail, ("date", "phone", "email")),
        detail("code", sample="AB-12"),
        detail("pattern", pattern=r"\d{3}", required=False),
    ]
    rules = {"approval": "unless", "below": 49.9, "tiers": ["vip"], "states": ["paid"], "window_days": 7}
    form = engraving(details=[ORDER, *details], team="experts", tool="shop.action", **rules)
    text, flow = saved(EXTENDING, None, form)
    back = form_of(flow, "ke_zi_shen_qing", "zh")
    unnamed = {"name": True, "details": {"__all__": {"name"}}}
    assert back.model_dump(exclude=unnamed) == form.model_dump(exclude=unnamed)
    assert form_of(flow, back.name, "en").title == "刻字申请"
    assert saved(text, back, None)[0] == EXTENDING


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_form_that_is_left_alone_changes_nothing(language):
    for form in forms_of(SHOP, {}, language).requests:
        form = RequestFields.model_validate_json(form.model_dump_json())
        [change] = changes_for(SHOP, form, form, language)
        assert change.value == SHOP.document["requests"][form.name]


def test_a_built_in_request_keeps_what_the_form_cannot_show_and_what_a_colleague_changed():
    before = form_of(SHOP, "cancel", "en")
    asked = before.details[0].model_copy(update={"ask": "Which order?"})
    after = before.model_copy(update={"title": "Order withdrawal", "window_days": 3, "details": [asked]})
    text, flow = saved(EXTENDING + "requests: {cancel: {team: experts}}\n", before, after, "en")
    assert Source(text).data["requests"]["cancel"] == {
        "team": "experts",
        "title": {"zh": SHOP.words("request.cancel", "zh"), "en": "order withdrawal"},
        "window_days": 3,
    }
    assert before.approval == "other"
    assert flow.words(flow.tables.details["order"].ask, "zh") == SHOP.words("ask.order", "zh")


@pytest.mark.parametrize("name", ["refund", "track", "hurry", "return"])
def test_removing_a_built_in_request_leaves_a_sound_flow(name):
    for text in (EXTENDING, shipped_text("shop")):
        assert name not in saved(text, form_of(SHOP, name, "zh"), None)[1].tables.requests


def test_a_tools_arguments_follow_a_new_detail_to_its_name():
    form = engraving(details=[detail("words")], tool="engrave", arguments={"text": "{details.+words}", "note": ""})
    assert saved(EXTENDING, None, form)[1].request("ke_zi_shen_qing").arguments == {"text": "{details.the_words}"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"title": " "}, "名称"),
        ({"title": SHOP.words("request.refund", "zh")}, "已经有"),
        ({"examples": "\n，\n"}, "说法"),
        ({"details": [], "window_days": 3}, "订单号"),
        ({"details": [detail("text"), detail("words", label="The text")]}, "重复"),
        ({"details": [detail("choices", choices="红")]}, "两个选项"),
        ({"details": [detail("number", at_least=3, at_most=1)]}, "最小值"),
        ({"details": [detail("pattern", pattern="(")]}, "正则"),
        ({"approval": "unless"}, "免审批"),
    ],
)
def test_a_form_that_cannot_work_is_refused_in_the_leads_words(fields, cause):
    with pytest.raises(Refusal) as refusal:
        changes_for(SHOP, None, engraving(**fields), "zh")
    assert cause in refusal.value.note.worded("zh")


async def test_a_trial_answer_gets_what_the_bot_would_keep_or_say(lead):
    source = (await lead.get("/flows/draft"))["source"]

    async def tried(reply, kind, **fields):
        form = detail(kind, label="内容", ask="请讲", **fields).model_dump()
        verdict = await lead.post("/flows/requests/detail", source=source, language="zh", detail=form, reply=reply)
        return verdict.get("value") or verdict["said"][0]

    assert await tried("谢谢妈妈", "words", max_length=4) == "谢谢妈妈"
    assert await tried("谢谢我的妈妈", "words", max_length=4) == "内容最多 4 个字。"
    assert await tried("2027-01-09", "date") == "2027-01-09"
    assert await tried("随便", "date") == "请讲"
    assert await tried("it's 503 555 0142", "phone") == "5035550142"
    assert await tried("5035550142", "phone") == "5035550142"
