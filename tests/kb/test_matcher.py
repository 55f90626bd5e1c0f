from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb import vote
from kb.evaluation import LabelledQuestion, MatchedQuestion, confusions, figures, leave_out
from kb.index import Index
from kb.match import Decision
from kb.matcher import Matcher
from kb.text import normalise
from kb.words import Word
from scripts.fit_calibration import examples, fit
from tests.kb.making import SHOP, TODAY, entries_in, entry, model

ASSEMBLY, RANGE, INVOICE, HELMET, TYRES, HOURS, BRAKES, INSTALMENTS = SHOP
REWORDED = {
    "充满电大概可以骑多少公里": RANGE,
    "我想申请一张发票": INVOICE,
    "轮胎应该打多少气": TYRES,
    "刹车的时候声音很大": BRAKES,
    "how far does the battery go on one charge": RANGE,
    "what time does your store open": HOURS,
}
MODELS = [
    entry("EB-300的电机功率是多少", "EB-300的电机为400瓦。", "EB-300多少瓦"),
    entry("EB-500的电机功率是多少", "EB-500的电机为750瓦。", "EB-500多少瓦"),
    entry("车身有多重", "EB-500 Pro重21公斤。", "整车重量"),
    entry("手机支架能放iPhone 15吗", "可以放。"),
]


@pytest.fixture(scope="module")
def matcher():
    return Matcher(SHOP, model())


@pytest.fixture(scope="module")
def with_models():
    return Matcher([*SHOP, *MODELS], model(), boldness=1)


def best(matcher, text, today=TODAY):
    return matcher.match(text, today).candidates[0].entry


def entries_of(match):
    return [candidate.entry for candidate in match.candidates]


def test_only_questions_that_their_wording_leaves_open_are_embedded(monkeypatch):
    class Recording:
        name, calls = model().name, []

        def embed(self, texts):
            self.calls.append(texts)
            return model().embed(texts)

    unclear = ["人家都说这玩意不咋地", "is it any good uphill"]
    matcher = Matcher(SHOP, Recording(), entry_embedder=model())
    matches = matcher.match_all([unclear[0], TYRES.question, "我想申请一张发票", unclear[1]], TODAY)
    assert [match.candidates[0].entry for match in matches[1:3]] == [TYRES, INVOICE]
    assert Recording.calls == [unclear]
    monkeypatch.setattr("kb.matcher._SURE", 1.0)
    matches = matcher.match_all([TYRES.question, "我想申请一张发票"], TODAY)
    assert [match.candidates[0].entry for match in matches] == [TYRES, INVOICE]
    assert Recording.calls[1:] == [["我想申请一张发票"]]


def test_a_question_is_matched_alike_alone_and_in_a_batch():
    matcher, texts = Matcher([*SHOP, *MODELS], None), [*REWORDED, "", "EB-300多大功率", "？", "鑫淼焱"]
    for text, together in zip(texts, matcher.match_all(texts, TODAY), strict=True):
        alone = matcher.match(text, TODAY)
        assert (together.decision, together.confidence) == (alone.decision, pytest.approx(alone.confidence, abs=1e-4))


def test_width_case_script_and_emoji_are_normalised():
    assert normalise("  ＥＢ－300 電池續航\u200b👍🏽 OK？") == "eb-300 电池续航 ok?"


@pytest.mark.parametrize(("text", "wanted"), REWORDED.items())
def test_a_question_in_other_words_reaches_its_entry(matcher, text, wanted):
    match = matcher.match(text, TODAY)
    assert (match.candidates[0].entry, match.exact) == (wanted, False)
    assert match.decision is not Decision.NONE


@pytest.mark.parametrize("text", ["明天会下雪吗", "推荐一部电影", "write me a poem about cats", "", "？？？", "😀"])
def test_what_the_faq_does_not_cover_is_declined_and_still_has_candidates(matcher, text):
    match = matcher.match(text, TODAY)
    assert (match.decision, len(match.candidates)) == (Decision.NONE, 5)


@pytest.mark.parametrize(
    "text", ["怎麼開發票？", "你好，请问如何开发票呢，谢谢", "Hi, can i get an INVOICE please 🙏", "怎么开发飘"]
)
def test_a_phrasing_is_exact_whatever_its_form_and_politeness(matcher, text):
    match = matcher.match(text, TODAY)
    assert (match.decision, match.exact, match.candidates[0].entry) == (Decision.ANSWER, True, INVOICE)


@pytest.mark.parametrize("text", ["怎么不开发票", "Can't I get an invoice?", "发票"])
def test_a_text_that_only_resembles_a_phrasing_is_not_plain(matcher, text):
    assert not matcher.match(text, TODAY).exact


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("论胎气牙", TYRES),
        ("fapiao zenme kai", INVOICE),
        ("toukui chima", HELMET),
        ("可以fenqi不", INSTALMENTS),
        ("wich helmit size", HELMET),
    ],
)
@pytest.mark.parametrize("embedded", [True, False])
def test_typos_homophones_and_pinyin_are_survived(text, wanted, embedded):
    match = Matcher(SHOP, model() if embedded else None).match(text, TODAY)
    assert match.candidates[0].entry == wanted
    assert match.decision is not Decision.NONE


@pytest.mark.parametrize("text", ["change time", "can we make a date", "这个事件怎么处理", "有 app 吗", "eb-300 dian"])
def test_sound_text_is_not_mended(text):
    assert Index(SHOP, (), None).read(text) == text


def test_every_label_leads_to_its_own_answer_even_when_another_entry_claims_it():
    rival = entry(
        "专票多久寄出", "三天内寄出。", "怎么开发票", "能开专票吗", "When is the invoice sent?", "Can I get an invoice?"
    )
    careful = Matcher([rival, *SHOP], None, boldness=0)
    for each in (rival, *SHOP):
        for locale in ("zh-CN", "en"):
            match = careful.match(each.label(locale), TODAY)
            assert (match.decision, match.candidates[0].entry) == (Decision.ANSWER, each)
    shared = careful.match("能开专票吗", TODAY)
    assert (shared.decision, {c.entry for c in shared.choices}) == (Decision.CHOICES, {rival, INVOICE})


@pytest.mark.parametrize("text", ["eb300功率多大", "ＥＢ 300 的电机多少瓦", "Eb_300电机的功率"])
def test_a_model_code_finds_its_entry_however_it_is_typed(with_models, text):
    match = with_models.match(text, TODAY)
    assert (match.decision, match.candidates[0].entry) == (Decision.ANSWER, MODELS[0])
    assert MODELS[1] not in entries_of(match)


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("EB-200的电机功率是多少", MODELS[:3]),
        ("EB-3000多少瓦", MODELS[:3]),
        ("EB-300S多少瓦", MODELS[:3]),
        ("EB-500车身有多重", MODELS[2:3]),
        ("手机支架能放iphone 14吗", MODELS[3:]),
    ],
)
def test_one_model_is_never_answered_with_the_facts_of_another(with_models, text, others):
    assert not set(entries_of(with_models.match(text, TODAY))) & set(others)


@pytest.mark.parametrize("text", ["XK-9的电机功率是多少", "EB-300和EB-500的电机功率是多少"])
def test_an_unknown_series_or_two_models_get_no_outright_answer(with_models, text):
    assert with_models.match(text, TODAY).decision is not Decision.ANSWER


@pytest.mark.parametrize("text", ["EB-200怎么开发票", "订单 DD20300504001 怎么开发票"])
def test_an_entry_about_no_model_suits_them_all(with_models, text):
    assert best(with_models, text) == INVOICE


def test_a_shops_synonyms_count_as_its_own_words():
    text = "脑壳罩怎么选尺码"
    assert not Matcher(SHOP, None).match(text, TODAY).exact
    match = Matcher(SHOP, None, words=[Word(text="头盔", synonyms=("脑壳罩",))]).match(text, TODAY)
    assert (match.exact, match.candidates[0].entry) == (True, HELMET)


def test_a_shops_product_names_match_exactly():
    load = entry("追风1号能载多重", "最多120公斤。")
    words = [Word(text="追风1号", product=True), Word(text="追风2号", synonyms=("二代",), product=True)]
    assert best(Matcher([*SHOP, load], None), "追风2号能载多重") == load
    named = Matcher([*SHOP, load], None, words=words)
    assert best(named, "追风1号载重") == load
    assert load not in entries_of(named.match("追风2号能载多重", TODAY)) + entries_of(
        named.match("二代能载多重", TODAY)
    )


def test_an_entry_is_matched_from_its_first_day_to_its_last():
    sale = entry("店庆打几折", "九折。", valid_from=date(2030, 5, 1), valid_until=date(2030, 5, 7))
    matcher = Matcher([*SHOP, sale], None)
    days = [date(2030, 4, 30), date(2030, 5, 1), date(2030, 5, 7), date(2030, 5, 8)]
    assert [sale in entries_of(matcher.match("店庆打几折", day)) for day in days] == [False, True, True, False]
    assert Matcher([sale], None).match("店庆打几折", days[0]).decision is Decision.NONE


def test_an_entry_untouched_for_half_a_year_is_stale():
    touched = entry("问", "答", updated_at=datetime(2030, 1, 1, tzinfo=UTC))
    assert [touched.is_stale(date(2030, 1, 1) + timedelta(days)) for days in (180, 185)] == [False, True]


def test_boldness_only_ever_moves_a_decision_one_way():
    order = [Decision.NONE, Decision.CHOICES, Decision.ANSWER]
    texts = [*REWORDED, "电池", "有点响", "分几期", "几点", "尺寸不对"]
    careful, usual, bold = (
        [order.index(match.decision) for match in Matcher(SHOP, model(), boldness=level).match_all(texts, TODAY)]
        for level in (0, 0.5, 1)
    )
    assert all(a <= b <= c for a, b, c in zip(careful, usual, bold, strict=True))
    assert sum(careful) < sum(usual) < sum(bold)


def test_bare_rows_that_repeat_an_answer_do_not_split_the_vote():
    rows = [entry(text, each.answer) for each in SHOP for text in each.phrasings]
    match = Matcher(rows, model()).match("充满电能跑多少公里", TODAY)
    assert (match.decision, match.candidates[0].entry.answer) == (Decision.ANSWER, RANGE.answer)


def test_a_passage_is_found_by_its_heading_or_by_what_it_says():
    policy = entries_in(
        "policy.md",
        "# 租车须知\n## 押金\n每辆车收取500元，还车后三天内原路退回。\n"
        "## 逾期\n超过约定时间还车的，每小时加收10元。满一天按日租金计算。\n"
        "## 使用限制\n不得载人，不得驶入机动车道。未满16周岁不能租用电动车。",
    )
    matcher = Matcher([*SHOP, *policy], model())
    for text, wanted in zip(["租车押金多少", "还车晚了怎么收费", "14周岁能租电动车吗"], policy, strict=True):
        match = matcher.match(text, TODAY)
        assert wanted in [candidate.entry for candidate in match.choices]
        assert match.decision is not Decision.NONE


def test_a_question_in_another_language_than_the_faq_reaches_its_entry():
    chinese = [entry(each.question, each.answer) for each in SHOP]
    match = Matcher(chinese, model()).match("how do I get an invoice for this", TODAY)
    assert (match.candidates[0].entry.question, match.decision is Decision.NONE) == (INVOICE.question, False)


@pytest.mark.parametrize("embedded", [True, False])
def test_a_large_faq_votes_on_a_shortlist_to_the_same_effect(monkeypatch, embedded):
    filler = [
        entry(f"{a}{b}号仓库的地址", f"{a}{b}路")
        for a in "甲乙丙丁戊己庚辛壬癸"
        for b in "子丑寅卯辰巳午未申酉戌亥东南西北"
    ]
    embedder, texts = model() if embedded else None, [*REWORDED, "太压多少和事", "zzz"]
    everyone = Matcher([*filler, *SHOP], embedder).match_all(texts, TODAY)
    monkeypatch.setattr(vote, "ALL_VOTE_UP_TO", 100)
    large = Matcher([*filler, *SHOP], embedder)
    shortlisted = large.match_all(texts, TODAY)
    assert entries_of(large.skim("我想申请一张发票", TODAY))[0] == INVOICE
    assert [entries_of(match)[0] for match in shortlisted[:-1]] == [*REWORDED.values(), TYRES]
    assert shortlisted[-1].decision is Decision.NONE
    assert [m.confidence for m in shortlisted] == pytest.approx([m.confidence for m in everyone], abs=0.2)


def test_a_matcher_built_on_its_predecessor_equals_a_fresh_one():
    first = Matcher(SHOP[:6], None)
    first.prepare(TODAY)
    texts = [*REWORDED, "上门安装"]
    reused = Matcher(SHOP[1:], None, previous=first).match_all(texts, TODAY)
    fresh = Matcher(SHOP[1:], None).match_all(texts, TODAY)
    assert [match.confidence for match in reused] == pytest.approx([match.confidence for match in fresh], abs=1e-4)


@pytest.mark.parametrize("entries", [SHOP[:1], [entry("👍", "🙂")], [entry("？", "。"), entry("！", "。")]])
def test_the_smallest_faqs_work(entries):
    matcher = Matcher(entries, model())
    assert matcher.match(entries[0].question, TODAY).decision is Decision.ANSWER
    assert matcher.match("who painted the mona lisa", TODAY).decision is Decision.NONE


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("embedded", [True, False])
def test_a_small_faq_answers_its_own_questions_and_no_others(size, embedded):
    matcher = Matcher([INVOICE, RANGE, TYRES][:size], model() if embedded else None)
    strangers = ["红烧鱼怎么做", "地球有多重", "帮我起个网名", "what is the capital of Chile", "tell me a riddle"]
    assert {match.decision for match in matcher.match_all(strangers, TODAY)} == {Decision.NONE}
    own = matcher.match("我想申请一张发票", TODAY)
    assert (own.candidates[0].entry, own.decision is Decision.NONE) == (INVOICE, False)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("发票 eb-3"), max_size=30))
def test_any_text_gets_chances_in_order(with_models, text):
    scores = [candidate.score for candidate in with_models.match(text, TODAY).candidates]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= sum(scores) <= 1 + 1e-9


def test_figures_and_confusions_count_what_the_customer_would_see(matcher):
    cases = [
        LabelledQuestion("怎么开发票", INVOICE.id),
        LabelledQuestion("周末开门吗", INVOICE.id),
        LabelledQuestion("推荐一部电影", None),
        LabelledQuestion("能不能分期", None),
    ]
    outcomes = [MatchedQuestion(case, matcher.match(case.text, TODAY)) for case in cases]
    scored = figures(outcomes)
    assert [scored[name] for name in ("top1", "right", "reached", "wrong", "declined")] == [50] * 5
    assert [(set(ids), times) for ids, times, _ in confusions(outcomes)] == [({INVOICE.id, HOURS.id}, 1)]


def test_leaving_out_asks_each_similar_question_once_and_hides_it_meanwhile():
    asked = []
    for kept, cases in leave_out(SHOP):
        assert not {case.text for case in cases} & {text for each in kept for text in each.phrasings}
        asked += cases
    assert sorted(asked) == sorted((text, each.id) for each in SHOP for text in each.similar)


def test_fitting_learns_that_votes_count():
    bare = [each.model_copy(update={"similar": ()}) for each in SHOP]
    cases = [LabelledQuestion(text, each.id) for each in SHOP for text in each.similar]
    weights = fit(list(examples(bare, cases, model())))
    matches = Matcher(bare, model()).match_all([case.text for case in cases], TODAY)
    assert weights.candidate["vote"] > 1
    assert figures(list(map(MatchedQuestion, cases, matches)))["top1"] > 70
