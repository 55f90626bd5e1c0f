from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from bot.knowledge import edits
from bot.knowledge import store as knowledge
from bot.knowledge.importing import import_files, import_reading
from bot.knowledge.live import LiveKnowledge
from bot.refusal import Refusal
from kb.match import Decision
from kb.words import Word
from tests.kb.making import Counting, entry, read
from tests.support.knowledge import save_entry

FAQ = "问题,相似问法,答案,关键词\n电池保修多久,电池质保几年,两年,电池\n门店几点开门,营业时间,九点,\n"


@pytest.fixture
def put(store):
    def put(content, name="faq.csv", **options):
        return import_reading(store, read(name, content), **{"author": "tester", **options})

    return put


def answers(store):
    return {each.question: each.answer for each in store.read_now(knowledge.contents).entries}


def counts(report):
    return len(report.merge.added), len(report.merge.changed), len(report.merge.removed), report.merge.unchanged


def test_an_import_changes_nothing_when_repeated_even_under_another_name(store, put):
    assert (counts(first := put(FAQ)), first.version) == ((2, 0, 0, 0), 1)
    before = store.read_now(knowledge.contents)
    assert counts(put(FAQ, "copy.csv")) == (0, 0, 0, 2)
    assert store.read_now(knowledge.contents) == before
    assert {each.source for each in before.entries} == {"faq.csv"}


def test_an_update_keeps_the_fields_that_its_file_has_no_column_for(store, put):
    put(FAQ)
    assert counts(put("q,a\n电池保修多久？,三年\n能试骑吗,能")) == (1, 1, 0, 0)
    battery, hours, _ = store.read_now(knowledge.contents).entries
    assert (battery.answer, battery.similar, battery.keywords) == ("三年", ("电池质保几年",), ("电池",))
    assert hours.answer == "九点"


def test_replace_leaves_exactly_the_file_and_a_dry_run_leaves_everything(store, put):
    put(FAQ)
    assert counts(put("q,a\n电池保修多久,两年", replace=True, dry_run=True)) == (0, 1, 1, 0)
    assert store.read_now(knowledge.current_version) == 1
    put("q,a\n电池保修多久,两年", replace=True)
    assert [each.phrasings for each in store.read_now(knowledge.contents).entries] == [("电池保修多久",)]


def test_one_bad_file_keeps_all_the_files_out(store, tmp_path):
    (tmp_path / "good.csv").write_text(FAQ, encoding="utf-8")
    with pytest.raises(Refusal, match=r"gone\.csv: it cannot be read"):
        import_files(store, [tmp_path / "good.csv", tmp_path / "gone.csv"])
    assert answers(store) == {}


def test_a_phrasing_that_two_entries_claim_is_reported_across_imports(put):
    put(FAQ)
    shared = put("问题,相似问法,答案\n客服几点上班,营业时间？,八点").shared
    assert [{each.question for each in owners} for owners in shared.values()] == [{"门店几点开门", "客服几点上班"}]


def test_a_document_imported_again_loses_its_old_passages_and_nothing_else(store, put):
    put(FAQ)
    put("# 政策\n## 退货\n七天。\n## 换货\n十五天。", "policy.md")
    assert counts(put("# 政策\n## 退货\n十天。", "policy.md")) == (0, 1, 1, 0)
    assert answers(store) == {"电池保修多久": "两年", "门店几点开门": "九点", "政策 › 退货": "十天。"}


def test_an_entry_keeps_its_files_update_time_until_it_is_changed(store, put):
    put("q,a,更新时间\n甲,一,2020-01-02\n乙,二,2020-01-02")
    put("q,a,更新时间\n甲,一,2020-01-02\n乙,三,2020-01-02")
    today = datetime.now(UTC).date()
    assert [each.is_stale(today) for each in store.read_now(knowledge.contents).entries] == [True, False]


def test_imports_at_the_same_time_all_land(store, put):
    with ThreadPoolExecutor(4) as pool:
        versions = [report.version for report in pool.map(put, [f"q,a\n问{n},答\n共有,答" for n in range(4)])]
    assert sorted(versions) == [1, 2, 3, 4]
    assert len(answers(store)) == 5


def test_a_renamed_entry_keeps_its_id_and_frees_its_old_question(store, put):
    battery = put(FAQ).merge.added[0]
    with pytest.raises(Refusal, match="another entry already has"):
        edits.check_edited_entry(
            battery.model_copy(update={"question": "门店几点开门？"}),
            battery,
            lambda: store.read_now(knowledge.contents).entries,
        )
    store.write_now(save_entry, battery.model_copy(update={"question": "电芯保几年"}), "editor")
    report = put("q,a\n电芯保几年,五年\n电池保修多久,两年")
    assert (report.merge.changed[0][1].id, counts(report)) == (battery.id, (1, 1, 0, 0))
    assert len(answers(store)) == 3


def test_history_tells_who_changed_what_and_a_rollback_restores_it(store, put):
    put(FAQ)
    first = store.read_now(knowledge.contents)
    put("q,a\n电池保修多久,三年\n能试骑吗,能", replace=True, author="editor")
    store.write_now(edits.save_word, Word(text="电池", synonyms=("电瓶",)), "editor")
    assert store.write_now(edits.roll_back, 1, "admin") == 4
    now = store.read_now(knowledge.contents)
    assert (set(now.entries), now.words) == (set(first.entries), [])
    history = [(each.author, each.added, each.changed, each.removed) for each in store.read_now(knowledge.versions)]
    assert history == [("admin", 1, 1, 2), ("editor", 1, 0, 0), ("editor", 1, 1, 1), ("tester", 2, 0, 0)]
    assert [(a.answer, b.answer) for a, b in store.read_now(knowledge.difference, 1, 2) if a and b] == [
        ("两年", "三年")
    ]


def test_a_synonym_belongs_to_one_word(store):
    store.write_now(edits.extend_word, "电池", ["电瓶"], False, "editor")
    with pytest.raises(Refusal, match='"电瓶" already belongs to "电池"'):
        store.write_now(edits.extend_word, "电源", ["電瓶"], False, "editor")


def test_a_change_is_picked_up_clears_the_cache_and_embeds_only_what_is_new(store, store_settings, put):
    put(FAQ)
    live = LiveKnowledge(store, store_settings, counting := Counting())
    assert (live.refresh(), live.refresh(), live.cached("营业时间")) == (True, False, None)
    first = live.match("营业时间")
    assert (live.cached("营业时间"), first.version) == (first, 1)
    counting.texts.clear()
    put("q,a\n门店几点开门,十点")
    assert live.refresh()
    assert (counting.texts, live.cached("营业时间")) == (["十点"], None)
    second = live.match("营业时间")
    assert (second.candidates[0].entry.answer, second.version) == ("十点", 2)


def test_an_import_leaves_a_server_nothing_to_embed_until_the_model_changes(store, store_settings, put):
    put(FAQ, embedder=Counting)
    same, other = Counting(), Counting("another model")
    for embedder in (same, other):
        LiveKnowledge(store, store_settings, embedder).refresh()
    assert same.texts == []
    assert "电池质保几年" in other.texts


def test_a_start_with_much_to_embed_serves_keywords_first(store, store_settings, put, monkeypatch):
    monkeypatch.setattr("bot.knowledge.live._MOST_EMBEDDED_AT_START", 3)
    put(FAQ)
    live = LiveKnowledge(store, store_settings, counting := Counting())
    live.refresh()
    assert (live.match("营业时间").decision, counting.texts) == (Decision.ANSWER, [])
    assert live.refresh()
    assert "营业时间" in counting.texts


def test_a_promotion_ends_at_midnight_with_no_new_version(store, store_settings, monkeypatch):
    live = LiveKnowledge(store, store_settings, None)
    today = live.today()
    store.write_now(save_entry, entry("店庆打几折", "九折", valid_until=today), "editor")
    assert live.match("店庆打几折").decision is Decision.ANSWER
    monkeypatch.setattr(live, "today", lambda: today.fromordinal(today.toordinal() + 1))
    assert live.refresh()
    assert live.match("店庆打几折").decision is Decision.NONE
