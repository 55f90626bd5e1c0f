"""An archived conversation through the sockets and the API."""

import time

from bot.desk.archiving import archive_batch
from bot.store import conversations
from tests.support.clients import until
from tests.support.files import picture
from tests.support.server import identity


async def test_an_archived_conversation_is_opened_where_it_is_and_goes_on(server):
    customer, agent = await server.customer(identity=identity("archived-user")), await server.agent(role="admin")
    key, image = customer.session_id, await customer.http("POST", "/uploads", data=picture())
    await customer.ask("运费怎么算", image_id=image["id"])
    await agent.about("claim", customer)
    await agent.say(customer, "已经看到照片了")
    await agent.about("close", customer)
    await customer.sees(kind="rating")
    paths = [f"/conversations/{key}/{part}" for part in ("messages", "traces", "traces/1")] + [
        f"/uploads/{image['id']}"
    ]

    async def shown():
        return [await agent.http("GET", path) for path in paths], await agent.about("history", customer)

    before, messages = await shown(), customer.messages
    await customer.close()
    with server.store() as db:
        await until(lambda: db.write_now(archive_batch, [key], time.time()))
        assert await shown() == before
        [listed] = (await agent.http("GET", "/customers/archived-user/conversations"))["items"]
        assert key in listed.values()

        back = await server.customer(token=customer.token)
        await back.call("context", url="https://shop.example/tea")
        assert [one["text"] for one in back.messages] == [one["text"] for one in messages]
        assert await back.http("GET", paths[-1]) == before[0][-1]
        assert db.read_now(conversations.find, key).archived_at

        [reply] = await back.ask("运费怎么算")
        assert (reply["kind"], reply["seq"]) == ("answer", len(messages) + 2)
        assert db.read_now(conversations.find, key).archived_at is None
