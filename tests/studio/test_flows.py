"""Editing the flow, as text and by its settings."""

import asyncio

import pytest

from bot.refusal import Refusal
from bot.studio import flow_changes
from bot.wire.flows import FlowSetting
from graph.flow.extending import SHIPPED, shipped_text
from graph.flow.source import Source
from tests.support.clients import Refused, refusal


def with_setting(text, path, value):
    return flow_changes.changed(text, [FlowSetting(path=path, value=value)])


async def test_a_text_is_published_and_undone_with_no_restart(lead, reply_to):
    before, usual = await lead.get("/flows/draft"), (await reply_to("你好"))["text"]
    drafted = await lead.greet_with("欢迎光临：喝点什么？ # 不是注释")
    assert drafted["drafted"]
    assert (await reply_to("你好"))["text"] == usual
    assert (await lead.publish(note="新问候"))["flow_version"] == drafted["graph"]["version"]
    assert (await reply_to("你好"))["text"] == "欢迎光临：喝点什么？ # 不是注释"

    [release] = await lead.items("/history", subject="flow", limit=1)
    assert (release["author"], release["note"]) == (lead.name, "新问候")
    [change] = await lead.items(f"/history/flow/{release['number']}")
    assert any(line["mark"] == "added" and "欢迎光临" in line["text"] for line in change["fields"][0]["lines"])
    await lead.undo_latest("flow")
    assert (await reply_to("你好"))["text"] == usual
    assert await lead.get("/flows/draft") == before


async def test_a_faulty_flow_is_refused_in_the_command_lines_words(lead, studio, tmp_path):
    flow = await lead.get("/flows/draft")
    faulty = flow["source"].replace("next: approval", "next: aproval")
    (path := tmp_path / "flow").write_text(faulty, encoding="utf-8")
    done = await asyncio.to_thread(studio.kefu, "flow", "check", path, check=False)
    problems = (await lead.post("/flows/check", source=faulty))["problems"]
    assert any("aproval" in faulty.splitlines()[problem["line"] - 1] for problem in problems)
    with pytest.raises(Refused, match="bad_flow") as refused:
        await lead.put("/flows/draft", source=faulty, revision=flow["revision"])
    for line in (f"flow:{problem['line']}: {problem['message']}" for problem in problems):
        assert line in done.stdout + done.stderr
        assert line in str(refused.value)
    assert not (await lead.get("/draft"))["flow"]


async def test_a_second_editor_of_the_flow_is_told(lead, colleague):
    seen = await lead.get("/flows/draft")
    theirs = await colleague.set_in_flow(["limits", "misses"], 7)
    mine = seen["source"] + "# 我的\n"
    assert await refusal(lead.put("/flows/draft", source=mine, revision=seen["revision"])) == "conflict"
    difference = await lead.post("/flows/compare", before=seen["source"], after=theirs["source"])
    [added] = [line["text"] for line in difference["fields"][0]["lines"] if line["mark"] == "added"]
    assert "misses: 7" in added


async def test_the_forms_settings_steer_the_draft(lead):
    await lead.set_in_flow(["requests", "invoice", "approval"], True)
    await lead.set_in_flow(["requests", "invoice", "team"], "experts")
    flow = await lead.set_in_flow(["prompts", "reply", "context"], "第一行\n第二行")
    assert flow["form"]["prompts"]["reply"]["context"] == "第一行\n第二行"
    assert "approval" not in next(row for row in flow["form"]["requests"] if row["name"] == "track")
    run = {"request": "invoice", "details": {"order": "880126000103"}, "customer": {"id": "demo-customer"}}

    async def outcome(target):
        approval = await lead.post("/playgrounds/node", node="approval", target=target, **run)
        dispatch = await lead.post("/playgrounds/node", node="dispatch", target=target, **run)
        return approval["trace"][0]["decided"], dispatch["tickets"][0]["team"]

    assert await outcome("live") == ("not_needed", "frontline")
    assert await outcome("draft") == ("needed", "experts")
    await lead.set_in_flow(["requests", "invoice", "team"], None)
    assert await outcome("draft") == ("needed", "frontline")


async def test_intent_examples_teach_the_draft_alone(lead):
    slang = ["芝麻开门", "芝麻开门吧", "快点芝麻开门", "芝麻芝麻请开门"]
    await lead.set_in_flow(["intents", "human", "examples"], slang)
    assert (await (await lead.playground())("芝麻开门"))["handoff"]["reason"] == "requested"
    assert "handoff" not in await (await lead.playground(target="live"))("芝麻开门")


async def test_the_drawing_has_every_node_at_its_line(lead):
    flow = await lead.get("/flows/draft")
    graph, written = flow["graph"], flow["source"].splitlines()
    assert all(written[node["line"] - 1].startswith(f"  {node['name']}:") for node in graph["nodes"])
    assert {"source": "review", "target": "rejected", "label": "rejected", "kind": "next"} in graph["edges"]
    assert (await lead.get(f"/flows/{graph['version']}/graph"))["edges"] == graph["edges"]


@pytest.mark.parametrize("value", [3, False, None, "007", "yes", "a: b # c", "两\n行\u2028", [], ["长例句" * 9] * 3])
@pytest.mark.parametrize("path", ["limits.misses", "limits.new", "block.list", "block.new.deep", "empty.new", "new"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_setting_changes_one_value_and_keeps_every_comment(path, value, line_end):
    text = "# one\nlimits: {misses: 2} # two\nblock:\n  list:\n    - a # three\n    - b\n\n# four\nempty:\nlast: x"
    changed = with_setting(text.replace("\n", line_end), path.split("."), value)
    found = Source(changed).data
    for part in path.split("."):
        found = found[part]
    assert (found, type(found)) == (value, type(value))
    assert all(f"# {word}" in changed for word in ("one", "two", "three", "four"))


@pytest.mark.parametrize("name", SHIPPED)
def test_a_setting_rewrites_one_line_of_a_shipped_flow(name):
    text = shipped_text(name)
    changed = with_setting(text, ["limits", "misses"], 9)
    assert len(set(text.splitlines()) - set(changed.splitlines())) <= 1
    assert Source(changed).data["limits"]["misses"] == 9


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("value", [["一句"], ["长例句" * 9] * 3])
def test_a_list_set_in_a_shipped_flow_leaves_its_comments_in_order(name, value):
    text = shipped_text(name)
    comments = [line.strip() for line in text.splitlines() if line.lstrip().startswith("#")]
    data = Source(text).data
    for path in (["teams"], ["dispatch"], ["nodes", list(data["nodes"])[-1], "new"]):
        changed = with_setting(text, path, value)
        assert [line.strip() for line in changed.splitlines() if line.lstrip().startswith("#")] == comments


def test_a_setting_that_an_alias_shares_is_left_to_the_text():
    with pytest.raises(Refusal, match="in the text itself"):
        with_setting("a: &same {x: 1}\nb: *same\n", ["a", "x"], 2)
