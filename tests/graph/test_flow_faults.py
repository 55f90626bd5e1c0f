"""A flow's faults and warnings: where they are, and their words in each language."""

import re

import pytest

from graph.flow.extending import SHIPPED, shipped_text
from graph.flow.faults import FlowInvalid
from graph.flow.load import flow_warnings, load_flow, restore_flow
from graph.flow.source import Source

ENGRAVE = "extends: shop\nrequests:\n  engrave:\n    intent: consult\n    title: 刻字\n"


def fault(text):
    with pytest.raises(FlowInvalid) as raised:
        load_flow(text)
    (problem,) = raised.value.problems
    return problem


def warnings(text):
    return flow_warnings(load_flow(text), Source(text))


@pytest.mark.parametrize(
    ("text", "path", "chinese"),
    [
        ("limits: {asks: 0}", "limits.asks", "不能小于 1"),
        ("limits: {steps: 5000}", "limits.steps", "不能大于 1000"),
        ("limits: {asks: 两次}", "limits.asks", "应为整数"),
        ("limits: 3", "limits", "名称: 值"),
        ("teams: []", "teams", "至少需要 1 项"),
        ("requests: {refund: {approval: 也许}}", "requests.refund.approval", "true 或 false"),
        ("requests: {refund: {states: [sent]}}", "requests.refund.states.0", "只能是 'unpaid', "),
        ("requests: {refund: {examples: 退钱}}", "requests.refund.examples", "应为列表"),
        ("requests: {refund: {team: expert}}", "requests.refund.team", "是不是 `experts`"),
        ("requests: {refund: {colour: red}}", "requests.refund.colour", "这项设置"),
        ("requests: {engrave: {intent: consult}}", "requests.engrave.title", "缺少"),
        ("details: {order: {valid: '('}}", "details.order.valid", "正则表达式"),
        ("details: {order: {ask: ask.nothing}}", "details.order.ask", "找不到话术"),
        ("nodes: {x: {type: reply, say: 好}}", "nodes.x", "没有下一步"),
        ("nodes: {x: {type: reply, say: 好, next: y}}", "nodes.x.next.default", "找不到节点"),
        ("limits:\n\tasks: 3", "", "制表符"),
        ("name: a: b", "", "冒号"),
        ("limits：3\nname: a", "", "半角冒号"),
        ("menu: [track", "", "括号没有闭合"),
        ("name: 'a", "", "引号没有闭合"),
        ('name: "\\d"', "", "反斜杠"),
        ("name: *a", "", "需要加引号"),
        ("name: @a", "", "需要加引号"),
        ("limits:\n    asks: 3\n  misses: 3", "", "缩进"),
        ("---\nname: a", "", "一个文件"),
        ("name: \x01", "", "控制字符"),
    ],
)
def test_a_fault_has_its_path_and_is_worded_in_chinese(text, path, chinese):
    problem = fault(f"extends: shop\n{text}")
    words = problem.cause.worded("zh")
    assert ".".join(map(str, problem.path)) == path and chinese in words
    assert not re.search(r"[a-z]+ [a-z]+", words)
    assert problem.message == problem.cause.worded("en") != words


@pytest.mark.parametrize("mark", "，、；")
@pytest.mark.parametrize(
    "line", ["needs: [order{}phone]", "needs: order{}phone", "states: [paid{}shipped]", "examples: 刻字{}刻名字"]
)
def test_a_list_that_cannot_be_used_is_refused_for_its_separator(line, mark):
    assert f"because `{mark}` does not separate" in fault(f"{ENGRAVE}    {line.format(mark)}").message


@pytest.mark.parametrize("mark", "，、；")
@pytest.mark.parametrize(
    ("text", "path"),
    [
        (ENGRAVE + "    examples: [我要刻字|帮我刻名字]", ("requests", "engrave", "examples", 0)),
        (ENGRAVE + "    examples: [刻字, 一|二|三|四|五]", ("requests", "engrave", "examples", 1)),
        ("extends: shop\nintents: {jobs: {examples: [招人吗|怎么应聘]}}", ("intents", "jobs", "examples", 0)),
        ("extends: shop\ndetails: {font: {label: 字体, choices: [楷体|宋体]}}", ("details", "font", "choices", 0)),
        (
            "extends: shop\ndispatch: [{when: {details.address: {contains: [西藏|新疆]}}, team: experts}]",
            ("dispatch", 0, "when"),
        ),
    ],
)
def test_a_list_on_one_line_is_warned_of_and_still_loads(text, path, mark):
    text = text.replace("|", mark)
    (warning,) = warnings(text)
    assert warning.path == path and f"“{mark}”不能分隔" in warning.cause.worded("zh")
    assert restore_flow(load_flow(text).document).version


@pytest.mark.parametrize("examples", ["", "    examples: []", "    examples: [' ']"])
def test_a_request_that_nothing_leads_to_is_warned_of(examples):
    (warning,) = warnings(ENGRAVE + examples)
    assert "`engrave` has no examples" in warning.message and warning.line == (6 if examples else 3)


@pytest.mark.parametrize(
    "more",
    [
        "    examples: [你好，我想刻字，可以吗, 帮我刻个名字]",
        "menu: [engrave]",
        "  refund: {instead: {unpaid: engrave}}",
        "intents: {consult: {request: engrave}}",
        "    remedy: true",
    ],
)
def test_a_request_that_can_be_reached_is_not(more):
    assert not warnings(ENGRAVE + more)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_flow_has_no_warning(name):
    assert not warnings(shipped_text(name))


@pytest.mark.parametrize(
    ("case", "chinese"),
    [
        *((f"{{text: {test}}}", "任何内容") for test in ("{contains: []}", "{contains: ''}", "{contains: }", "{}")),
        ("{text: {contains: [团购, '']}}", "任何内容"),
        ("{}", "总是成立"),
        ("[{sure: true}, {}]", "总是成立"),
        ("[]", "永远不成立"),
        ("{sentiment: []}", "永远不成立"),
    ],
)
def test_an_empty_condition_runs_with_a_warning(case, chinese):
    (warning,) = warnings(f"extends: shop\nnodes:\n  x: {{type: condition, cases: {{a: {case}}}, next: end}}")
    assert warning.path == ("nodes", "x", "cases", "a") and chinese in warning.cause.worded("zh")


def test_an_app_that_the_settings_lack_is_warned_of():
    text = "extends: shop\nnodes:\n  x: {type: app, app: Advisor, next: end}"
    flow, source = load_flow(text), Source(text)
    assert flow_warnings(flow, source, ["ADVISOR"]) == []
    (warning,) = flow_warnings(flow, source, ["adviser"])
    assert "did you mean `adviser`" in warning.message and "是不是 `adviser`" in warning.cause.worded("zh")
