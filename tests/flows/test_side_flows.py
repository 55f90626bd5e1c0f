"""Flows that run side by side, from the settings."""

import pytest
from pydantic import ValidationError

from bot.flows import sides
from bot.flows.sides import SideFlow
from bot.settings.flow import FlowSettings
from graph.flow.cases import Cases
from graph.flow.load import load_flow
from graph.rehearsal import Rehearsal
from graph.state.turn import Customer
from graph.values import Verdict
from tests.flows.test_dialogue_service import saying, service_on, write
from tests.graph.stage import ORDER, choices, only_ticket, words

SIDES = [
    {"name": "help", "use": "helpdesk", "where": "/Help/*"},
    {"name": "global", "use": "global.yaml", "where": ["https://www.shop.example.com/", "email"]},
]
HOME, HELP, GLOBAL = "https://shop.example.cn/", "https://shop.example.com/help/x", "https://shop.example.com/"
CASES = """
- name: the first rule wins, and the customer moves
  customer: {page: shop.example.com/help}
  steps:
    - {say: 你好, expect: {flow: help}}
    - {say: 你好, page: shop.example.com, expect: {flow: global, has: abroad}}
    - {say: 你好, page: shop.example.cn, expect: {flow: main, has: home}}
- name: by channel
  customer: {channel: email}
  steps: [{say: 你好, expect: {flow: main}}]
"""
on_sqlite = pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)


@pytest.fixture
async def dialogues(store, store_settings):
    write(store_settings.data / "flow.yaml", saying("home"))
    write(store_settings.data / "global.yaml", saying("abroad"))
    async with service_on(store, store_settings, side=SIDES) as service:
        yield service


async def say_on(talk, page, text):
    talk.customer = Customer(page=page)
    return await talk.say(text)


@on_sqlite
async def test_the_first_flow_that_holds_takes_the_turn_and_follows_its_file(dialogues, store_settings, caplog):
    failures = await Cases.read(CASES).failures(dialogues.take_turn)
    assert [failure.message for failure in failures] == ["by channel: expected the flow main, got global"]
    main, _, abroad = (dialogues.reader_for(flow) for flow in dialogues.lineup.flows)
    assert main is abroad
    for text in (saying("overseas"), "extends: shop\nstart: nowhere"):
        write(store_settings.data / "global.yaml", text)
        await dialogues.refresh()
        assert words(await say_on(Rehearsal(dialogues.take_turn), GLOBAL, "你好")) == "overseas"
    assert "global.yaml:2" in caplog.text


async def test_a_second_worker_releases_nothing_again_and_follows_a_removal(dialogues, store, store_settings):
    async with service_on(store, store_settings, side=SIDES) as other:
        assert other.sides_number == dialogues.sides_number
        await store.write(sides.release, "global", None, other.flow.version, "lead", 0.0)
        for worker in (dialogues, other):
            await worker.refresh()
            assert words(await say_on(Rehearsal(worker.take_turn), GLOBAL, "你好")) == "home"


@on_sqlite
async def test_nothing_is_lost_by_moving_to_a_flow_that_lacks_the_request(dialogues):
    talk = Rehearsal(dialogues.take_turn)
    await say_on(talk, GLOBAL, "我要退货")
    assert (await say_on(talk, HELP, ORDER)).trace.flow == "help"
    assert (only_ticket(talk).request, only_ticket(talk).details["order"]) == ("return", ORDER)
    talk.customer = Customer(page=HOME)
    assert words(await talk.decide(Verdict.APPROVE)).startswith("abroad")

    talk = Rehearsal(dialogues.take_turn)
    offered = choices(await say_on(talk, HOME, ORDER))
    await say_on(talk, HELP, next(text for text in offered if "退" in text))
    assert only_ticket(talk).details["order"] == ORDER


def test_a_restart_takes_only_what_the_settings_changed(store):
    flow, side = load_flow("extends: shop"), SideFlow(name="a", where=("/a",), position=1, source="extends: shop")

    def start_with(*wanted):
        store.write_now(sides.release_from_settings, [(one, flow) for one in wanted], 0.0)
        return [release.side for release in store.read_now(sides.live)]

    assert start_with(side) == start_with(side) == [side]
    assert store.read_now(sides.latest_number) == 1
    edited = side.but(source="extends: shop # by a lead")
    store.write_now(sides.release, "a", edited, flow.version, "lead", 0.0)
    assert start_with(side) == [edited]
    assert start_with(side.but(where=("/b",))) == [edited.but(where=("/b",))]
    assert start_with() == []
    assert start_with(side) == [side]
    store.write_now(sides.release, "a", None, flow.version, "lead", 0.0)
    assert start_with(side) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"where": "help"}, '"help" is not a channel'),
        ({"where": []}, "give a channel"),
        ({"name": "Main"}, "cannot name a flow"),
        ({"name": "GLOBAL"}, "two flows are named"),
    ],
)
def test_bad_settings_name_their_cause(change, cause):
    with pytest.raises(ValidationError, match=cause):
        FlowSettings(side=[SIDES[0] | change, SIDES[1]])
