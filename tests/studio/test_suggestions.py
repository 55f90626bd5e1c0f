"""Similar questions that a language model writes, on their way to the draft."""

import json
from functools import partial

import pytest

from bot.flows import versions
from bot.knowledge import store as knowledge
from bot.knowledge.importing import import_reading
from bot.knowledge.live import LiveKnowledge
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.connect import open_database
from bot.store.copy import copy_store
from bot.studio import draft, entries, suggestions
from bot.studio.phrasing_writer import MOST_WRITTEN, write_for
from bot.wire.suggestions import SuggestionQuery, SuggestionReview
from graph.flow.load import load_flow
from kb.entry import entry_id
from tests.kb.making import read
from tests.llm.endpoint import hang, model_that, says
from tests.support.clients import refusal, until

FLOW = "name: tiny\nstart: hello\nnodes:\n  hello: {type: reply, say: 你好, next: end}\n"
FAQ = "问题,相似问法,答案\n电池保修多久,电池质保几年,两年\n电池怎么充电,,插上就行\n"
WARRANTY, CHARGING = entry_id("电池保修多久"), entry_id("电池怎么充电")


@pytest.fixture
def write(store, store_settings):
    store.write_now(versions.release_from_settings, load_flow(FLOW), FLOW, 0.0)
    import_reading(store, read("faq.csv", FAQ), author="tester")
    return partial(write_for, store, knowledge=LiveKnowledge(store, store_settings, None))


def waiting(db):
    found = db.read_now(suggestions.waiting, {}, SuggestionQuery())
    return {item.entry_id: [one.text for one in item.phrasings] for item in found.items}


def writes(*questions):
    return says({"questions": questions})


async def test_what_is_written_waits_and_only_what_is_accepted_enters_the_draft(store, write, tmp_path_factory):
    async with model_that(writes("电池保几年", "电池贵不贵", "坏了管不管")) as (model, provider):
        assert await write(model, entry_id=WARRANTY) == ["电池保几年", "电池贵不贵", "坏了管不管"]
        [call] = provider.calls
        assert json.loads(call.body["messages"][1]["content"])["other_entries"] == ["电池怎么充电"]
        assert store.read_now(draft.load).items == {}

        verdict = SuggestionReview(accept=["电池保几年"], dismiss=["电池贵不贵"])
        store.write_now(suggestions.review, WARRANTY, verdict, "lead")
        assert await write(model, entry_id=WARRANTY) == []
    assert store.read_now(entries.existing, WARRANTY).learnt == ("电池保几年",)
    assert store.read_now(knowledge.current_version) == 1
    with open_database(Settings(data=tmp_path_factory.mktemp("copy"))) as copy:
        copy_store(store, copy)
        assert waiting(copy) == waiting(store) == {WARRANTY: ["坏了管不管"]}


async def test_no_two_entries_are_offered_or_given_one_phrasing(store, write):
    first = writes("电池怎么充电？", "電池質保幾年", "电池能用多久", "电池能用多久！", "保多久")
    async with model_that(first, writes("电池能用多久", "咋充电")) as (model, _):
        assert len(await write(model, entry_id=WARRANTY)) == 2
        assert await write(model, entry_id=CHARGING) == ["咋充电"]
    store.write_now(entries.add_phrasings, CHARGING, ["保多久"], "lead")
    assert "保多久" not in waiting(store)[WARRANTY]
    with pytest.raises(Refusal, match='"保多久" already belongs to "电池怎么充电"'):
        store.read_now(suggestions.check_unclaimed, WARRANTY, ["保多久"])


async def test_a_rambling_model_gives_a_bounded_list_of_lines(write):
    odd = [None, 7, {"q": "x"}, "", "？？", "长" * 500, "两\n行\0"]
    async with model_that(writes(*odd, *(f"第{n}问" for n in range(99)))) as (model, _):
        written = await write(model, entry_id=WARRANTY)
    assert written == ["两 行", *(f"第{n}问" for n in range(MOST_WRITTEN - 1))]


async def test_a_failure_is_named_and_leaves_nothing(store, write):
    for answer, cause in [(hang, "timeout"), (says("好的！"), "unreadable"), (says({"questions": "a"}), "unreadable")]:
        async with model_that(answer, timeout_s=0.2 if answer is hang else 30) as (model, _):
            with pytest.raises(Refusal, match=cause) as refused:
                await write(model, entry_id=WARRANTY)
        assert refused.value.code == "model_unavailable"
    assert waiting(store) == {}


async def test_with_no_model_the_refusal_says_so(lead):
    entry = await lead.entry("运费怎么算")
    assert await refusal(lead.post(f"/entries/{entry['id']}/suggestions")) == "no_model"
    assert await refusal(lead.post("/entries/gone/suggestions")) == "not_found"


async def test_a_customers_words_for_the_entry_that_they_picked_reach_the_draft_masked(lead, studio):
    for colour in "红蓝":
        await lead.post("/entries", question=f"{colour}色猫碗多少钱", answer=f"{colour}色的30元。")
    await lead.publish()
    customer = await studio.customer()
    await customer.ask("猫碗多少钱 13800001234")
    await customer.ask("红色猫碗多少钱")
    red = (await lead.entry("红色猫碗多少钱"))["id"]
    [suggested] = await until(lambda: lead.items("/suggestions", entry_id=red))
    assert suggested["phrasings"] == [{"text": "猫碗多少钱 ***", "picked": 1, "picked_others": 0}]

    await lead.http("PATCH", f"/entries/{red}/suggestions", json={"accept": ["猫碗多少钱 ***"]})
    assert (await lead.get(f"/entries/{red}"))["similar"] == ["猫碗多少钱 ***"]
    assert await lead.items("/suggestions", entry_id=red) == []
    assert red not in [gap.get("entry", {}).get("id") for gap in await lead.items("/gaps")]
    await lead.undo_latest("knowledge")
