"""Structural changes to a flow's text."""

import copy
import random
import re

import pytest

from bot.refusal import Refusal
from bot.studio.flow_changes import changed
from bot.wire.flows import FlowChange
from graph.flow.extending import extended, shipped_text
from graph.flow.load import load_flow
from graph.flow.source import Source

AWKWARD = """---
# top
name: x  # beside
list:
- a  # first
# between
- {b: 1}
- c: 1
  d: 2
prose: |
  one # no comment

  two

# heading
empty:
nodes:   # after a key
    # above
    one: {type: reply, say: 'a # b', next: end}
    two:
        type: ask
        only: [a,  # inside
               b]
        next:
            yes: one
"""
EXTENDING = "extends: shop  # ours\nlimits: {misses: 2}\nnodes:\n  # mine\n  mine: {type: reply, say: hi, next: end}\n"
NODE = {"type": "ask", "next": {"complete": "end"}}
VALUES = [3, 4.5, True, "007", "null", "a: b # c", "两\n行", "\\d{4}", "", [], {}, ["长例句" * 9] * 9, [{"a": [1]}]]
VALUES += [
    {"zh": "好，的", "en": "Fine, {x}"},
    {"type": "ask", "next": {"a b": "end"}},
    {"parallel": ["a"], "join": "b"},
]


def put(path, value):
    return FlowChange(path=path.split("."), value=value)


def drop(path):
    return FlowChange(path=path.split("."), remove=True)


def data_of(text):
    return extended(Source(text))


@pytest.mark.parametrize("text", [AWKWARD, AWKWARD.replace("\n", "\r\n"), EXTENDING], ids=["lf", "crlf", "extends"])
def test_the_flow_becomes_exactly_what_was_asked_for(text):
    chance = random.Random(1)
    for _ in range(25):
        now = text
        for _ in range(3):
            wanted = data_of(now)
            holder, path = wanted["nodes"], ["nodes"]
            if "extends" not in text and chance.random() < 0.5:
                holder, path = wanted, []
            while isinstance(holder.get(key := chance.choice([*holder, "new"])), dict) and chance.random() < 0.7:
                holder, path = holder[key], [*path, key]
            if (path, key) == ([], "nodes") or key == "type":
                continue
            if chance.random() < 0.3:
                holder.pop(key, None)
                change = FlowChange(path=[*path, key], remove=True)
            else:
                holder[key] = copy.deepcopy(NODE if path == ["nodes"] else chance.choice(VALUES))
                change = FlowChange(path=[*path, key], value=holder[key])
            now = changed(now, changes=[change])
            assert data_of(now) == wanted
        assert all(comment in now for comment in ("# top", "# heading", "# ours") if comment in text)


def test_only_the_lines_that_differ_are_rewritten():
    text = shipped_text("shop")
    refund = data_of(text)["requests"]["refund"] | {"window_days": 30}
    changes = [put("requests.refund", refund), drop("requests.return_parcel"), put("details.proof.free_text", 4)]
    after = changed(text, changes=changes)
    assert re.findall("#.*", after) == re.findall("#.*", text)
    assert [line for line in after.splitlines() if line not in text.splitlines()] == [
        r"  proof: {label: detail.proof, takes: phone, pattern: '(?<![\d-])\d{4}(?![\d-]| \d)', free_text: 4}",
        "    window_days: 30",
    ]


def test_a_list_keeps_the_comments_of_its_items():
    after = changed(AWKWARD, changes=[put("list", ["z", "a", {"b": 1}])])
    assert "list:\n- z\n- a  # first\n# between\n- {b: 1}\nprose" in after


def test_an_extending_file_holds_only_what_differs():
    refund = data_of(EXTENDING)["requests"]["refund"] | {"team": "experts"}
    del refund["window_days"]
    after = changed(EXTENDING, changes=[put("requests.refund", refund), drop("nodes.mine"), drop("menu")])
    assert Source(after).data == {
        "extends": "shop",
        "limits": {"misses": 2},
        "requests": {"refund": {"team": "experts", "window_days": None}},
        "menu": None,
    }


def test_a_row_that_starts_afresh_with_its_own_title_loses_nothing():
    before = load_flow("extends: shop").tables.requests["repair"]
    after = load_flow(changed("extends: shop", changes=[put("requests.repair.title", "保修")])).tables.requests[
        "repair"
    ]
    assert after == before.model_copy(update={"title": "保修"})


def test_a_case_can_go_first_unless_the_others_are_inherited():
    text = shipped_text("shop")
    first = put("nodes.triage.cases", {"vip": {"tier": "vip"}} | data_of(text)["nodes"]["triage"]["cases"])
    assert list(data_of(changed(text, changes=[first]))["nodes"]["triage"]["cases"]) == list(first.value)
    with pytest.raises(Refusal, match="keep their order"):
        changed("extends: shop", changes=[first])
