"""Customers' picks as suggested similar questions."""

import pytest

from bot import privacy
from bot.insight import picks
from kb.entry import entry_id

VAGUE, RED, BLUE = "保温杯多少钱", "红色保温杯多少钱", "蓝色保温杯多少钱"


async def picked(desk, choice=RED, asked=VAGUE):
    played = await desk.asked(asked)
    await played.says(choice)
    return played


def suggested(desk):
    desk.catch_up()
    found = desk.db.read_now(picks.suggested, desk.moment("23:00"))
    return [(key, one.text, one.picked, one.picked_others) for key, some in found.items() for one in some]


async def test_words_are_suggested_for_the_entry_that_most_who_used_them_picked(desk):
    await picked(desk)
    await picked(desk, BLUE)
    assert suggested(desk) == []
    await picked(desk, asked=f"{VAGUE}？")
    assert suggested(desk) == [(entry_id(RED), VAGUE, 2, 1)]


@pytest.mark.parametrize(
    "rejection",
    [lambda one: one.votes(False), lambda one: one.says("没用，还是不行"), lambda one: one.presses_button()],
    ids=["vote", "words", "person"],
)
async def test_a_pick_that_is_then_rejected_suggests_nothing(any_desk, rejection):
    played = await picked(any_desk)
    assert len(suggested(any_desk)) == 1
    await rejection(played)
    assert suggested(any_desk) == []


async def test_rejecting_a_later_answer_leaves_the_pick(any_desk):
    played = await picked(any_desk)
    await played.says("保修多久")
    await played.says("没用，还是不行")
    assert len(suggested(any_desk)) == 1


async def test_a_dismissed_suggestion_does_not_come_back(desk):
    await picked(desk)
    desk.catch_up()
    desk.db.write_now(picks.dismiss, entry_id(RED), [VAGUE])
    await picked(desk, asked=f"{VAGUE}！")
    assert suggested(desk) == []


async def test_a_suggestion_is_exported_and_erased_with_its_customer(desk):
    played = await picked(desk)
    assert len(suggested(desk)) == 1
    [kept] = desk.db.read_now(privacy.export, [played.id]).rows["insight_questions"]
    assert (kept["text"], kept["entry_id"]) == (VAGUE, entry_id(RED))
    await desk.customer().act(privacy.erase, [played.id])
    assert suggested(desk) == []
