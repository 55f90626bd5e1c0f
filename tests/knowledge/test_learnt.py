"""What was added in the console outlives the next upload of the shop's sheet."""

import json

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import text

from bot.flows import versions
from bot.knowledge import store as knowledge
from bot.knowledge.importing import import_reading
from bot.knowledge.reports import import_lines, import_warnings
from bot.settings import Settings
from bot.store import migrate
from bot.store.connect import open_database
from bot.studio import draft, entries, files, history, publishing
from bot.wire.knowledge import EntryEdit, EntryExport, EntryImport
from graph.flow.load import load_flow
from kb.entry import entry_id
from tests.kb.making import read

FLOW = "name: tiny\nstart: hello\nnodes:\n  hello: {type: reply, say: 你好, next: end}\n"
SHEET = "问题,相似问法,答案\n电池保修多久,电池质保几年|电瓶保多久,两年\n"
SHORTER = SHEET.replace("|电瓶保多久", "")
BATTERY, LEARNT = entry_id("电池保修多久"), "电池坏了管不管"


def with_a_flow(db):
    db.write_now(versions.release_from_settings, load_flow(FLOW), FLOW, 0.0)
    return db


@pytest.fixture
def db(tmp_path):
    with open_database(Settings(data=tmp_path)) as opened:
        yield with_a_flow(opened)


def publish(db):
    whole = db.read_now(draft.load)
    db.write_now(publishing.commit, whole, publishing.checked_knowledge(whole, set(whole.items)), None, "", "lead")


def battery(db):
    return db.read_now(draft.current, ("entry", BATTERY))


def by_command(db, sheet, **options):
    return import_reading(db, read("faq.csv", sheet), author="command line", **options)


def by_console(db, sheet, **options):
    report = files.import_file(db, sheet.encode(), EntryImport(name="faq.csv", **options), "lead", "zh")
    publish(db)
    return report


def edit(db, **fields):
    now = battery(db)
    change = EntryEdit(**now.model_dump(exclude={"topics"}) | fields, revision=draft.revision_of(now))
    db.write_now(entries.edit, BATTERY, change, "lead")
    publish(db)


@pytest.fixture(params=[by_command, by_console])
def upload(request, db):
    """Of a store that has the sheet, and has learnt one phrasing since."""
    request.param(db, SHEET)
    db.write_now(entries.add_phrasings, BATTERY, [LEARNT], "lead")
    publish(db)
    return lambda sheet, **options: request.param(db, sheet, **options)


@pytest.mark.parametrize("replace", [False, True])
def test_the_same_sheet_again_changes_nothing(db, upload, replace):
    edit(db, similar=["保几年啊", *battery(db).similar])
    before = db.read_now(knowledge.contents)
    upload(SHEET, replace=replace)
    assert db.read_now(knowledge.contents) == before
    assert battery(db).learnt == ("保几年啊", LEARNT)


def test_a_phrasing_that_the_author_took_out_of_the_sheet_goes(db, upload):
    edit(db, answer="三年")
    upload(SHORTER)
    assert battery(db).similar == ("电池质保几年", LEARNT)


@pytest.mark.parametrize("sheet", [SHEET, "问题,答案\n电池保修多久,两年"])
def test_learnt_phrasings_go_when_that_is_asked_for(db, upload, sheet):
    upload(sheet, drop_learnt=True)
    assert (battery(db).similar, battery(db).learnt) == (("电池质保几年", "电瓶保多久"), ())


def test_an_export_imports_back_unchanged_and_leaves_the_learnt_learnt(db, upload):
    before = battery(db)
    upload(files.export_file(db, EntryExport(format="csv")).decode(), replace=True)
    assert battery(db) == before
    upload(SHEET)
    assert LEARNT in battery(db).similar


@pytest.mark.parametrize("topics", [(), ("price_enquiry",)])
def test_the_leads_link_outlives_an_upload_and_a_client_that_knows_no_topics(db, upload, topics):
    edit(db, topics=topics)
    edit(db, answer="三年")
    upload(SHORTER, replace=True)
    assert battery(db).topics == topics
    edit(db, topics=None)
    assert battery(db).topics is None


def test_what_is_kept_is_named(db):
    by_command(db, SHEET)
    edit(db, similar=[LEARNT])
    assert by_console(db, SHEET).kept_phrasings == [LEARNT]
    assert any(line.startswith(f'kept "{LEARNT}"') for line in import_lines(by_command(db, SHEET), dry_run=False))


@pytest.mark.parametrize(
    ("sheet", "warned"),
    [
        ("问题,答案\n运费多少,十元", True),
        ("问题,答案,英文答案\n运费多少,十元,8 yuan", True),
        ("问题,答案,英文答案\n运费多少,十元,10 yuan", False),
        ("问题,答案,英文答案\n运费多少,十元,", False),
        ("问题,答案,分类\n运费多少,八元,配送", False),
    ],
)
def test_a_new_answer_beside_the_old_english_one_is_warned_of(db, sheet, warned):
    by_command(db, "问题,答案,英文答案\n运费多少,八元,8 yuan")
    report = by_command(db, sheet, dry_run=True)
    for language, words in [("zh", "英文答案"), ("en", "English answer")]:
        shown = files.import_file(db, sheet.encode(), EntryImport(name="a.csv", dry_run=True), "lead", language)
        assert shown.warnings == list(import_warnings(report, language))
        assert [all(part in line for part in (words, "运费多少", "8 yuan")) for line in shown.warnings] == [
            True
        ] * warned


def stored_by_the_first_release(conn):
    """An import, a phrasing from a gap, a second import that adds one, and another phrasing still in the draft."""
    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(migrate.SCRIPTS))
    command.upgrade(config, "0006")
    entry = {"id": BATTERY, "question": "电池保修多久", "answer": "两年", "source": "faq.csv"}
    phrasings = ["电池质保几年", LEARNT, "电瓶保多久", "保几年啊"]
    bodies = [None, *(json.dumps(entry | {"similar": phrasings[:count]}) for count in (1, 2, 3, 4))]
    imported = "command line", "import faq.csv"
    for version, (author, note) in enumerate([imported, ("lead", "import tips"), imported], 1):
        values = {"v": version, "author": author, "note": note, "id": BATTERY}
        conn.execute(text("INSERT INTO kb_versions VALUES (:v, :author, :note, 0)"), values)
        values |= {"before": bodies[version - 1], "after": bodies[version]}
        conn.execute(text("INSERT INTO kb_changes VALUES (:v, 'entry', :id, :before, :after)"), values)
    values = {"id": BATTERY, "live": bodies[3], "drafted": bodies[4]}
    conn.execute(text("UPDATE kb_head SET version = 3"))
    conn.execute(text("INSERT INTO kb_items VALUES ('entry', :id, 1, 3, :live)"), values)
    conn.execute(text("INSERT INTO draft_items VALUES ('entry', :id, 1, :live, :drafted, 'r', '[]', 0)"), values)


@pytest.fixture
def upgraded(store_settings, monkeypatch):
    with monkeypatch.context() as first_release:
        first_release.setattr(migrate, "_upgrade", stored_by_the_first_release)
        open_database(store_settings).close()
    with open_database(store_settings) as opened:
        yield with_a_flow(opened)


def test_an_older_stores_history_tells_what_was_learnt(upgraded):
    publish(upgraded)
    by_command(upgraded, SHORTER)
    assert battery(upgraded).similar == ("电池质保几年", LEARNT, "保几年啊")


def test_an_older_stores_changes_can_still_be_undone(upgraded):
    for version in (3, 2):
        upgraded.write_now(history.undo, "knowledge", version, "lead")
    [entry] = upgraded.read_now(knowledge.contents).entries
    assert (entry.similar, entry.learnt) == (("电池质保几年",), ())
