"""What a long queue costs the server while idle, and for each claim. Linux only."""

import argparse
import asyncio
import resource
import tempfile
from pathlib import Path

import uvloop

from tests.bench.load import KefuLink, session
from tests.bench.turns import cpu_seconds, other_commit
from tests.support.clients import Agent
from tests.support.server import PASSWORD, Server

LENGTHS = (200, 2000)
IDLE_S = 20
CLAIMS = 20
# Longer than the server's sweep, so that each claim is followed by its own news of places.
BETWEEN_CLAIMS_S = 1.1


async def measure(name, server, http, *, queued):
    server.kefu("staff", "add", "agent", "--role", "agent", "--password-stdin", stdin=PASSWORD)
    agent = await (await Agent(server.url).log_in("agent", PASSWORD)).connect()
    server.clients.append(agent)
    links, listening = [], []
    for length in LENGTHS:
        while len(links) < length:
            links += (more := await asyncio.gather(*(KefuLink().open(http, server.url) for _ in range(100))))
            for link in more:
                if queued:
                    await link.emit("handoff", {"client_id": "wait"})
                    await link.event("status")
                listening.append(asyncio.create_task(link.idle()))
        # Reports take in the new conversations first.
        await asyncio.sleep(IDLE_S)
        before = cpu_seconds(server.process.pid)
        await asyncio.sleep(IDLE_S)
        idle = (cpu_seconds(server.process.pid) - before) / IDLE_S
        line = f"{name:12}{length:6,} {'queued' if queued else 'with the bot':14}idle {idle:5.1%} of a core"
        if queued:
            before, done = cpu_seconds(server.process.pid), LENGTHS.index(length) * CLAIMS
            for handoff in agent.got("handoff")[done : done + CLAIMS]:
                await agent.call("claim", session_id=handoff["session_id"])
                await asyncio.sleep(BETWEEN_CLAIMS_S)
            each = (cpu_seconds(server.process.pid) - before) / CLAIMS - idle * BETWEEN_CLAIMS_S
            line += f", a claim {1000 * each:4.0f} ms more"
        print(line, flush=True)
    for task in listening:
        task.cancel()


async def main(options, folder):
    runs = [("this", Server(folder / "queued"), True), ("this", Server(folder / "idle"), False)]
    if options.beside:
        runs.append((options.beside[:10], other_commit(options.beside, folder), True))

    async def run(name, server, queued):
        # Nobody is told that the wait is long, which would count as idling.
        server.env["KEFU_DESK__MAX_WAIT_S"] = "3600"
        async with session() as http, server:
            await measure(name, server, http, queued=queued)

    await asyncio.gather(*(run(*one) for one in runs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="COMMIT", help="also measure this commit's code")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as temporary:
        uvloop.run(main(parser.parse_args(), Path(temporary)))
