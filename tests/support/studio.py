"""A support lead at the studio's API."""

import uuid

from tests.support.clients import Agent
from tests.support.server import PASSWORD

# So that a publish is taken up at once.
# Not less: sweeping would then keep the server so busy that its background work gave way.
BRISK = {"KEFU_TIMING__SWEEP_S": "0.4"}


class Lead(Agent):
    @classmethod
    async def at(cls, server):
        return await cls(server.url).log_in(server.add_staff(f"lead-{uuid.uuid4().hex[:6]}", role="admin"), PASSWORD)

    async def get(self, path, **params):
        return await self.http("GET", path, params=params)

    async def items(self, path, **params):
        return (await self.get(path, **params))["items"]

    async def post(self, path, **body):
        return await self.http("POST", path, json=body)

    async def put(self, path, **body):
        return await self.http("PUT", path, json=body)

    async def patch(self, path, **body):
        return await self.http("PATCH", path, json=body)

    async def delete(self, path, **params):
        return await self.http("DELETE", path, params=params)

    async def entry(self, question):
        [found] = [entry for entry in await self.items("/entries", q=question) if entry["question"] == question]
        return found

    async def edit_entry(self, question, /, **fields):
        entry = await self.entry(question)
        return await self.put(f"/entries/{entry['id']}", **entry | fields)

    async def upload(self, name, content, **options):
        params = {"name": name} | {key: str(value) for key, value in options.items()}
        return await self.http("POST", "/entries/import", params=params, data=content)

    async def set_in_flow(self, path, value):
        flow = await self.get("/flows/draft")
        settings = [{"path": path, "value": value}]
        return await self.put("/flows/draft", source=flow["source"], revision=flow["revision"], settings=settings)

    async def greet_with(self, words):
        return await self.set_in_flow(["texts", "zh", "talk.greeting"], words)

    async def publish(self, **options):
        return await self.post("/draft/publish", revision=(await self.get("/draft"))["revision"], **options)

    async def undo_latest(self, subject):
        [latest] = await self.items("/history", subject=subject, limit=1)
        return await self.post(f"/history/{subject}/{latest['number']}/undo")

    async def playground(self, **start):
        """A function that makes a move in a new playground."""
        started = await self.post("/playgrounds", **start)

        async def move(text=None, **other):
            return await self.post(f"/playgrounds/{started['id']}/moves", **{"say": [text]} if text else other)

        move.id = started["id"]
        return move

    async def tidy_up(self):
        """Leaves no draft, case or running experiment."""
        for experiment in await self.items("/experiments", limit=1):
            if experiment["status"] == "running":
                await self.post(f"/experiments/{experiment['id']}/stop")
        for case in await self.items("/cases"):
            await self.delete(f"/cases/{case['id']}")
        await self.delete("/draft", revision=(await self.get("/draft"))["revision"])
