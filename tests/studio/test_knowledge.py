"""Entries, words and canned replies, from the draft to the customer and back."""

import asyncio
import json

import pytest

from tests.support.clients import Refused, refusal

SHEET = "标准问题,相似问法,标准答案\n有没有茶艺课,能学泡茶吗,每周六下午有茶艺课。\n用什么快递,,发云雀速运。\n"


def lines(change, mark):
    return [line["text"] for field in change["fields"] for line in field["lines"] if line["mark"] == mark]


async def test_an_entry_reaches_customers_only_once_published_and_until_undone(lead, colleague, reply_to):
    question, answer = "门店可以带宠物吗", "可以，请牵好绳。"
    added = await lead.post("/entries", question=question, answer=answer)
    await colleague.post(f"/entries/{added['id']}/phrasings", phrasings=["能带狗进店吗", question, "能带狗进店吗？"])
    assert (await lead.entry(question))["similar"] == ["能带狗进店吗"]
    assert (await reply_to(question))["text"] != answer

    assert (await lead.publish(note="宠物"))["live"]
    assert (await reply_to("能带狗进店吗"))["text"] == answer
    assert await lead.items("/draft/changes") == []
    [version] = await lead.items("/history", limit=1)
    assert (version["author"], version["note"], version["added"]) == (f"{lead.name}, {colleague.name}", "宠物", 1)
    [change] = await lead.items(f"/history/knowledge/{version['number']}")
    assert lines(change, "added") == [question, "能带狗进店吗", answer]

    await colleague.undo_latest("knowledge")
    assert (await reply_to(question))["text"] != answer
    assert (await lead.items("/history", limit=1))[0]["author"] == colleague.name


async def test_of_editors_who_save_at_once_one_wins_and_the_rest_are_told(lead):
    entry = await lead.entry("运费怎么算")
    saves = (lead.put(f"/entries/{entry['id']}", **entry | {"answer": f"第{n}版"}) for n in range(6))
    outcomes = await asyncio.gather(*saves, return_exceptions=True)
    [saved] = [outcome for outcome in outcomes if isinstance(outcome, dict)]
    assert [outcome.code for outcome in outcomes if outcome is not saved] == ["conflict"] * 5
    assert await refusal(lead.delete(f"/entries/{entry['id']}", revision=entry["revision"])) == "conflict"
    [change] = await lead.items("/draft/changes")
    assert (lines(change, "removed"), lines(change, "added")) == ([entry["answer"]], [saved["answer"]])


async def test_nobody_publishes_or_discards_a_change_that_they_have_not_seen(lead, colleague):
    await lead.edit_entry("运费怎么算", answer="全场包邮。")
    seen = (await lead.get("/draft"))["revision"]
    await colleague.edit_entry("用什么快递", answer="还没定。")
    assert await refusal(lead.post("/draft/publish", revision=seen)) == "conflict"
    assert await refusal(lead.delete("/draft", revision=seen)) == "conflict"
    assert (await lead.get("/draft"))["entries"] == 2


async def test_an_upload_is_previewed_and_then_does_exactly_that(lead, colleague):
    content = SHEET.encode("gb18030")
    preview = await lead.upload("问答.csv", content, dry_run=True)
    assert (preview["added"], preview["changed"], preview["removed"]) == (1, 1, 0)
    assert [change["title"] for change in preview["changes"]] == ["有没有茶艺课", "用什么快递"]
    assert (await lead.get("/draft"))["entries"] == 0

    await colleague.edit_entry("用什么快递", answer="还没定。")
    assert await refusal(lead.upload("问答.csv", content, revision=preview["revision"])) == "conflict"
    preview = await lead.upload("问答.csv", content, dry_run=True)
    await lead.upload("问答.csv", content, revision=preview["revision"])
    assert {entry["answer"] for entry in await lead.items("/entries", show="drafted")} == {
        "每周六下午有茶艺课。",
        "发云雀速运。",
    }


async def test_a_bad_file_is_refused_in_the_command_lines_words(lead, studio, tmp_path):
    (path := tmp_path / "问答.csv").write_text(SHEET + "没有答案的问题,,\n", encoding="utf-8")
    with pytest.raises(Refused, match="bad_file") as refused:
        await lead.upload(path.name, path.read_bytes())
    printed = (await asyncio.to_thread(studio.kefu, "kb", "import", path, "--dry-run", check=False)).stderr
    assert str(refused.value).removeprefix("bad_file: ") in printed
    assert (await lead.get("/draft"))["entries"] == 0
    report = await lead.upload(path.name, path.read_bytes(), skip_bad_rows=True)
    assert (report["added"], report["skipped"]) == (1, 1)


@pytest.mark.parametrize("kind", ["xlsx", "csv", "jsonl"])
async def test_a_download_uploads_again_as_no_change(lead, kind):
    await lead.post("/entries", question="=1+1 等于几", answer="0012345678901234567890")
    content = await lead.get("/entries/export", format=kind)
    report = await lead.upload(f"faq.{kind}", content, dry_run=True, replace=True)
    assert (report["added"], report["changed"], report["removed"]) == (0, 0, 0)
    assert report["unchanged"] == (await lead.get("/entries"))["total"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"question": " ", "answer": "有"}, "bad_entry"),
        ({"question": "有答案吗"}, "bad_entry"),
        ({"question": "运费怎么算？", "answer": "免费"}, "duplicate_question"),
        ({"question": "长" * 1001, "answer": "有"}, "bad_entry"),
        ({"question": "活动", "answer": "有", "valid_from": "2030-02-01", "valid_until": "2030-01-01"}, "bad_entry"),
        ({"question": "空\x00字符", "answer": "有"}, "invalid"),
    ],
)
async def test_a_bad_entry_is_refused_and_leaves_no_draft(lead, fields, code):
    assert await refusal(lead.post("/entries", **fields)) == code
    assert await refusal(lead.publish()) == "nothing_to_publish"


async def test_no_two_entries_get_one_question_even_by_rewording(lead):
    assert await refusal(lead.edit_entry("用什么快递", question="运费怎么算")) == "duplicate_question"
    await lead.edit_entry("用什么快递", question="快递是哪一家")
    assert await refusal(lead.post("/entries", question="快递是哪一家", answer="云雀")) == "duplicate_question"


async def test_pages_of_entries_add_up_to_the_whole(lead):
    whole, found, page = await lead.items("/entries", limit=200), [], {"next": "0"}
    while "next" in page:
        page = await lead.get("/entries", limit=7, cursor=page["next"])
        found += page["items"]
    assert found == whole
    assert len(found) == page["total"] > 7


async def test_a_synonym_changes_what_the_draft_matches(lead):
    question = "嘟噜噜怎么算"
    assert (await (await lead.playground())(question))["replies"][0]["kind"] != "answer"
    word = await lead.post("/words", text="运费", synonyms=["嘟噜噜"])
    [reply] = (await (await lead.playground())(question))["replies"]
    assert reply["entry_id"] == (await lead.entry("运费怎么算"))["id"]
    assert await refusal(lead.post("/words", text="别的", synonyms=["嘟噜噜"])) == "duplicate_word"
    assert await lead.get(f"/words/{word['id']}") == word
    await lead.delete(f"/words/{word['id']}", revision=word["revision"])
    assert await lead.items("/draft/changes") == []


async def test_a_canned_reply_has_an_author_a_difference_and_a_rollback(lead, colleague):
    reply = await lead.post("/canned", shortcut="稍等", text="请稍等。")
    path = f"/canned/{reply['id']}"
    await colleague.put(path, **reply | {"text": "马上来。"})
    assert await refusal(lead.put(path, **reply | {"text": "等着。"})) == "conflict"
    assert await refusal(lead.delete(path, revision=reply["revision"])) == "conflict"
    edit, addition = await lead.items("/history", subject="canned", limit=2)
    assert (edit["author"], addition["author"]) == (colleague.name, lead.name)
    [change] = await lead.items(f"/history/canned/{edit['number']}")
    assert (lines(change, "removed"), lines(change, "added")) == (["请稍等。"], ["马上来。"])
    assert await refusal(lead.post(f"/history/canned/{addition['number']}/undo")) == "changed_since"
    await lead.undo_latest("canned")
    assert [one["text"] for one in await lead.items("/canned") if one["id"] == reply["id"]] == ["请稍等。"]


async def test_a_chosen_topic_goes_through_the_draft_and_into_no_export(lead):
    [topic, *_] = await lead.items("/topics")
    entry = await lead.post("/entries", question="嘟噜噜", answer="有。")
    assert await refusal(lead.post(f"/entries/{entry['id']}/topics", topic="no such")) == "bad_entry"
    linked = await lead.post(f"/entries/{entry['id']}/topics", topic=topic["id"])
    assert (await lead.get("/topics/links"))["links"][entry["id"]] == linked["topics"] == [topic["id"]]
    exported = json.loads((await lead.get("/entries/export", format="jsonl")).splitlines()[-1])
    assert (exported["question"], exported["similar"]) == ("嘟噜噜", [])

    older_client = {"question": "嘟噜噜", "answer": "没有。", "revision": linked["revision"]}
    assert (await lead.put(f"/entries/{entry['id']}", **older_client))["topics"] == [topic["id"]]
    await lead.edit_entry("嘟噜噜", topics=[])
    assert entry["id"] not in (await lead.get("/topics/links"))["links"]
