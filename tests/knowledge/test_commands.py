import asyncio
import json
import re

import pytest
from typer.testing import CliRunner

from bot.cli.kb import app
from bot.refusal import Refusal
from kb.files.write import Format, write_entries
from tests.kb.making import SHOP, model
from tests.support.clients import until


@pytest.fixture
def kb(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bot.knowledge.embedder.load_embedder", lambda name: model())
    (tmp_path / "faq.xlsx").write_bytes(write_entries(SHOP, Format.XLSX))

    def run(*args, stdin=None):
        done = CliRunner().invoke(app, args, input=stdin, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done

    return run


def test_an_import_reports_on_stdout_and_shows_progress_on_stderr(kb):
    assert (
        "8 added, 0 changed, 0 removed, 0 unchanged, 0 skipped. This was a dry run"
        in kb("import", "faq.xlsx", "--dry-run").stdout
    )
    assert kb("export").stdout == ""
    done = kb("import", "faq.xlsx")
    assert 'added "怎么开发票"' in done.stdout
    assert re.search(r"Embedding (\d+)/\1\n", done.stderr)


def test_match_prints_a_line_for_every_line(kb):
    kb("import", "faq.xlsx")
    lines = kb("match", stdin="能开专票吗\r\n\n推荐一部电影\n".encode() + b"\xff\xfe").stdout.splitlines()
    results = [json.loads(line) for line in lines]
    assert [result["decision"] for result in results] == ["answer", "none", "none", "none"]
    assert results[0]["candidates"][0] == {"question": "怎么开发票", "score": 1.0}
    assert {len(result["candidates"]) for result in results} == {3}


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv", "out.jsonl"])
def test_an_export_fills_another_data_folder_alike(kb, name):
    kb("import", "faq.xlsx")
    kb("export", "--output", name)
    assert "0 added, 0 changed, 0 removed, 8 unchanged" in kb("import", name, "--replace").stdout
    kb("import", name, "--data", "other")
    assert kb("export", "--data", "other").stdout == kb("export", "--format", "jsonl").stdout


def test_the_template_can_be_imported_and_overwrites_nothing(kb):
    kb("template")
    assert "3 added" in kb("import", "faq-template.xlsx").stdout
    with pytest.raises(Refusal, match="exists already"):
        kb("template", "faq.xlsx")


def test_eval_scores_labelled_questions_and_lists_confused_entries(kb, tmp_path):
    kb("import", "faq.xlsx")
    labelled = tmp_path / "asked.tsv"
    labelled.write_text(
        "text\tquestion\n能开专票吗\t怎么开发票\n周末开门吗\t怎么开发票\n推荐一部电影\t\n", encoding="utf-8"
    )
    report = kb("eval", "asked.tsv").stdout
    assert "top1      50.0%" in report
    assert "declined 100.0%" in report
    assert 'as in "周末开门吗"' in report
    assert kb("eval").stdout.startswith("24 questions")
    labelled.write_text("甲\t怎么开发票\n乙\t没有这一条\n", encoding="utf-8")
    with pytest.raises(Refusal, match=r"asked\.tsv, row 2: no entry"):
        kb("eval", "asked.tsv")


def test_words_make_versions_that_can_be_rolled_back(kb):
    kb("import", "faq.xlsx")
    kb("words", "add", "头盔", "脑壳罩")
    assert json.loads(kb("match", stdin="脑壳罩怎么选尺码").stdout)["candidates"][0]["score"] == 1
    kb("words", "remove", "头盔")
    assert (kb("words", "list").stdout, kb("history", "3").stdout) == ("", 'removed the word "头盔"\n')
    kb("rollback", "2")
    assert json.loads(kb("words", "list").stdout)["synonyms"] == ["脑壳罩"]
    assert [line.split("\t")[0] for line in kb("history").stdout.splitlines()] == ["4", "3", "2", "1"]


def test_stale_lists_old_and_expired_entries(kb, tmp_path):
    (tmp_path / "old.csv").write_text("q,a,updated,expires\nold,x,2020-01-02,\nover,x,,2020-03-04\nnew,x,,")
    kb("import", "old.csv")
    assert (
        kb("stale").stdout == "possibly stale, from 2020-01-02\told\told.csv\nexpired after 2020-03-04\tover\told.csv\n"
    )


async def test_a_running_server_answers_from_a_new_import(start_server, tmp_path):
    server = await start_server()
    (tmp_path / "new.csv").write_text("q,a\n自行车轮胎气压打多少,四十到六十。", encoding="utf-8")
    await asyncio.to_thread(server.kefu, "kb", "import", tmp_path / "new.csv")

    async def answered():
        replies = await (await server.customer()).ask("自行车轮胎气压打多少")
        return any(reply["text"] == "四十到六十。" for reply in replies)

    await until(answered)
