"""`kefu flow` and `kefu chat`, on the examples in the manual."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.support.server import KEFU

MANUAL = Path(__file__).parents[2] / "docs" / "flows.md"


@pytest.fixture
def kefu(tmp_path):
    """Runs in a data folder that holds each of the manual's examples that names its file."""
    examples = re.findall(r"```\w+\n(# ([\w.]+\.\w+)\n.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    for text, name in examples:
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(*args, stdin=""):
        return subprocess.run([KEFU, *args, "--data", "."], cwd=tmp_path, input=stdin, capture_output=True, text=True)

    return run


def test_the_manuals_request_plugin_and_conversations_work_and_a_wrong_one_is_named(kefu, tmp_path):
    wrong = "- name: wrong\n  steps:\n    - say: 你好\n    - say: 谢谢\n      expect: {kind: ticket}\n"
    (tmp_path / "wrong.yaml").write_text(wrong, encoding="utf-8")
    done = kefu("flow", "test", "cases.yaml", "wrong.yaml")
    assert done.stdout.startswith("wrong.yaml:4: wrong: expected a reply of kind ticket, got text"), done
    assert done.stdout.endswith("3 of 4 conversations passed\n") and done.returncode == 1


def test_check_names_the_file_and_line(kefu, tmp_path):
    (tmp_path / "bad.yaml").write_text("extends: shop\nnodes:\n  faq:\n    next: {unknown: faq}\n")
    done = kefu("flow", "check", "bad.yaml")
    assert done.returncode and done.stderr.startswith("kefu: bad.yaml:3: unbounded loop: faq -> faq")


def test_check_warns_of_a_request_with_no_examples_and_fails_only_when_strict(kefu, tmp_path):
    (tmp_path / "mute.yaml").write_text("extends: shop\nrequests:\n  engrave: {intent: consult, title: engraving}\n")
    done = kefu("flow", "check", "mute.yaml")
    assert done.stderr.startswith("mute.yaml:3: warning: request `engrave` has no examples")
    assert (done.returncode, "sound" in done.stdout) == (0, False)
    assert kefu("flow", "check", "mute.yaml", "--strict").returncode == 1


def test_a_plugin_that_fails_is_named_without_a_traceback(kefu, tmp_path):
    (tmp_path / "my_nodes.py").write_text("import nothing_of_the_kind")
    done = kefu("flow", "check")
    assert done.returncode and "my_nodes.py" in done.stderr and "Traceback" not in done.stderr


def test_show_draws_the_flow_in_use(kefu):
    assert "days_since_order" in kefu("flow", "show").stdout


def test_chat_plays_the_customer_and_the_agent(kefu):
    done = kefu("chat", "--flow", "shop", "--trace", stdin="帮我退钱\n7731900245\n/approve 好\n/approve\n")
    assert re.findall(r"^\[(\w+)]", done.stdout, re.MULTILINE) == ["ask", "ticket", "ticket", "choices"], done
    assert "triage (condition): request" in done.stdout and "(no ticket awaits a decision)" in done.stdout


def test_check_and_chat_know_the_manuals_side_flows(kefu, tmp_path):
    [sides] = re.findall(r"```toml\n(\[\[flow.side.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    late = '[[flow.side]]\nname = "late"\nuse = "shop"\nwhere = "Shop.Example.com/cart"\n'
    (tmp_path / "kefu.toml").write_text(sides + late)
    (tmp_path / "global.yaml").write_text("extends: shop\ntexts: {zh: {talk.greeting: Welcome abroad}}")
    done = kefu("flow", "check")
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["shop", "help,", "global,", "late,"], done
    assert "late never runs on shop.example.com/cart, because global comes first" in done.stderr
    assert "Welcome abroad" in kefu("chat", "--page", "https://www.shop.example.com/", stdin="你好\n").stdout
