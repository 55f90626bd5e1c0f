"""A mail gets one whole reply, in the words of a letter."""

from dataclasses import replace

import pytest

from graph.lang.catalogue import PLACEHOLDER, catalogue, mail_catalogue
from graph.state.turn import Customer
from tests.graph.stage import choices, kinds, words

UNSURE = "Do you ship to Canada?"


@pytest.fixture
def mail(stage):
    return stage.talk(customer=Customer(channel="email"))


async def test_where_a_chat_asks_back_a_mail_gives_the_likely_answer_under_its_question(talk, mail):
    assert kinds(await talk.say(UNSURE)) == ["choices"]
    result = await mail.say(UNSURE)
    assert words(result).startswith('If you mean "Do you ship internationally?":\nWe deliver within mainland China')
    assert "answer" not in kinds(result) and choices(result)[-1] == "Talk to a person"
    assert (await mail.say("Talk to a person")).handoff.reason == "requested"


@pytest.mark.parametrize(
    "marks", [("1、", "2、", "3、"), ("1. ", "2. ", "3. "), ("（一）", "（二）", "（三）"), ["- "] * 3]
)
async def test_each_question_of_a_list_is_answered_or_named_as_unanswered(mail, marks):
    questions = ("茶叶怎么保存", "你们老板会弹钢琴吗", "能寄到香港吗")
    listed = "\n".join(mark + question for mark, question in zip(marks, questions, strict=True))
    said = words(await mail.say(f"有几个问题：\n{listed}"))
    assert said.index("18个月") < said.index("“你们老板会弹钢琴吗”我还答不上来") < said.index("只配送中国大陆")


async def test_a_list_of_reasons_is_one_request(mail):
    assert kinds(await mail.say("我要退货，原因：\n1. 杯口有缺口\n2. 颜色不对")) == ["ask"]


async def test_an_answer_is_not_repeated_as_another_questions_guess(mail):
    assert words(await mail.say(f"{UNSURE} Do you ship internationally?")).count("mainland China only") == 1


async def test_a_mail_has_its_own_words_unless_the_flow_has(stage, talk, mail):
    assert "正在为您转接" in words(await talk.say("转人工"))
    assert "来信已转给" in words(await mail.say("转人工"))
    own = stage.talk("extends: shop\ntexts: {zh: {handoff.requested: 掌柜会回您}}", Customer(channel="email"))
    assert words(await own.say("转人工")) == "掌柜会回您"


def test_the_words_for_mail_stand_for_texts_that_exist():
    assert list(mail_catalogue("zh")) == list(mail_catalogue("en"))
    for language in ("zh", "en"):
        for key, text in mail_catalogue(language).items():
            assert set(PLACEHOLDER.findall(text)) - {"question"} == set(PLACEHOLDER.findall(catalogue(language)[key]))


async def test_a_likely_answer_is_the_one_for_the_customers_tier(stage):
    def for_tiers(candidate):
        answer = "Not abroad.\n[tier: vip]\nMembers' parcels go anywhere."
        return replace(candidate, entry=candidate.entry.model_copy(update={"answer_en": answer}))

    class WithTiers:
        read, skim = stage.ports.comprehension.read, stage.ports.comprehension.skim

        def at(self, location):
            return self

        async def match(self, text):
            found = await stage.ports.comprehension.match(text)
            return replace(found, candidates=tuple(map(for_tiers, found.candidates)))

    for tier, said in (("vip", "Members' parcels go anywhere."), ("standard", "Not abroad.")):
        mail = stage.talk(customer=Customer(channel="email", tier=tier), comprehension=WithTiers())
        assert (await mail.say(UNSURE)).replies[0].text.splitlines()[1:] == [said]
