"""States of a desk that several tests, and the benchmark, start from."""

import io
import uuid

from PIL import Image

from bot.conversation import holding
from bot.conversation.transcript import Line, say
from bot.conversation.work import Work
from bot.settings import load_settings
from bot.store import conversations
from graph.values import Kind, Role
from tests.support.server import identity

PHONE = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
DELIVERED_ORDER = "880126000103"


def png(width=320, height=200):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(file, "PNG")
    return file.getvalue()


async def asking_for_refund(server, order=DELIVERED_ORDER):
    """A signed-in customer of the demo shop whose refund awaits a decision."""
    customer = await server.customer(identity=identity("demo-customer", name="示例顾客"))
    replies = await customer.ask(f"我要退款，订单号{order}")
    if replies[-1]["kind"] == "choices":
        replies = await customer.ask(replies[-1]["choices"][0]["text"])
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
            conversations.add(conn, conversations.Conversation(session_id, "web", "zh", work.now))
            conversation = work.open(session_id)
            holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "button"))
            conversation.offered = True
            for line in range(1, messages + 1):
                role = Role.CUSTOMER if line % 2 else Role.AGENT
                say(work, conversation, Line(role, Kind.TEXT, f"第{line}条" + "，请问到哪了" * (line % 13)))
            work.finish()
        return ids

    with server.store() as db:
        return db.write_now(fill)
