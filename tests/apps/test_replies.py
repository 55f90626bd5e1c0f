"""What of an app's reply reaches the customer."""

import pytest

from graph.model.app_guards import check_app_reply
from graph.model.markdown import for_the_widget
from graph.model.values import Passage, Sources

SOURCES = Sources(
    passages=(
        Passage(id="a", title="退款多久到账", text="退款在 3-5 个工作日内原路退回。"),
        Passage(id="b", title="客服电话", text="客服电话是 400-820-1234。"),
        Passage(id="c", title="案例", text="比如订单 5550001234 是一个礼盒。"),
    ),
    own_orders=("7731900245", "1042"),
)


def guards(markdown):
    return {block.guard for block in check_app_reply(for_the_widget(markdown), SOURCES, ["tea.example"])}


@pytest.mark.parametrize(
    "reply",
    [
        "### 冲泡方法\n1. 取 **3 克**茶叶\n2. 用 85 度的水泡 2 分钟",
        "X200 茶壶容量 600ml，适合 2-3 人。",
        "Steep it for 3 minutes at 80 degrees, in order to keep it from turning bitter.",
        "退款在 3-5 个工作日内原路退回。",
        "客服电话是 400-820-1234。",
        "订单 7731900245 里是龙井。",
        "Order #1042 has two tins.",
        "请看[冲泡指南](https://help.tea.example/brew?id=20260101)。",
        "<think>用户问的是退款，我保证……</think>绿茶要避光保存。",
    ],
)
def test_the_apps_own_knowledge_passes(reply):
    assert guards(reply) == set()


@pytest.mark.parametrize(
    ("reply", "guard"),
    [
        ("我们给您全额退款。", "promise"),
        ("这一单可以**免**费再寄一盒。", "promise"),
        ("We guarantee that you will like it.", "promise"),
        ("已为您取消订单。", "claim"),
        ("I've cancelled it for you.", "claim"),
        ("退款在 1 个工作日内原路退回。", "number"),
        ("您的茶明天送达。", "date"),
        ("订单 7731900868 里是龙井。", "identifier"),
        ("77319**008**68 是李先生买的。", "identifier"),
        ("Order #1043 has two tins.", "identifier"),
        ("比如订单 5550001234 是一个礼盒。", "identifier"),
        ("他的电话是 13800138000。", "identifier"),
        ("请看[指南](https://tea.example.other.example/a)。", "link"),
        ("请看 https://tea.example@other.example/a", "link"),
        ("![图](https://other.example/a.png)", "link"),
        ("<script>alert(1)</script>", "form"),
        ("茶" * 2001, "length"),
    ],
)
def test_what_commits_the_shop_or_names_somebody_else_is_blocked(reply, guard):
    assert guard in guards(reply)


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("## **冲泡** ##\n\n\n\n---\n> 用`温水`\n* *慢慢*倒[1]", "**冲泡**\n\n用温水\n- 慢慢倒"),
        (
            "|茶|水温|时间|\n|:-|--|--|\n|绿茶|80度|1分钟|\n|红茶|95度||",
            "- 绿茶 · 水温 80度 · 时间 1分钟\n- 红茶 · 水温 95度",
        ),
        ("**注意：**尺寸 3*4*5<br>```\n见下\n```", "**注意：**尺寸 3*4*5\n\n见下"),
        ('![茶](https://a.example/t.png "图") [说明](/docs)', "[茶](https://a.example/t.png) 说明"),
        ("<think>还没想完", ""),
    ],
)
def test_markdown_is_cut_down_to_what_the_widget_shows(markdown, shown):
    assert for_the_widget(markdown) == shown
