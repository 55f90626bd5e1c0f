"""Wording, warnings and refusals, as a lead meets them at the API."""

import pytest

from bot.dialogue.greeting import opening_greeting
from bot.settings import Settings
from bot.studio.wording import preview
from bot.wire.flows import FlowTypedText
from graph.flow.load import load_flow
from tests.support.clients import Refused


async def test_the_published_greeting_opens_the_chat(lead):
    usual = (await lead.get("/widget"))["greeting"]
    await lead.greet_with("{customer.name}，欢迎来到花店！")
    assert (await lead.get("/widget"))["greeting"] == usual
    await lead.publish()
    assert (await lead.get("/widget"))["greeting"] == usual | {"zh": "欢迎来到花店！"}
    await lead.undo_latest("flow")
    assert (await lead.get("/widget"))["greeting"] == usual


def test_the_settings_greeting_comes_first_and_wording_says_so(tmp_path):
    settings = Settings(data=tmp_path, widget={"greeting": {"zh": "欢迎"}})
    flow = load_flow("extends: shop\ntexts: {zh: {talk.greeting: 来啦}, en: {talk.greeting: Hey}}")
    assert [opening_greeting(settings, language, flow) for language in ("zh", "en")] == ["欢迎", "Hey"]
    assert preview(FlowTypedText(key="talk.greeting", zh="来啦", en="Hey"), settings).opens_with == {"zh": "欢迎"}
    assert preview(FlowTypedText(key="talk.thanks", zh="好", en="OK"), settings).opens_with is None


@pytest.mark.parametrize("blank", ["", "  ", "\u3000\n"])
async def test_a_blank_text_is_refused_and_in_a_file_warned_of(lead, blank):
    with pytest.raises(Refused, match="is blank"):
        await lead.greet_with(blank)
    view = await lead.post("/flows/check", source=f"extends: shop\ntexts: {{zh: {{talk.thanks: '{blank}'}}}}")
    assert not view["problems"] and [each["path"] for each in view["warnings"]] == [["texts", "zh", "talk.thanks"]]


async def test_a_shared_phrasing_is_warned_of_before_the_save_after_it_and_before_publishing(lead):
    other = await lead.post("/entries", question="鲜花能放几天", similar=["VIP 花束保鲜吗？"], answer="五天。")
    assert other["shared"] == []
    shared = [{"text": "ｖｉｐ花束保鲜吗", "entry_id": other["id"], "question": "鲜花能放几天"}]
    assert (await lead.post("/entries/shared", phrasings=["ｖｉｐ花束保鲜吗", "别的"]))["items"] == shared
    assert (await lead.post("/entries/shared", id=other["id"], phrasings=["ｖｉｐ花束保鲜吗"]))["items"] == []

    assert (await lead.post("/entries/shared", phrasings=["鲜花能放几天"], where=["wechat"]))["items"] == []

    new = await lead.post("/entries", question="怎么养花", answer="换水。")
    assert (await lead.post(f"/entries/{new['id']}/phrasings", phrasings=["ｖｉｐ花束保鲜吗"]))["shared"] == shared
    assert {each["id"]: each["shared"] for each in await lead.items("/draft/changes")}[new["id"]] == shared
    report = await lead.upload(
        "a.csv", "问题,答案\n鲜花能放几天？！,六天\n花期,长\n".encode(), dry_run=True, language="zh"
    )
    assert "同时属于多个条目：“鲜花能放几天？！”、“怎么养花”" in "".join(report["warnings"])
