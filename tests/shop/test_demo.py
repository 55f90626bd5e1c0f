import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.demo.ledger import Ledger
from bot.demo.orders import sample_orders
from bot.demo.wording import carry_out, catalogue, describe
from graph.shop import ShopAction
from tests.shop.running import DELIVERED, PAID, SHIPPED, THREE_LINES


def sample(order_id):
    return next(order for order in sample_orders() if order.id == order_id)


def act(order, name, amount=None, lang="zh", **details):
    return carry_out(order, ShopAction(order_id=order.id, action=name, amount=amount, details=details, lang=lang))


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize(
    ("order_id", "name", "details", "note"),
    [
        (DELIVERED, "repair", {"problem": "杯口有{裂纹}"}, "after_sale"),
        (DELIVERED, "missing_item", {"items": "一只杯子"}, "after_sale"),
        (DELIVERED, "install", {"time": "周六上午", "address": "样例路8号"}, "after_sale"),
        (DELIVERED, "return", {"return_tracking": "SF1234567890"}, "after_sale"),
        (SHIPPED, "reschedule", {"time": "Friday after 5"}, "delivery"),
        (SHIPPED, "change_contact", {"recipient": "李娜"}, "delivery"),
        (PAID, "change_contact", {"phone": "13912345678"}, "delivery"),
        (PAID, "change_invoice", {"invoice_title": "星河", "tax_id": "110108123456789", "email": "a@b.cn"}, "invoice"),
    ],
)
def test_what_was_done_shows_in_the_orders_notes(order_id, name, details, note, language):
    order = sample(order_id)
    answer = act(order, name, lang=language, **details)
    assert answer["status"] == "done" and answer["message"] and name in catalogue(language)["changes"]
    assert all(value in describe(order, language)["notes"][note] for value in details.values())


@pytest.mark.parametrize(
    "name", ["repair", "missing_item", "install", "reschedule", "change_contact", "change_invoice"]
)
def test_an_action_without_its_details_is_refused(name):
    assert act(sample(SHIPPED), name) == {"status": "refused", "message": "没有收到办理所需的信息。"}


def test_a_changed_invoice_keeps_what_was_not_changed():
    order = sample(DELIVERED)
    act(order, "invoice", invoice_title="星河", email="a@b.cn")
    act(order, "change_invoice", invoice_title="远山")
    assert describe(order, "zh")["notes"]["invoice"] == "电子发票已开具。抬头：远山。接收邮箱：a@b.cn。"


def test_an_order_is_refunded_part_by_part_and_never_beyond_what_was_paid():
    order = sample(THREE_LINES)
    steps = [
        (act(order, "refund", items="乌龙"), "126.00"),
        (act(order, "refund", items="Mountain oolong"), None),
        (act(order, "refund", items="水壶"), None),
        (act(order, "price_protection", amount="8"), "8.00"),
        (act(order, "refund", amount="15.5"), "15.50"),
        (act(order, "refund", amount="241"), None),
    ]
    assert [answer.get("amount") for answer, _ in steps] == [paid for _, paid in steps]
    assert (order.state, describe(order, "zh")["notes"]["refund"]) == ("delivered", "¥149.50 已原路退回。")
    assert (act(order, "refund")["amount"], order.state) == ("240.50", "refunded")


def test_a_return_of_one_line_leaves_the_rest_of_the_order_alone():
    order = sample(THREE_LINES)
    assert act(order, "return", items="白瓷对杯")["status"] == "done"
    assert (order.state, order.refunded) == ("delivered", 0) and "96.00" in describe(order, "zh")["notes"]["refund"]


def test_price_protection_covers_the_lines_that_are_named():
    order = sample(THREE_LINES)
    assert [act(order, "price_protection", items=items).get("amount") for items in ("茶壶", "对杯")] == [None, "8.00"]


def test_a_ledger_of_the_first_release_opens_with_its_changes_and_recent_dates(tmp_path):
    stored = {
        "id": DELIVERED,
        "customer_id": "demo-customer",
        "phone": "13800000168",
        "product": "cups",
        "amount": "96.00",
        "state": "returning",
        "placed_at": "2024-01-01T00:00:00Z",
        "address": None,
        "steps": 5,
        "changes": [{"action": "return", "at": "2024-01-06T00:00:00Z", "amount": None}],
    }
    with closing(sqlite3.connect(tmp_path / "demo.sqlite3")) as db, db:
        db.execute("CREATE TABLE orders (id TEXT PRIMARY KEY, document TEXT NOT NULL)")
        db.execute("INSERT INTO orders VALUES (?, ?)", (DELIVERED, json.dumps(stored)))
    ledger = Ledger(tmp_path / "demo.sqlite3")
    order = ledger.order(DELIVERED)
    assert (order.state, describe(order, "zh")["notes"]["after_sale"]) == ("returning", "退货已受理，正在等商品寄回。")
    assert timedelta(0) < datetime.now(UTC) - order.delivered_at < timedelta(days=7)
    assert len(ledger.order(THREE_LINES).lines) == 3
