"""A review's time-out on a running server, against a reviewer and a crash."""

import asyncio

from tests.support.clients import Refused
from tests.support.shop_desk import decide, once, shop_desk, start, timeline

TIMEOUT_S = 1.8
FLOW = f"""
extends: shop
nodes:
  review: {{timeout_hours: {TIMEOUT_S / 3600:f}, timeout_approves_up_to: 50, next: {{timed_out: end}}}}
"""


async def test_each_ticket_is_decided_or_times_out_and_never_both(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/flow.yaml").write_text(FLOW, encoding="utf-8")
    async with shop_desk(tmp_path, faq=None, env={"KEFU_FLOW__USE": "flow.yaml"}) as desk:
        agent = await desk.server.agent()

        async def race(after_s):
            customer = await desk.buyer()
            ticket = (await start(agent, customer))["ticket"]
            await (asyncio.sleep(after_s) if after_s is not None else once(agent, ticket, status="closed"))
            try:
                await decide(agent, ticket)
            except Refused as refused:
                assert refused.code == "stale_review" and "timed out" in str(refused)
                await customer.sees("超时关闭", kind="ticket")
                expected = [], ["review_timed_out"]
            else:
                await once(agent, ticket, status="done")
                expected = ["refund"], ["approve"]
            happened = [
                deed for line in await timeline(agent, ticket) if (deed := line.get("decision") or line.get("event"))
            ]
            assert ([action["action"] for action in desk.asked(customer.order)], happened) == expected

        await asyncio.gather(race(0), race(None), *(race(TIMEOUT_S + step / 20) for step in range(-3, 5)))

        customer = await desk.buyer(amount=50)
        ticket = (await start(agent, customer))["ticket"]
        await desk.server.crash_and_restart()
        await once(agent, ticket, status="done")
        assert len(desk.asked(customer.order)) == 1
        assert "approved_by_timeout" in [line.get("event") for line in await timeline(agent, ticket)]
