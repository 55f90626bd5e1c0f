"""What the canvas is built from, and that the console can name all of it."""

import re
from pathlib import Path
from typing import get_args

import pytest

from bot.studio.flow_views import graph_of
from bot.studio.palette import outcomes_in, palette
from graph.extend import Node, Text
from graph.flow.extending import SHIPPED, shipped_text
from graph.flow.load import load_flow, restore_flow
from graph.nodes.builtin import BUILT_IN
from graph.state.ticket import Awaited
from graph.values import Language

STUDIO = Path(__file__).parents[2] / "widget/src/console/studio"
OFFERED = palette(BUILT_IN, {}, [])
# These are named where the rest of the console names them.
NAMED_ELSEWHERE = {"intent", "sentiment", "tier", "order.state", "ticket.status"}


class Colour:
    pass


class Gift(Node):
    """Wraps a present."""

    model_config = Node.model_config | {"arbitrary_types_allowed": True}
    name = "gift"
    label: Text
    team: str = "elves"
    colour: Colour | None = None
    papers: tuple[str, ...] = ()

    def edges(self):
        return self.papers


WITH_GIFT = {**BUILT_IN, "gift": Gift}


def needed_names():
    nodes = [node for name in SHIPPED for node in load_flow(shipped_text(name)).nodes.items()]
    schemas = [OFFERED.fork, *(kind.parameters for kind in OFFERED.types)]
    inner = [one for schema in schemas for name, one in schema.get("$defs", {}).items() if name != "Comparison"]
    fields = [field for schema in schemas + inner for field in schema.get("properties", {}).items()]
    values = [(fact.name, fact.values) for fact in OFFERED.facts if fact.name not in NAMED_ELSEWHERE]
    values += [(name, field.get("enum", ())) for name, field in fields]
    return {
        ("text/nodes", "nodeNames"): {name for name, _ in nodes},
        ("text/nodes", "caseNames"): {case for _, node in nodes for case, _ in node.conditions()},
        ("text/nodes", "outcomeNames"): {
            one for kind in OFFERED.types for one in kind.outcomes + kind.optional_outcomes
        },
        ("text/nodes", "waitNames"): set(Awaited),
        ("text/nodes", "factNames"): {fact.name for fact in OFFERED.facts},
        ("canvas/text/parameters", "typeHints"): set(BUILT_IN),
        ("canvas/text/parameters", "parameters"): {name for name, _ in fields},
        ("text/nodes", "valueNames"): {f"{name}.{value}" for name, each in values for value in each},
    }


@pytest.mark.parametrize("language", get_args(Language))
def test_every_shipped_node_outcome_fact_and_parameter_has_a_name(language):
    unnamed = {}
    for (file, table), codes in needed_names().items():
        source = (STUDIO / f"{file}.{language}.ts").read_text(encoding="utf-8")
        rows = re.search(rf"^  {table}: {{(.*?)^  }}", source, re.S | re.M)[1]
        names = dict(re.findall(r'"?([\w.]+)"?:\s+"(.+)",', rows))
        written = {code for code, words in names.items() if bool(re.search("[一-鿿]", words)) == (language == "zh")}
        if missing := codes - written:
            unnamed[table] = missing
    assert unnamed == {}


def test_every_fact_and_value_on_offer_passes_the_check():
    tests = {f"{fact.name}.order" if fact.kind == "family" else fact.name: fact.values for fact in OFFERED.facts}
    written = ", ".join(f"{name}: [{', '.join(values)}]" for name, values in tests.items())
    flow = load_flow(f"extends: shop\nnodes: {{triage: {{cases: {{all: {{{written}}}}}}}}}")
    assert {name for name, _ in flow.nodes["triage"].cases["all"].comparisons()} == tests.keys()


def test_a_plugins_fields_are_its_own_whatever_their_names():
    [gift] = [kind for kind in palette(WITH_GIFT, {}, []).types if not kind.built_in]
    fields = gift.parameters["properties"]
    assert list(fields) == ["label", "team", "colour", "papers", "max_visits"]
    assert "x-choices" not in fields["team"]

    text = "name: a\nstart: wrap\nlabels: {wrap: {zh: 包装}}\nnodes: {wrap: {type: gift, label: 贺卡, next: end}}"
    flow = restore_flow(load_flow(text, WITH_GIFT).document, WITH_GIFT)
    assert (flow.nodes["wrap"].label, graph_of(flow).nodes[0].label) == ("贺卡", {"zh": "包装"})


def test_outcomes_are_known_while_the_flow_has_faults():
    nodes = {"a": {"type": "gift", "label": "x", "papers": ["red"], "next": 5}, "b": {"type": "gift"}, "c": []}
    assert outcomes_in({"nodes": nodes}, WITH_GIFT) == {"a": ["red"]}


async def test_places_are_shared_and_make_no_draft(lead, colleague):
    await lead.put("/canvas/places", flow="shop", places={"分流": [10, -20]})
    assert (await colleague.get("/canvas/places", flow="shop"))["places"] == {"分流": [10, -20]}
    assert (await colleague.get("/canvas/places", flow="other"))["places"] == {}
    assert not (await lead.get("/flows/draft"))["drafted"]
