"""The studio's units of work, on each database."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from types import SimpleNamespace

import pytest

from bot.flows import split, versions
from bot.knowledge import edits
from bot.knowledge import store as knowledge
from bot.refusal import Refusal
from bot.staff import canned
from bot.studio import (
    cases,
    draft,
    entries,
    experiments,
    files,
    flow_edits,
    history,
    playground,
    publishing,
    releases,
    replay,
    words,
)
from bot.studio.results import results
from bot.wire.draft import HistoryQuery
from bot.wire.experiments import ExperimentNew
from bot.wire.flows import FlowEdit
from bot.wire.knowledge import EntryEdit, EntryFields, EntryImport, EntryQuery, WordEdit, WordFields, WordQuery
from bot.wire.paging import PageQuery
from bot.wire.staff import CannedText
from bot.wire.trials import CaseNew, ReplayRequest, TrialStart
from graph.flow.load import load_flow
from graph.state.turn import Customer
from kb.entry import Entry
from tests.support.knowledge import save_entry

TODAY, PAGE = date(2030, 1, 1), PageQuery()
CONTROL = "name: tiny\nstart: hello\nnodes:\n  hello: {type: reply, say: 你好, next: end}\n"
VARIANT = CONTROL.replace("你好", "您好")


@pytest.fixture
def db(store):
    store.write_now(versions.release_from_settings, load_flow(CONTROL), CONTROL, time.time())
    store.write_now(save_entry, Entry(id="fee", question="运费", answer="八元"), "command line")
    return store


def publish(db):
    whole = db.read_now(draft.load)
    flow = load_flow(whole.source) if draft.FLOW in whole.items else None
    db.write_now(publishing.commit, whole, publishing.checked_knowledge(whole, set(whole.items)), flow, "", "lead")


def answer_with(db, answer, revision=None):
    revision = revision or db.read_now(entries.get, "fee", TODAY).revision
    db.write_now(entries.edit, "fee", EntryEdit(question="运费", answer=answer, revision=revision), "lead")


def draft_flow(db, source):
    edit = FlowEdit(source=source, revision=draft.revision_of(db.read_now(draft.current, draft.FLOW)))
    db.write_now(flow_edits.save, edit, source, flow := load_flow(source), "lead")
    return flow.version


def live_answers(db):
    return [entry.answer for entry in db.read_now(knowledge.contents).entries]


def test_a_draft_of_every_kind_is_published_and_undone(db):
    answer_with(db, "包邮")
    files.import_file(db, "问题,答案\n发票,可以开\n".encode(), EntryImport(name="a.csv"), "lead", "zh")
    word = db.write_now(words.add, WordFields(text="邮费", synonyms=["邮资"]), "lead")
    db.write_now(words.edit, word.id, WordEdit(text="运费", synonyms=["邮资"], revision=word.revision), "lead")
    version = draft_flow(db, VARIANT)
    assert db.read_now(entries.search, EntryQuery(show="drafted"), TODAY).total == 2
    assert len(db.read_now(publishing.changes, PAGE).items) == 4
    publish(db)
    assert (live_answers(db), db.read_now(releases.live).version) == (["包邮", "可以开"], version)
    assert [word.text for word in db.read_now(words.search, WordQuery()).items] == ["运费"]

    for subject in ("knowledge", "flow"):
        listed = db.read_now(history.listed, HistoryQuery(subject=subject, limit=1))
        assert db.read_now(history.listed, HistoryQuery(subject=subject, cursor=listed.next)).next is None
        assert db.read_now(history.differences, subject, listed.items[0].number, PAGE).items
        db.write_now(history.undo, subject, listed.items[0].number, "lead")
    assert (live_answers(db), db.read_now(releases.live).source) == (["八元"], CONTROL)


@pytest.mark.parametrize("shipped", [False, True], ids=["restart", "upgrade"])
def test_a_published_flow_outlives_a_restart_and_an_upgrade(db, shipped):
    draft_flow(db, VARIANT)
    publish(db)
    at_start = CONTROL.replace("你好", "早") if shipped else CONTROL
    db.write_now(versions.release_from_settings, load_flow(at_start), at_start, time.time(), shipped)
    assert db.read_now(releases.live).source == VARIANT


def test_of_simultaneous_saves_exactly_one_is_taken(db):
    seen = db.read_now(entries.get, "fee", TODAY).revision
    with ThreadPoolExecutor(6) as pool:
        saves = [pool.submit(answer_with, db, str(number), seen) for number in range(6)]
    assert sorted(save.exception().code if save.exception() else "" for save in saves) == ["", *["conflict"] * 5]


@pytest.mark.parametrize(("settle", "answer"), [(draft.keep, "草稿"), (draft.discard, "命令行")])
def test_a_live_change_under_the_draft_must_be_settled_before_publishing(db, settle, answer):
    answer_with(db, "草稿")
    db.write_now(save_entry, Entry(id="fee", question="运费", answer="命令行"), "command line")
    with pytest.raises(Refusal, match="keep or discard"):
        publish(db)
    [change] = db.read_now(publishing.changes, PAGE).items
    assert change.conflict
    assert db.read_now(publishing.summary, False).conflicts == 1
    assert [line.text for line in change.fields[0].lines] == ["命令行", "草稿"]
    db.write_now(settle, ("entry", "fee"), change.revision)
    publish(db)
    assert live_answers(db) == [answer]


def test_keeping_a_removal_that_is_already_live_leaves_nothing(db):
    db.write_now(entries.remove, "fee", db.read_now(entries.get, "fee", TODAY).revision, "lead")
    db.write_now(edits.remove, Entry, "fee", "command line")
    [change] = db.read_now(publishing.changes, PAGE).items
    db.write_now(draft.keep, ("entry", "fee"), change.revision)
    assert db.read_now(publishing.changes, PAGE).items == []


def test_an_undo_never_overwrites_a_later_change(db):
    for answer in ("第二版", "第三版"):
        answer_with(db, answer)
        publish(db)
    with pytest.raises(Refusal, match="changed since"):
        db.write_now(history.undo, "knowledge", 2, "lead")
    for number in (3, 2):
        db.write_now(history.undo, "knowledge", number, "lead")
    assert live_answers(db) == ["八元"]


def test_a_question_that_was_reworded_away_can_be_added_again(db):
    added = db.write_now(entries.add, EntryFields(question="发票", answer="一"), "lead")
    edit = EntryEdit(question="收据", answer="一", revision=db.read_now(entries.get, added, TODAY).revision)
    db.write_now(entries.edit, added, edit, "lead")
    db.write_now(entries.add, EntryFields(question="发票", answer="二"), "lead")
    publish(db)
    assert live_answers(db) == ["八元", "一", "二"]


def test_a_removed_canned_reply_comes_back(db):
    reply = db.write_now(canned.add, CannedText(shortcut="hi", text="您好"), "lead")
    db.write_now(canned.remove, reply.id, reply.revision, "agent")
    latest = db.read_now(history.listed, HistoryQuery(subject="canned")).items[0]
    assert (latest.author, latest.removed) == ("agent", 1)
    db.write_now(history.undo, "canned", latest.number, "lead")
    assert "您好" in [one.text for one in db.read_now(canned.every)]


def test_playgrounds_cases_and_recent_conversations_are_read(db):
    with pytest.raises(Refusal, match="nothing to save"):
        db.write_now(cases.add, CaseNew(name="空", playground_id=db.write_now(playground.begin, TrialStart())), "lead")
    assert db.read_now(cases.listed, PAGE).items == []
    assert db.read_now(replay.recent, ReplayRequest(of="conversations", cursor="1.5_a")) == ([], None)


async def test_a_customer_keeps_their_side_across_conversations_and_signing_in(db):
    new = ExperimentNew(name="试", variant=draft_flow(db, VARIANT), share=20)
    experiment = db.write_now(experiments.start, new, VARIANT, "lead")

    async def side(conversation, customer=None):
        turn = SimpleNamespace(conversation_id=conversation, customer=Customer(id=customer), history=())
        return await split.version_for(db, experiment, turn)

    for number in range(8):
        as_guest = await side(f"first-{number}")
        assert await side(f"first-{number}", f"buyer-{number}") == as_guest
        assert await side(f"second-{number}", f"buyer-{number}") == as_guest
    counted = db.read_now(results, experiment)
    assert counted.control.conversations + counted.variant.conversations == 16
    fixed = experiment.model_copy(update={"started_at": 0.0})
    assert 1850 < sum(split.drawn(fixed, str(number)) == new.variant for number in range(10_000)) < 2150


async def test_an_experiment_ends_when_a_changed_file_replaces_its_control(db):
    new = ExperimentNew(name="试", variant=draft_flow(db, VARIANT))
    db.write_now(experiments.start, new, VARIANT, "lead")
    changed = CONTROL.replace("你好", "早")
    db.write_now(versions.release_from_settings, load_flow(changed), changed, time.time())
    assert await split.under_way(db) is None
    assert [one.status for one in db.read_now(experiments.listed, PAGE).items] == ["superseded"]
