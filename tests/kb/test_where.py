"""Channels, sites and pages as people type them, and entries that are limited to some."""

from datetime import UTC, date, datetime

import pytest

from kb import vote
from kb.embedding.load import load_embedder
from kb.entry import Entry, entry_id
from kb.files.read import read_file
from kb.files.reading import ParsedFiles
from kb.files.table import FileRefused
from kb.files.write import Format, Language, write_entries
from kb.match import Decision
from kb.matcher import Matcher
from kb.merge import merge, shared_phrasings
from kb.where import Location, covers, holds, read_rules

TODAY, NOW = date(2030, 5, 1), datetime(2030, 5, 1, tzinfo=UTC)
CN, COM = Location(url="https://www.tea.example.cn/cart?step=2"), Location(url="https://tea.example.com/")


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ("https://www.Shop.Example.com/", "shop.example.com"),
        ("SHOP.example.com:443/*", "shop.example.com"),
        ("ｓｈｏｐ。example。com", "shop.example.com"),
        ("http://localhost:3000", "localhost:3000"),
        ("*.example.com", "*.example.com"),
        ("https://xn--fsqu00a.xn--fiqs8s/%E5%B8%AE%E5%8A%A9/", "例子.中国/帮助"),
        ("/Help/*", "/help/*"),
        ("/", "/"),
        ("https://m.example.com/#/help/returns", "m.example.com/help/returns"),
        ("shop.example.com/faq?utm_source=mail#top", "shop.example.com/faq"),
        ("shop.example.com/index.php?route=help&a=1", "shop.example.com/index.php?a=1&route=help"),
        ("/gift%20cards%2Cbig", "/gift%20cards%2cbig"),
        ("WeChat， 小程序、邮件\nwechat", "wechat miniprogram email"),
        ("微信", "wechat miniprogram wechat_kf"),
        ("Channel: Taobao; channel:email", "channel:taobao email"),
        ("全部", ""),
        ("  ", ""),
    ],
)
def test_a_rule_is_read_as_it_was_meant_and_reads_back_the_same(typed, rules):
    assert read_rules(typed) == tuple(rules.split()) == read_rules(rules)


@pytest.mark.parametrize(
    "typed",
    ["wechta", "help/*", "shop..com", "ftp://shop.com", "me@shop.com", "shop.*", "https://", "channel:", "* /help"],
)
def test_what_is_no_channel_site_or_page_is_refused(typed):
    with pytest.raises(ValueError, match="is not a channel"):
        read_rules(typed)


def test_too_many_rules_are_refused():
    with pytest.raises(ValueError, match="at most 100"):
        read_rules([f"/p{number}" for number in range(101)])


@pytest.mark.parametrize(
    ("rule", "yes", "no"),
    [
        ("shop.example.com", "https://WWW.shop.example.com:8443/a", "https://shop.example.com.other.net/"),
        ("example.com", "http://example.com", "https://m.example.com/"),
        ("*.example.com", "https://example.com/", "https://badexample.com/"),
        ("localhost:3000", "http://localhost:3000/", "http://localhost:4000/"),
        ("/help/*", "https://a.com/Help?x=1", "https://a.com/helpers"),
        ("/help/*", "https://a.com/#!/help/x", "https://a.com/?next=/help/x"),
        ("/help", "https://a.com/help/#top", "https://a.com/help/returns"),
        ("/*/sale[1]", "https://a.com/en/sale[1]", "https://a.com/en/sale1"),
        ("/", "https://a.com", "https://a.com/b"),
        ("a.com/帮助/*", "https://a.com/%E5%B8%AE%E5%8A%A9/1", "https://b.com/%E5%B8%AE%E5%8A%A9/1"),
        ("/item?id=7", "https://a.com/item?from=x&id=7", "https://a.com/item?id=70"),
        ("/*", "https://a.com/b", ""),
    ],
)
def test_a_rule_holds_on_its_pages_and_not_on_look_alikes(rule, yes, no):
    assert (holds(rule, Location(url=yes)), holds(rule, Location(url=no))) == (True, False)


def test_a_rule_covers_those_that_it_leaves_nothing_to():
    pairs = [("web", "/help"), ("a.com", "a.com/help/*"), ("/help/*", "/help/x/*"), ("*.a.com", "m.a.com")]
    assert [(covers(wide, narrow), covers(narrow, wide)) for wide, narrow in pairs] == [(True, False)] * 4
    assert not covers("/", "a.com")


def entry(question, answer, where="", *similar):
    rules = read_rules(where)
    return Entry(id=entry_id(question, rules), question=question, answer=answer, where=rules, similar=similar)


FAQ = [
    entry("运费怎么算", "满 99 元包邮。", "", "邮费多少钱", "要不要运费", "快递费怎么收", "买多少包邮"),
    entry("运费怎么算", "国际件 80 元起。", "tea.example.com"),
    entry("运费怎么算", "批发订单运费到付。", "tea.example.com/wholesale/*"),
    entry("可以开发票吗", "可以开增值税发票。", "tea.example.cn", "能开发票吗", "发票怎么开", "我要发票"),
    entry("能不能开发票", "海外订单只有收据。", "tea.example.com", "能开发票吗", "发票怎么开", "我要发票"),
    entry("关注有什么礼品", "关注送茶样。", "wechat", "关注公众号送什么"),
    entry("茶叶怎么保存", "密封避光。", "", "茶叶放哪里", "怎么存茶"),
    entry("门店在哪里", "杭州西湖区。", "", "有实体店吗", "你们的地址"),
]


@pytest.fixture(scope="module", params=["all vote", "shortlist"])
def ask(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "shortlist":
            patch.setattr(vote, "ALL_VOTE_UP_TO", 0)
        matcher = Matcher(FAQ, load_embedder())
        matcher.prepare(TODAY)
    return lambda text, location: matcher.match(text, TODAY, matcher.holding(location))


def answer(match):
    return match.candidates[0].entry.answer if match.decision is Decision.ANSWER else None


@pytest.mark.parametrize("text", ["运费怎么算", "邮费多少钱", "你们家运费是怎么收的"])
def test_the_narrowest_entry_answers_in_all_the_words_of_the_unlimited_one(ask, text):
    places = (CN, Location("wechat"), COM, Location(url="https://tea.example.com/wholesale"))
    assert [answer(ask(text, place)) for place in places] == [FAQ[at].answer for at in (0, 0, 1, 2)]


def test_a_hidden_entry_takes_no_votes_from_a_like_one(ask):
    assert [answer(ask("发票能给我开一下吗", place)) for place in (CN, COM)] == [FAQ[3].answer, FAQ[4].answer]


def test_an_entry_is_not_even_a_candidate_elsewhere(ask):
    for place, visible in ((CN, {0, 3}), (COM, {1, 4}), (Location("WeChat"), {0, 5}), (Location(), {0})):
        found = {c.entry.id for one in FAQ for text in one.phrasings for c in ask(text, place).candidates}
        assert found == {FAQ[at].id for at in visible | {6, 7}}


def test_where_every_entry_is_hidden_nothing_is_found():
    matcher = Matcher(FAQ[1:3], None)
    assert matcher.match("运费怎么算", TODAY, matcher.holding(CN)).candidates == ()


def imported(present, name, content, **options):
    reading = ParsedFiles()
    read_file(name, content.encode() if isinstance(content, str) else content, reading)
    reading.finish()
    return merge(present, reading, NOW, **options)


def limits(plan):
    return sorted((one.answer, *one.where) for one in plan.entries)


@pytest.mark.parametrize("form", list(Format))
@pytest.mark.parametrize("language", list(Language))
def test_limits_come_back_from_an_export(form, language):
    exported = write_entries(FAQ, form, language)
    fresh = imported([], f"faq.{form}", exported)
    assert [(one.id, one.where) for one in fresh.entries] == [(one.id, one.where) for one in FAQ]
    assert imported(fresh.entries, f"faq.{form}", exported).unchanged == len(FAQ)


def test_each_sites_sheet_adds_its_own_entry_and_an_edited_cell_moves_it():
    sheet = "问题,答案,限定范围\n运费多少,八元,{}\n".format
    cn = imported([], "cn.csv", sheet("https://www.A.cn/"))
    both = imported(cn.entries, "com.csv", sheet("a.com"))
    assert (limits(both), shared_phrasings(both.entries)) == ([("八元", "a.cn"), ("八元", "a.com")], {})
    edited = write_entries(both.entries, Format.CSV).replace(b"a.com", b"b.com")
    moved = imported(both.entries, "export.csv", edited)
    assert (limits(moved), len(moved.changed)) == ([("八元", "a.cn"), ("八元", "b.com")], 1)
    assert limits(imported(cn.entries, "cn.csv", sheet(""))) == [("八元",)]


@pytest.mark.parametrize("replace", [False, True])
def test_a_sheet_without_the_column_keeps_an_entrys_limits(replace):
    plan = imported([entry("运费多少", "八元", "a.cn")], "faq.csv", "问题,答案\n运费多少,九元\n", replace=replace)
    assert limits(plan) == [("九元", "a.cn")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("运费多少,八元,官网首页\n", "row 2.*官网首页"),
        ("运费多少,八元,a.cn /help\n运费多少,九元,a.cn\n", "row 3.*row 2"),
    ],
)
def test_a_bad_or_contradictory_limit_names_its_row(rows, cause):
    with pytest.raises(FileRefused, match=cause):
        imported([], "faq.csv", "问题,答案,限定范围\n" + rows)
