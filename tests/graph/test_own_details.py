"""A shop's own details: exact words, choices, numbers and codes."""

from dataclasses import replace

import pytest

from graph.engine.dates import names_no_real_day
from graph.flow.load import load_flow
from graph.interpret.slots import details_in
from graph.interpret.told import told_in
from graph.state.dialogue import Meaning, Offer
from graph.state.inputs import CustomerMessage
from graph.state.ticket import TicketFindings
from graph.tools import ToolSpec
from tests.graph.stage import commands, words

FLOW = load_flow("""
extends: shop
details:
  words: {label: 刻字内容, takes: quoted, free_text: 1, verbatim: true, max_length: 16}
  flavour: {label: 口味, choices: [巧克力, 白巧克力, Red velvet, M, 8寸]}
  people: {label: 人数, number: {at_least: 1, at_most: 200}}
  card: {label: 卡号, like: AB-1234}
  wish: {label: 祝福语, free_text: 1}
  day: {label: 日期, takes: time}
requests:
  wish: {intent: consult, title: 贺卡, needs: wish}
  day: {intent: consult, title: 到店, needs: day}
  words: {intent: consult, title: 刻字, needs: words}
  flavour: {intent: consult, title: 蛋糕, needs: flavour}
  people: {intent: consult, title: 报名, needs: people}
  card: {intent: consult, title: 补卡, needs: card}
""")


class Seats:
    def __init__(self):
        self.specs = {"seats": ToolSpec(name="seats")}

    async def read(self, name, arguments):
        return {}


async def answered(stage, name, reply):
    talk = stage.talk(FLOW)
    await talk.take(CustomerMessage(text="麻烦办一下", request=name))
    result = await talk.say(reply)
    return next((ticket.findings.details.get(name) for ticket in talk.tickets.values()), None), result


@pytest.mark.parametrize(
    ("name", "reply", "kept"),
    [
        *(("words", each, each) for each in ("谢谢你", "对不起", "我爱你❤", "Thank you, Mum!", "5201314", "再见")),
        ("words", "就刻“一路平安，早归”吧", "一路平安，早归"),
        *(("words", each, None) for each in ("好的", "算了", "最多能刻几个字？", "转人工")),
        ("flavour", "白巧克力的吧", "白巧克力"),
        ("flavour", "不要巧克力，要red velvet", "Red velvet"),
        ("flavour", "m", "M"),
        ("flavour", "草莓", None),
        *(("people", each, "2") for each in ("2", "两个人", "一共二位", "two of us", "２人")),
        ("people", "一百八", "180"),
        ("people", "just one", "1"),
        *(("people", each, None) for each in ("等一下", "2个大人1个小孩", "两三个", "0", "-3")),
        ("card", "卡号是xy-0042", "xy-0042"),
        ("card", "XY-00421", None),
        *(("wish", each, each) for each in ("平安喜乐", "万事如意", "永远开心幸福")),
        *(("wish", each, None) for each in ("谢谢", "多谢啦", "辛苦了")),
        ("day", "2月28日", "2月28日"),
        ("day", "2月30日", None),
    ],
)
async def test_a_reply_gives_its_detail_or_none(stage, name, reply, kept):
    assert (await answered(stage, name, reply))[0] == kept


async def test_a_refused_value_is_told_its_limit(stage):
    assert "1 到 200" in words((await answered(stage, "people", "500人"))[1])
    assert "最多 16 个字" in words((await answered(stage, "words", "福如东海寿比南山" * 3))[1])


async def test_a_tool_gets_a_number_as_a_number(stage):
    row = FLOW.request("people").but(tool="seats", arguments={"count": "{details.people}"})
    talk = stage.talk(replace(FLOW, tables=FLOW.tables.but(requests={"people": row})), tools=Seats())
    await talk.take(CustomerMessage(text="麻烦办一下", request="people"))
    [call] = [step for step in (await talk.say("三位")).trace.steps if step.type == "tool"]
    assert call.read["arguments"] == {"count": 3}


async def test_another_request_is_not_engraved(stage):
    kept, result = await answered(stage, "words", "帮我查一下快递到哪了")
    assert (kept, commands(result)[0]["request"]) == (None, "track")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("巧克力的，写「生日快乐」，3个人", {"words": "生日快乐", "flavour": "巧克力"}),
        ("I'd like 'Mum's day' on it, I'm AB-1234", {"words": "Mum's day", "card": "AB-1234"}),
        ("刻字内容：平安喜乐，18寸的", {"words": "平安喜乐"}),
        ("巧克力还是red velvet", {}),
    ],
)
def test_the_first_message_gives_what_is_beyond_doubt(text, found):
    assert details_in(text, list(told_in(text, ())), FLOW.tables.details.keys() & FLOW.tables.requests, FLOW) == found


def test_a_date_must_be_in_the_calendar():
    unreal = "二月三十号|4月31日下午|13月1日|下个月32号|2027年2月29日"
    unreal += "|2027-02-30|2/30|2-30|31/4/2027|Feb 30|31st of June|5月0日"
    real = "2月29日|2028年2月29日|十二月三十一号|农历二月三十|30/1|12/30|14-16|3月5日14:30"
    real += "|下周三|May 5 at 10|Sept 30th|1月底|三月十五六号"
    assert [text for text in unreal.split("|") if not names_no_real_day(text)] == []
    assert [text for text in real.split("|") if names_no_real_day(text)] == []


@pytest.mark.parametrize(("first", "kept"), [("下周三想带它过去", {"day": "下周三"}), ("2月30日想带它过去", {})])
async def test_a_picked_guess_keeps_what_the_first_message_gave(stage, first, kept):
    talk = stage.talk(FLOW)
    guess = Offer(text="到店", findings=TicketFindings(request="day", mode="do"), words=first)
    offers = (guess, Offer(text="都不是", meaning=Meaning.NONE_OF_THESE))
    talk.dialogue = talk.dialogue.but(offers=offers)
    await talk.say("到店")
    assert [ticket.findings.details for ticket in (*talk.tickets.values(), *talk.dialogue.drafts)] == [kept]
