"""Praise is thanked, however much it sounds like a complaint, and hides nothing that is said beside it."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "你们这个拖把也太好用了吧",
        "你们客服态度也太好了吧",
        "本来还担心是假货，没想到质量这么好",
        "之前那个坏了很生气，不过你们处理得真漂亮",
        "居然一点噪音都没有，太牛了",
        "Never had such good service anywhere",
    ],
)
def test_praise_is_thanks(read, text):
    reading = read(text)
    assert (reading.intent, reading.act, reading.parts) == ("consult", "thanks", ())


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("东西很好，就是拉链坏了", "consult"),
        ("很喜欢，还有别的颜色吗", "consult"),
        ("我很喜欢这款，想再买两个", "consult"),
        ("帮我退了吧，东西挺好的", "refund"),
        ("少了一个配件，其他都很满意", "logistics"),
        ("你们可真厉害，三次都发错", "complaint"),
        ("充电器冒烟了，不过客服态度很好", "high_risk"),
    ],
)
def test_kind_words_hide_nothing(read, text, intent):
    reading = read(text)
    assert (reading.intent, reading.act) == (intent, None)
