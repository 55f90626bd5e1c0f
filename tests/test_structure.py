"""What a newcomer relies on: a name means one thing, and the map is true."""

import ast
import re
from collections import defaultdict

from tests.support.server import ROOT

SOURCES = [path for package in ("bot", "graph", "kb") for path in (ROOT / package).rglob("*.py")]


def test_a_class_name_is_used_for_one_thing():
    places = defaultdict(list)
    for path in SOURCES:
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                places[node.name].append(str(path.relative_to(ROOT)))
    assert {name: found for name, found in places.items() if len(found) > 1} == {}


def test_the_code_that_the_docs_point_to_is_there():
    pages = "\n".join(path.read_text(encoding="utf-8") for path in [*ROOT.glob("docs/*.md"), *ROOT.glob("README*.md")])
    paths = re.findall(r"`((?:bot|graph|kb|scripts|tests|widget/src)/[\w./-]+)`", pages)
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []
    for name, path in re.findall(r"`(\w+)` in `((?:bot|graph|kb)/[\w/]+\.py)`", pages):
        assert re.search(rf"\b{name}\b", (ROOT / path).read_text(encoding="utf-8")), (name, path)
