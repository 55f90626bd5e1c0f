from datetime import UTC, datetime

import pytest

from kb.entry import entry_id
from kb.match import Decision
from kb.matcher import Matcher
from kb.merge import merge
from kb.text import phrasing_key
from kb.words import Word
from tests.kb.making import TODAY, entries_in, entry, model, read

# An entry's question, what it must not answer outright, and what it must.
CONTRASTS = [
    ("哪些面料可以烘干", "哪些面料不能烘干", "哪些面料能不能烘干"),
    ("已经剪标的外套可以退吗", "还没剪标的外套可以退吗", "剪标的外套是不是可以退"),
    ("哪些城市不送上楼", "哪些城市送上楼", "什么城市不能送上楼"),
    ("Which pans can go in the oven?", "which pans can't go in the oven", "what pans can go in an oven"),
    ("星云8的屏幕多大", "星云9的屏幕多大", "星云8屏幕有多大"),
    ("青鸟3的电池耐用吗", "青鸟3的外壳耐用吗", "青鸟3电池耐不耐用"),
    ("300克的茶饼多少钱", "1斤的茶饼多少钱", "300g茶饼什么价格"),
    ("胶水在10℃能固化吗", "胶水在零下10度能固化吗", "胶水10度可以固化不"),
    ("身高>170cm穿什么码", "身高<170cm穿什么码", "身高170厘米以上穿什么码"),
    ("TX-40的重量是多少", "TX-40的电压", "TX-40有多重"),
    ("接口返回502怎么办", "接口返回401怎么办", "接口报502了"),
    ("怎么开启夜间模式", "怎么关闭夜间模式", "如何打开夜间模式"),
    ("可以开发票吗", "可以不开发票吗", "不能开发票吗"),
]
KITCHEN = [
    entry("电压力锅显示F2", "锅盖没有合好。", category="电压力锅"),
    entry("电压力锅不加热", "检查内胆是否放到底。", category="电压力锅"),
    entry("YL-50电压力锅容量多大", "5升。", category="电压力锅"),
    entry("榨汁机显示F2", "电机过热，请冷却。"),
    entry("榨汁机显示F5", "杯体没有装好。"),
    entry("榨汁机漏水怎么办", "重新装好密封圈。"),
    entry("保修多久", "整机保修一年。", category="售后"),
]
COOKER_F2, NO_HEAT, CAPACITY, JUICER_F2, JUICER_F5, LEAK, WARRANTY = KITCHEN


@pytest.fixture(scope="module", params=["embeddings", "keywords"])
def matcher(request):
    entries = [
        entry(question, f"答案{at}")
        for at, (question, _, _) in zip("甲乙丙丁戊己庚辛壬癸子丑寅", CONTRASTS, strict=True)
    ]
    return Matcher(entries, model() if request.param == "embeddings" else None, boldness=1)


@pytest.fixture(scope="module")
def kitchen():
    return Matcher(KITCHEN, model())


def answer(matcher, text):
    match = matcher.match(text, TODAY)
    return match.candidates[0].entry.question if match.decision is Decision.ANSWER else None


@pytest.mark.parametrize(("question", "other", "same"), CONTRASTS)
def test_a_question_that_differs_is_not_answered_and_a_paraphrase_is(matcher, question, other, same):
    assert (answer(matcher, other), answer(matcher, same)) == (None, question)


def test_when_the_faq_has_both_opposites_each_gets_its_own():
    questions = ["哪些面料可以烘干", "哪些面料不可以烘干", "身高>170cm穿什么码", "身高<170cm穿什么码"]
    both = Matcher([entry(question, "见详情页。") for question in questions], model())
    texts = ["什么面料能烘干", "什么面料不能烘干", "身高超过170穿什么码", "身高不到170穿什么码"]
    assert [answer(both, text) for text in (*texts, *questions)] == questions * 2


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("压力锅报F2", COOKER_F2),
        ("YL-50显示F2", COOKER_F2),
        ("榨汁机出现f2了", JUICER_F2),
        ("压力锅不热了", NO_HEAT),
        ("yl50能装多少", CAPACITY),
        ("榨汁机底下渗水", LEAK),
        ("榨汁机保修几年", WARRANTY),
    ],
)
def test_everyday_wordings_about_named_goods_are_answered(kitchen, text, wanted):
    assert answer(kitchen, text) == wanted.question


@pytest.mark.parametrize(
    "text", ["电压力锅显示F5", "豆浆机显示F5", "电压力锅漏水怎么办", "电压力锅怎么加热", "YL-50多重"]
)
def test_other_goods_or_another_matter_get_no_outright_answer(kitchen, text):
    assert answer(kitchen, text) is None


@pytest.mark.parametrize(
    ("text", "offered"), [("显示F2", {COOKER_F2, JUICER_F2}), ("榨汁机", {JUICER_F2, JUICER_F5, LEAK})]
)
def test_a_fault_with_no_goods_or_goods_with_no_question_get_choices(kitchen, text, offered):
    match = kitchen.match(text, TODAY)
    assert (match.decision, {choice.entry for choice in match.choices}) == (Decision.CHOICES, offered)


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("我的压力锅坏了", ("电压力锅",)),
        ("yl 50和榨汁机", ("YL-50", "榨汁机")),
        ("显示F2", ()),
        ("YL-60的售后", ()),
    ],
)
def test_subjects_are_the_faqs_own_goods_and_models_as_it_spells_them(kitchen, text, subjects):
    assert kitchen.match(text, TODAY).subjects == subjects


def test_a_sign_makes_another_key_and_a_mere_dash_does_not():
    assert len({phrasing_key(f"能在{number}度用吗") for number in ("5", "-5", "<5", ">5", "<=5", "≥5")}) == 6
    assert phrasing_key("TX-40，3-5人？") == phrasing_key("tx40 3~5人")


def test_entries_that_differ_by_a_sign_are_both_imported_and_a_stored_one_keeps_its_id():
    sheet = "问题,答案\n身高>170穿什么码,L\n身高<170穿什么码,M\n"
    tall, _ = entries_in("faq.csv", sheet)
    stored = tall.model_copy(update={"id": entry_id("身高170穿什么码")})
    merged = merge([stored], read("faq.csv", sheet), datetime(2030, 1, 1, tzinfo=UTC))
    assert ([each.answer for each in merged.added], merged.entries[0].id) == (["M"], stored.id)
    assert Word(text="100%棉").id == entry_id("100棉")
