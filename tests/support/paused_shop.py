"""A shop with work under way, and carrying that work on after its store has moved or aged."""

import io

from PIL import Image

from tests.support.clients import Agent
from tests.support.server import PASSWORD

ORDER = "555500005555"


async def shop_with_paused_tickets(server):
    """One customer is being asked for an order number; another has an image and awaits a review."""
    asked, waiting = await server.customer(), await server.customer()
    assert (await asked.ask("这个茶壶我想申请退款"))[-1]["kind"] == "ask"
    await waiting.ask(f"请把订单{ORDER}的钱退给我")
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    image = await waiting.http("POST", "/uploads", data=picture.getvalue())
    return {
        "asked": asked.token,
        "waiting": waiting.token,
        "transcript": [message["text"] for message in waiting.messages],
        "image_id": image["id"],
        "agent": server.add_staff(),
    }


async def carry_on(server, shop):
    asked, waiting = await server.customer(token=shop["asked"]), await server.customer(token=shop["waiting"])
    assert [message["text"] for message in waiting.messages] == shop["transcript"]
    server.clients.append(agent := Agent(server.url))
    await (await agent.log_in(shop["agent"], PASSWORD)).connect()
    assert (await asked.ask("555500006666"))[0]["kind"] == "ticket"
    assert (await waiting.http("GET", f"/uploads/{shop['image_id']}")).startswith(b"\x89PNG")
    await agent.decide(await agent.review_of(waiting), "approve", "搬家之后批准")
    await waiting.sees("搬家之后批准")
    assert (await (await server.customer()).ask("运费怎么算"))[0]["kind"] == "answer"
