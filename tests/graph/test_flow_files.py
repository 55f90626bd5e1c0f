"""Reading and checking a flow."""

import textwrap

import pytest

from graph.engine.conditions import Condition
from graph.flow.diagram import mermaid
from graph.flow.extending import SHIPPED, shipped_text
from graph.flow.faults import FlowInvalid
from graph.flow.load import load_flow, restore_flow
from graph.flow.source import Source
from graph.lang.catalogue import PLACEHOLDER, catalogue
from graph.tools import ToolSpec

TOOLS = {"stock": ToolSpec(name="stock"), "pay": ToolSpec(name="pay", writes=True)}


def problems(text):
    with pytest.raises(FlowInvalid) as raised:
        load_flow(textwrap.dedent(text).lstrip("\n"), tools=TOOLS)
    return [(problem.line, problem.message) for problem in raised.value.problems]


def with_nodes(*lines):
    """The first node is on line 4."""
    return "name: x\nstart: a\nnodes:\n" + "".join(f"  {line}\n" for line in lines)


SAYS = "a: {type: reply, say: hi, next: b}"
FORKS = "a: {type: condition, next: {parallel: [b, c], join: d, merge: last}}"
JOINS = ("c: {type: reply, say: hi, next: d}", "d: {type: reply, say: hi, next: end}")


@pytest.mark.parametrize(
    ("nodes", "line", "message"),
    [
        ((SAYS, "b: {type: repyl}"), 5, "unknown node type `repyl`; did you mean `reply`?"),
        ((SAYS, "b:", "  type: reply", "  say: hi", "  next: nowhere"), 8, "unknown node `nowhere`"),
        ((SAYS, "b: {type: reply, say: hi}"), 5, "dead end: `b` has no `next`"),
        ((SAYS, "b: {type: review, next: {approved: end}}"), 5, "dead end: `b` has no edge for `rejected`"),
        ((SAYS, "b: {type: condition, cases: {x: {sure: true}}, next: {x: end}}"), 5, "no edge for `default`"),
        ((SAYS, "b: {type: miss, next: {sad: end, default: end}}"), 5, "unknown outcome `sad`; did you mean `said`?"),
        (("a: {type: reply, say: hi, next: a}",), 4, "unbounded loop: a -> a"),
        (("a: {type: reply, say: hi, next: a, max_visits: 2, on_failure: a}",), 4, "unbounded loop"),
        ((SAYS, "b: {type: reply, sya: hi, say: hi, next: end}"), 5, "`nodes.b.sya` is not a known key"),
        ((SAYS, "b: {type: reply, next: end}"), 5, "`nodes.b.say` is missing"),
        ((SAYS, "b: {type: reply, say: talk.greting, next: end}"), 5, "did you mean `talk.greeting`?"),
        ((SAYS, "b: {type: reply, say: 'hi {ticket.referense}', next: end}"), 5, "did you mean `ticket.reference`?"),
        ((SAYS, "b: {type: condition, cases: {x: {intent: refnud}}, next: end}"), 5, "unknown intent `refnud`"),
        ((SAYS, "b: {type: tool, tool: stok, next: end}"), 5, "unknown tool `stok`"),
        ((SAYS, "b: {type: reason, tools: pay, next: end}"), 5, "unknown read-only tool `pay`"),
        ((SAYS, "b: {type: ask, details: size, next: end}"), 5, "unknown detail `size`"),
        ((SAYS, SAYS), 5, "`a` is written twice"),
        ((SAYS, "b: [unclosed"), 6, "not valid YAML"),
        ((FORKS, "b: {type: tool, tool: pay, next: d}", *JOINS), 5, "cannot be in a parallel branch"),
        ((FORKS, "b: {type: reply, say: hi, next: end}", *JOINS), 5, "ends a parallel branch of `a` before `d`"),
        (("a: {type: condition, next: {parallel: [a, a]}}",), 4, "join` is missing"),
    ],
)
def test_a_fault_is_named_with_its_line(nodes, line, message):
    ((found_line, found),) = problems(with_nodes(*nodes))
    assert message in found and found_line == line


@pytest.mark.parametrize("text", ["", "just words", "- a\n- b", "name: x", "extends: nothing", "a: &a [*a]", "a: \x00"])
def test_what_is_not_a_flow_is_refused_in_words(text):
    assert problems(text)[0][0] == 1


def test_aliases_cannot_blow_a_small_file_up():
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x]"]
    lines += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]" for n in range(1, 12)]
    assert "too often repeated" in problems("\n".join(lines))[0][1]


def test_a_fault_in_an_extension_has_the_extensions_line():
    text = """
        extends: shop
        requests:
          refund:
            team: finance
    """
    assert problems(text) == [(4, "unknown team `finance`")]


def test_an_extension_merges_rows_and_can_remove_one():
    flow = load_flow("extends: shop\nrequests: {refund: {team: experts}, exchange: null}")
    assert flow.request("refund").team == "experts" and flow.request("refund").needs == ("order",)
    assert flow.request("exchange") is None


def test_ids_and_words_stay_text():
    text = "{yes: no, id: 007, long: 9007199254740993123, day: 2025-01-02, price: 9.90, n: 3, f: False}"
    assert list(Source(text).data.items()) == [
        ("yes", "no"), ("id", "007"), ("long", "9007199254740993123"), ("day", "2025-01-02"), ("price", "9.90"),
        ("n", 3), ("f", False),
    ]  # fmt: skip


def test_a_version_changes_with_a_prompt_and_not_with_a_comment():
    plain = load_flow("extends: shop")
    assert load_flow("# a comment\nextends:   shop").version == plain.version
    assert load_flow("extends: shop\nprompts: {reply: {role: You are terse.}}").version != plain.version
    assert plain.document["prompts"]["reply"]["constraints"]
    assert restore_flow(plain.document).version == plain.version


@pytest.mark.parametrize(
    ("written", "holds"),
    [
        ({"amount": {"at_least": 100, "below": 200}}, True),
        ({"amount": {"below": 100}}, False),
        ({"missing": {"below": 100}}, False),
        ({"state": ["paid", "shipped"], "missing": {"present": False}}, True),
        ({"state": {"not": "paid"}}, False),
        ([{"state": "unpaid"}, {"state": {"contains": "AI"}}], True),
        ({"sure": False}, True),
    ],
)
def test_conditions(written, holds):
    assert Condition.model_validate(written).holds({"amount": 100, "state": "paid", "sure": False}.get) is holds


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_flow_is_sound_and_can_be_drawn(name):
    flow = load_flow(shipped_text(name), tools={"shop.tracking": ToolSpec(name="shop.tracking")})
    drawing = mermaid(flow)
    assert drawing.startswith("flowchart TD") and all(f'"{node}<br/>' in drawing for node in flow.nodes)


def test_both_languages_have_every_text_with_no_unknown_placeholder():
    zh, en = catalogue("zh"), catalogue("en")
    assert list(zh) == list(en)
    for key in zh:
        given = [{name for name in PLACEHOLDER.findall(texts[key]) if "." not in name} for texts in (zh, en)]
        assert given[1] <= given[0], key


def test_a_flows_own_rows_stay_its_own_when_the_shipped_flow_gains_their_names():
    own = "details: {time: {label: 时段, choices: [上午]}}\nrequests: {install: {intent: consult, title: 装}}"
    tables = load_flow(f"extends: shop\n{own}").tables
    assert (tables.requests["install"].tool, tables.requests["install"].approval) == (None, True)
    assert not tables.details["time"].takes
    assert load_flow("extends: shop\nrequests: {install: {approval: true}}").tables.requests["install"].tool


def test_removing_a_request_and_its_details_takes_along_what_was_added_around_them():
    removed = "requests: {invoice: null}\ndetails: {invoice_title: null, tax_id: null, email: null}"
    requests = load_flow(f"extends: shop\n{removed}").tables.requests
    assert "change_invoice" not in requests and requests["invoice_status"].chases == ()
