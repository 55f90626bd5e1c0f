import json

import pytest
from pydantic import ValidationError

from graph.model.port import ModelFailure
from graph.model.prompts import Prompts, default_prompts
from graph.model.reply import word_reply
from graph.model.values import Passage, Question, Sources
from graph.state.turn import HistoryLine
from tests.llm.endpoint import model_that, says

TRUTH = "电水壶保修2年。"
GOOD = json.dumps({"reply": TRUTH, "need_human": False}, ensure_ascii=False)
SOURCES = Sources(passages=(Passage(id="warranty", title="保修多久", text=TRUTH, stale=True),))


async def worded(output, prompt=None, **question):
    async with model_that(says(output)) as (model, provider):
        prompt = prompt or default_prompts().reply
        wording = await word_reply(model.begin(), prompt, Question(text="壶坏了管吗", **question), SOURCES)
    return wording, provider.calls[0].body


@pytest.mark.parametrize(
    "output",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here it is: {GOOD} Anything else?",
        GOOD + GOOD,
        f'<think>先试试 {{"reply": "内部推理"}}</think>{GOOD}',
        f'先试试 {{"reply": "内部推理"}}</think>\n{GOOD}',
        f'{{"answer": {GOOD}}}',
        GOOD.replace("。", "。\\ud83d\\u0000"),
        GOOD.replace("2年", "**2年**"),
    ],
)
async def test_the_reply_is_found_however_it_is_wrapped(output):
    wording, _ = await worded(output)
    assert (wording.text, wording.passage_id, wording.tokens) == (TRUTH, "warranty", 10)


@pytest.mark.parametrize("output", ["", "   ", None, GOOD[:-9], TRUTH, f"<think>{GOOD}", "[]", '{"a":' * 5000])
async def test_anything_else_falls_back(output):
    wording, _ = await worded(output)
    assert (wording.text, wording.failure) == (None, ModelFailure.UNREADABLE)


async def test_a_blocked_reply_keeps_its_draft_and_reasons_for_the_trace():
    wording, _ = await worded({"reply": "电水壶保修5年。"})
    assert (wording.text, wording.failure, wording.draft) == (None, None, "电水壶保修5年。")
    assert wording.model_dump(mode="json")["blocks"] == [{"guard": "number", "found": "5年"}]


@pytest.mark.parametrize(("flag", "expected"), [(True, True), ("true", True), ("false", False), (None, False)])
async def test_having_no_answer_is_no_failure(flag, expected):
    wording, _ = await worded({"reply": "", "need_human": flag})
    assert (wording.text, wording.failure, wording.need_human) == (None, None, expected)


async def test_the_prompt_has_role_task_context_and_the_constraints_last():
    history = (
        HistoryLine(role="customer", kind="text", text="我买了水壶"),
        HistoryLine(role="agent", kind="note", text="难缠"),
    )
    prompt = Prompts.model_validate({"reply": {"context": "We sell tea."}}).reply
    _, body = await worded(GOOD, prompt, history=history)
    system, user = (message["content"] for message in body["messages"])
    marks = ["# Role", "# Task", "We sell tea.", TRUTH, '"stale": true', "我买了水壶", "# Constraints"]
    assert sorted(marks, key=system.index) == marks
    assert (user, "难缠" in system) == ("壶坏了管吗", False)


def test_an_override_keeps_the_other_parts_and_a_misspelt_one_is_refused():
    prompts = Prompts.model_validate({"reply": {"role": "你是小茶。"}})
    assert prompts.reply.constraints == default_prompts().reply.constraints
    assert Prompts.model_validate(prompts.model_dump(mode="json")) == prompts != default_prompts()
    with pytest.raises(ValidationError):
        Prompts.model_validate({"reply": {"rol": "x"}})
