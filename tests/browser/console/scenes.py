"""States of a desk that several tests, and the benchmark, start from."""

import uuid

from bot.conversation import holding
from bot.conversation.transcript import Line, say
from bot.conversation.work import Work
from bot.demo.ledger import Ledger
from bot.demo.orders import sample_orders
from bot.settings import load_settings
from bot.store import conversations
from graph.values import Kind, Role
from tests.support.server import identity

PHONE = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
DELIVERED_ORDER = "880126000103"


def new_buyer(server):
    """A new customer of the demo shop, with a delivered order like the sample one. Gives their id and the order's."""
    customer_id, order_id = uuid.uuid4().hex, f"88{uuid.uuid4().int % 10**10:010}"
    sample = next(order for order in sample_orders() if order.id == DELIVERED_ORDER)
    Ledger(server.data / "demo.sqlite3").put(sample.model_copy(update={"id": order_id, "customer_id": customer_id}))
    return customer_id, order_id


async def asking_for_refund(server):
    """A new signed-in customer of the demo shop, whose refund for `order_id` awaits a decision."""
    customer_id, order_id = new_buyer(server)
    customer = await server.customer(identity=identity(customer_id, name="示例顾客"))
    customer.customer_id, customer.order_id = customer_id, order_id
    *_, confirming = await customer.ask(f"我要退款，订单号{order_id}")
    replies = await customer.ask(confirming["choices"][0]["text"])
    assert any(reply["kind"] == "ticket" for reply in replies), replies
    return customer


def fill_queue(server, count, *, messages=1, waited_s=0):
    """Puts customers straight into the store's queue, longest wait first, and returns their ids. No event is sent."""
    settings = load_settings(server.data)

    def fill(conn):
        ids = [uuid.uuid4().hex for _ in range(count)]
        for number, session_id in enumerate(ids):
            work = Work(conn, settings, "test")
            work.now -= waited_s + (count - number) / 1000
            conversations.add(conn, conversations.ConversationRow(session_id, "web", "zh", work.now))
            conversation = work.open(session_id)
            for line in range(1, messages + 1):
                role = Role.CUSTOMER if line % 2 else Role.AGENT
                say(work, conversation, Line(role, Kind.TEXT, f"第{line}条" + "，请问到哪了" * (line % 13)))
            holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "button"))
            conversation.offered = True
            work.finish()
        return ids

    with server.store() as db:
        return db.write_now(fill)
