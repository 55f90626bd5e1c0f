"""Kefu's side of a chat that comes through a stand-in."""

from tests.support.clients import until
from tests.support.server import Server

QUESTION, ANSWER = "满多少包邮", "包邮"
SETTINGS = """
[widget.suggestions]
zh = ["满多少包邮"]
[timing]
lease_s = 3
"""


def environment(services):
    return {
        f"KEFU_CHANNELS__{service.channel}__{field}".upper(): value
        for service in services
        for field, value in service.settings.items()
    }


def serve(data, services):
    server = Server(data, demo=True, settings=SETTINGS, env=environment(services))
    server.env["KEFU_PUBLIC_URL"] = server.url
    for service in services:
        service.callback_url = f"{server.url}/callbacks/{service.channel}"
    return server


class Desk:
    def __init__(self, agent):
        self.agent = agent

    async def find(self, phone):
        """Gives the phone its `session_id`, so that an agent can address it as any customer."""

        async def rows():
            listed = [*(await self.agent.call("sync"))["conversations"]]
            listed += (await self.agent.call("browse"))["conversations"]
            return [row for row in listed if row.get("thread", "").endswith(phone.id)]

        phone.session_id = (await until(rows))[0]["session_id"]

    async def take(self, phone):
        await phone.ask("转人工")
        await self.find(phone)
        await self.agent.about("claim", phone)

    async def messages(self, phone, **fields):
        found = (await self.agent.about("history", phone))["messages"]
        return [message for message in found if fields.items() <= message.items()]

    async def reads(self, phone, words="", **fields):
        async def found():
            return [message for message in await self.messages(phone, **fields) if words in message["text"]]

        return (await until(found))[-1]

    async def attachment(self, phone):
        async def found():
            return [file for message in await self.messages(phone) for file in message.get("attachments", ())]

        return (await until(found))[-1]

    async def delivery(self, phone, words, state):
        """Waits for the reply with these words to be in that state."""

        async def found():
            delivery = (await self.reads(phone, words))["delivery"]
            return delivery["state"] == state and delivery

        return await until(found)

    async def send_file(self, phone, name, content):
        query = {"name": name, "session_id": phone.session_id}
        uploaded = await self.agent.http("POST", "/uploads", params=query, data=content)
        await self.agent.say(phone, "", attachment_ids=[uploaded["id"]])

    async def last_error(self, service):
        views = (await self.agent.http("GET", "/channels"))["items"]
        return next(view for view in views if view["name"] == service.channel).get("error")
