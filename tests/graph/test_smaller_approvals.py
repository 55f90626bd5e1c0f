"""A shop's own tool never pays more than a reviewer approved."""

from decimal import Decimal

import pytest

from bot.settings.tools import ToolSettings
from graph.state.inputs import Decided, RequestStarted
from tests.graph.stage import ORDER, only_ticket
from tests.shop.running import connected, settings_for

FLOW = """
extends: shop
name: own-refunds
requests:
  refund: {tool: pay, arguments: {order: "{details.order}", sum: "SUM"}}
"""


@pytest.mark.parametrize(("written", "sent"), [("{ticket.amount}", ["50"]), ("{details.amount}", ["50"]), ("all", [])])
async def test_it_gets_the_smaller_amount_or_does_not_run(stage, written, sent):
    # A rehearsal only lists its writes, so nothing is called.
    pay = ToolSettings(url="http://shop.invalid/pay", method="POST")
    async with connected(settings_for(""), {"pay": pay}) as (tools, _):
        talk = stage.talk(FLOW.replace("SUM", written), tools=tools)
        details = {"order": ORDER, "amount": "200"}
        await talk.take(RequestStarted(ticket_id="t", request="refund", details=details, by="agent", staff_id="1"))
        pause_id = only_ticket(talk).pause_id
        await talk.take(
            Decided(ticket_id="t", pause_id=pause_id, verdict="approve", note="", by="a", amount=Decimal(50))
        )
    assert [effect.arguments["sum"] for effect in talk.effects] == sent
    assert only_ticket(talk).status == ("working" if sent else "review")
