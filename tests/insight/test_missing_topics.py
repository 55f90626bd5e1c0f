"""The topics that customers ask about and the FAQ lacks."""

from bot import privacy
from bot.insight import gaps, missing_topics
from bot.wire.gaps import GapQuery, GapState
from bot.wire.topics import MissingTopicQuery

POINTS, PASSWORD = "积分怎么兑换", "忘记密码了怎么找回"


def missing(desk, covered=(), **query):
    desk.catch_up()
    found = desk.db.read_now(missing_topics.ranked, MissingTopicQuery(**query), desk.moment("23:00"), covered)
    return [(topic.id, topic.count, [one.text for one in topic.phrasings]) for topic in found.items]


async def test_topics_are_counted_until_they_are_covered_ignored_or_erased(desk):
    for text in [POINTS, POINTS, "运费怎么算", "火星上的骆驼会滑雪吗"]:
        await desk.asked(text)
    erased = await desk.asked(PASSWORD)
    points, password = ("points_use", 2, [POINTS]), ("account_password", 1, [PASSWORD])
    assert missing(desk) == [points, password]
    assert missing(desk, covered={"points_use"}) == [password]

    await desk.customer().act(privacy.erase, [erased.id])
    assert missing(desk) == [points]
    commonest = desk.db.read_now(gaps.ranked, GapQuery(), desk.moment("23:00"), desk.dialogues.knowledge).items[0]
    desk.db.write_now(gaps.change_state, commonest.id, GapState.IGNORED)
    assert missing(desk) == []
