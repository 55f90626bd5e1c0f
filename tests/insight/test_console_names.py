"""The console and the exports have words, in both languages, for every code that the shipped flows can send."""

import re
from pathlib import Path
from typing import get_args

import pytest

from bot.texts import section
from graph.dialogue.commands import Command
from graph.flow.extending import SHIPPED, shipped_text
from graph.flow.load import load_flow
from graph.lang.catalogue import catalogue
from graph.nodes.builtin import BUILT_IN
from graph.reading import Act

CONSOLE = Path(__file__).parents[2] / "widget/src/console"
FLOWS = [load_flow(shipped_text(name)) for name in SHIPPED]
REASONS = {node.reason for flow in FLOWS for node in flow.nodes.values() if node.name == "handoff"}
CODES = {
    ("text/codes", "reasons"): REASONS,
    ("text/codes", "detailNames"): set(FLOWS[0].tables.details),
    ("studio/text/editing", "nodeTypes"): {*BUILT_IN, "understand", "interpret", "router"},
    ("studio/text/editing", "textGroups"): {key.partition(".")[0] for key in catalogue("zh")},
    ("insight/text/why", "commands"): {one.model_fields["command"].default for one in get_args(get_args(Command)[0])},
    ("insight/text/why", "acts"): set(Act),
}


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_code_has_a_name(language):
    unnamed = {"exports": REASONS - section(language, "reasons").keys()}
    for (file, table), codes in CODES.items():
        source = (CONSOLE / f"{file}.{language}.ts").read_text(encoding="utf-8")
        names = re.search(rf"^  {table}: {{(.*?)}}", source, re.S | re.M)[1]
        unnamed[table] = codes - set(re.findall(r"(\w+): ", names))
    assert {table: codes for table, codes in unnamed.items() if codes} == {}
