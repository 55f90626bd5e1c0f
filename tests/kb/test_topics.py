import pytest

from kb.match import Candidate, Decision, Match
from kb.matcher import Matcher
from kb.text import has_chinese
from kb.topics import library
from kb.topics import model as topic_models
from tests.kb.making import TODAY, Counting, entry, model

BARE = [
    entry("配送时效", "省内次日达，省外2至4天。"),
    entry("运费说明", "满69元包邮，不满收6元。"),
    entry("价格保护政策", "签收7天内降价可退差价。"),
    entry("发票", "支持电子发票，下单时填写抬头。"),
    entry("积分怎么获得和使用", "每元得1积分，100积分抵1元。"),
    entry("琴弦多久换一次", "常弹的话三个月换一套。"),
]
DELIVERY, FEE, PRICE, INVOICE, POINTS, STRINGS = BARE


@pytest.fixture(scope="module", params=["embeddings", "keywords"])
def matcher(request):
    return Matcher(BARE, model() if request.param == "embeddings" else None)


def links_of(*entries):
    links = Matcher(entries, None).links(TODAY)
    return [links.get(each.id, ()) for each in entries]


def test_every_topic_has_titles_headings_answers_and_phrasings_in_both_languages():
    for topic in library().values():
        assert set(topic.title) == {"zh", "en"}, topic.id
        assert topic.headings and topic.answers and len(topic.phrasings) >= 20, topic.id
        assert {has_chinese(text) for text in topic.phrasings} == {True, False}, topic.id


def test_an_entry_is_linked_when_that_is_sure_and_a_broad_one_to_several_topics():
    delivery, fee, price, _, points, strings = links_of(*BARE)
    assert (delivery, fee, price, strings) == (("delivery_time",), ("shipping_fee",), ("price_protection",), ())
    assert "points_earn" in points
    [broad] = links_of(entry("有优惠券吗", "首页可以领券。", "能再便宜一些吗"))
    assert set(broad) == {"coupon_get", "bargaining"}


@pytest.mark.parametrize(
    ("text", "wanted"), [("寄到成都得几天啊", DELIVERY), ("邮费要自己掏不", FEE), ("昨天刚买今天就便宜了", PRICE)]
)
def test_a_bare_entry_answers_in_words_that_it_borrowed(matcher, text, wanted):
    match = matcher.match(text, TODAY)
    assert (match.decision, match.candidates[0].entry, match.topic) == (Decision.ANSWER, wanted, None)


def test_a_borrowed_phrasing_is_never_plain(matcher):
    matches = matcher.match_all(library()["shipping_fee"].phrasings[:5], TODAY)
    assert {(match.candidates[0].entry, match.exact) for match in matches} == {(FEE, False)}


def test_a_topic_with_no_entry_is_declined_and_named(matcher):
    match = matcher.match("登录密码想不起来了", TODAY)
    assert (match.decision, match.topic) == (Decision.NONE, "account_password")
    assert matcher.match("秦朝有几个皇帝", TODAY).topic is None


def test_a_broad_entry_is_offered_for_a_related_topic(matcher):
    match = matcher.match("公司要专用发票", TODAY)
    assert (match.candidates[0].entry, match.decision is Decision.NONE) == (INVOICE, False)


def test_two_entries_that_compete_for_a_topic_borrow_nothing_and_are_told_apart():
    rivals = [entry("满多少包邮", "满69元。"), entry("运费怎么算", "首重6元，续重每公斤2元。")]
    assert links_of(*rivals) == [(), ()]
    matches = Matcher([*rivals, INVOICE], model()).match_all(["买满多少才包邮", "运费是怎么计算的"], TODAY)
    assert [match.candidates[0].entry for match in matches] == rivals


def test_rows_that_repeat_an_answer_are_no_rivals():
    assert links_of(entry("包邮吗", FEE.answer), entry("运费怎么算", FEE.answer)) == [("shipping_fee",)] * 2


def test_an_entry_about_one_product_borrows_nothing_unless_the_shop_sells_nothing_else():
    warranty = entry("床垫保修多久", "保修十年。")
    mattresses = [entry("床垫有多厚", "22厘米。"), entry("床垫偏软还是偏硬", "偏硬。")]
    assert links_of(warranty, *mattresses)[0] == ("warranty_period",)
    assert links_of(warranty, *mattresses, entry("台灯能调亮度吗", "能。"))[0] == ()
    assert links_of(entry("M-20保修多久", "保修一年。"), FEE)[0] == ()


def test_the_shops_own_phrasing_outweighs_a_borrowed_one():
    bulky = entry("大件附加费", "钢琴另收搬运费。", "钢琴邮费多少", "钢琴包邮吗")
    assert Matcher([*BARE, bulky], model()).match("钢琴要邮费吗", TODAY).candidates[0].entry == bulky


def test_the_lead_can_choose_a_link_take_it_from_another_entry_or_remove_it():
    chosen = entry("老友计划", "详见首页。", topics=("price_protection", "no_such_topic"))
    assert links_of(chosen, PRICE) == [("price_protection",), ()]
    text = "昨天刚买今天就便宜了"
    assert Matcher([chosen, FEE, INVOICE], model()).match(text, TODAY).candidates[0].entry == chosen
    removed = PRICE.model_copy(update={"topics": ()})
    assert links_of(removed) == [()]
    assert Matcher([removed, FEE, INVOICE], model()).match(text, TODAY).decision is not Decision.ANSWER


def test_the_library_is_never_embedded():
    Matcher(BARE, embedder := Counting()).prepare(TODAY)
    assert len(embedder.texts) < 50


def test_the_topic_model_is_fitted_once_and_again_when_its_file_is_damaged(tmp_path, monkeypatch):
    few = dict(list(library().items())[:3])
    monkeypatch.setattr(topic_models, "library", lambda: few)
    monkeypatch.setenv("KEFU_CACHE_DIR", str(tmp_path))
    load = topic_models.topic_model.__wrapped__
    first = load()
    [saved] = tmp_path.rglob("*.npz")
    made = saved.stat().st_ino
    assert (load().words(0), saved.stat().st_ino) == (first.words(0), made)
    saved.write_bytes(b"PK")
    assert load().words(0) == first.words(0)
    assert saved.stat().st_size > 2


def test_choices_are_not_padded_with_unlikely_entries():
    def offered(*scores):
        return len(Match(Decision.CHOICES, scores[0], tuple(map(Candidate, BARE, scores))).choices)

    assert [offered(0.8, 0.02, 0.01), offered(0.5, 0.3, 0.02), offered(0.3, 0.2, 0.1, 0.1)] == [1, 2, 3]


def test_an_entry_covers_a_part_of_its_topic_unless_another_entry_is_about_that():
    which, choosing = entry("用哪家快递", "默认发韵达。"), entry("可以指定快递吗", "不支持指定快递。")
    assert links_of(which, FEE)[0] == ("courier", "choose_courier")
    assert links_of(which, choosing) == [("courier",), ("choose_courier",)]


def test_a_long_story_that_shares_some_words_with_an_entry_is_not_answered_outright(matcher):
    story = "我表哥的公司去年丢了一整本发票，税务局让他登报声明作废，报社说排版要等两周，他急得睡不着"
    assert matcher.match(story, TODAY).decision is not Decision.ANSWER
