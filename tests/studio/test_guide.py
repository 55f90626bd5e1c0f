"""The guide's state, and the sites that an admin allows."""

import pytest

from bot.refusal import Refusal
from bot.sites import MOST_SITES, Sites, origin_of
from bot.studio import guide
from bot.wire.guide import GuideChoices
from kb.topics import library
from kb.topics.common import common_topics


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" Shop.Example.com ", "https://shop.example.com"),
        ("HTTPS://shop.example.com:443/cart?item=1#top", "https://shop.example.com"),
        ("ｓｈｏｐ。example。com", "https://shop.example.com"),
        ("http://localhost:3000/", "http://localhost:3000"),
        ("shop.example.com:8443", "https://shop.example.com:8443"),
        ("茶.example", "https://xn--cl1a.example"),
    ],
)
def test_a_site_is_read_as_a_browser_would_name_it(typed, origin):
    assert origin_of(typed) == origin


@pytest.mark.parametrize(
    "typed",
    ["", "*", "*.example.com", "我的小店", "a.example b.example", "a.example;x", "ftp://a.example", "a.example:x"],
)
def test_what_is_not_one_site_is_refused(typed):
    with pytest.raises(Refusal, match="one site's address"):
        origin_of(typed)


async def test_another_worker_allows_an_added_site_and_learns_of_its_first_load(store):
    here, there = (Sites(store, ("https://fixed.example",)) for _ in range(2))
    await here.add("www.tea.example")
    await there.refresh()
    assert set(there.allowed) == {"https://fixed.example", "https://www.tea.example", "https://tea.example"}
    for origin in ("https://tea.example", "https://stranger.example"):
        await there.note_load(origin)
    await here.refresh()
    assert [(site.origin, bool(site.loaded_at)) for site in here.listed] == [
        ("https://fixed.example", False),
        ("https://www.tea.example", True),
    ]

    # A load from a site in the settings must not keep it allowed once it has left them.
    await here.note_load("https://fixed.example")
    restarted = Sites(store, ())
    await restarted.refresh()
    assert "https://fixed.example" not in restarted.allowed

    for number in range(1, MOST_SITES):
        await here.add(f"shop{number}.example")
    await here.add("www.tea.example")
    with pytest.raises(Refusal, match="can be added"):
        await here.add("one-more.example")


def test_every_common_topic_is_in_the_library():
    assert common_topics().keys() <= library().keys()


def test_the_guide_opens_once(store):
    store.write_now(guide.begin)
    assert store.read_now(guide.choices).open
    store.write_now(guide.choose, GuideChoices(tried=2))
    store.write_now(guide.choose, GuideChoices(open=False))
    store.write_now(guide.begin)
    assert store.read_now(guide.choices) == GuideChoices(open=False, tried=2)


async def test_the_guide_stays_closed_for_the_demo_and_for_a_shop_that_has_customers(studio, lead, reply_to):
    assert not (await lead.get("/guide/choices"))["open"]
    await reply_to("你好")
    with studio.store() as store:
        store.write_now(guide.begin)
        assert not store.read_now(guide.choices).open


async def test_a_skipped_step_is_not_done(lead):
    await lead.http("PATCH", "/guide/choices", json={"passed": ["topics", "trial", "connect"], "tried": 4})
    assert (await lead.get("/guide"))["done"] == ["faq", "topics", "publish", "staff"]
