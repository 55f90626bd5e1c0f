"""Turns a second, latency, start, memory and idle sockets, beside a bare echo. Linux only. Run by `make bench`."""

import argparse
import asyncio
import contextlib
import itertools
import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uvloop
from sqlalchemy import insert

from bot.store.tables.conversations import log
from tests.bench.load import EchoLink, KefuLink, RasaLink, session, talk
from tests.support.server import DEMO_FAQ, ROOT, Server, free_port

CONVERSATIONS = 50
ROUNDS = 5
ECHO = Path(__file__).with_name("echo.py")
# None is a greeting or a thank-you, which would be set aside and leave a question that was seen before.
OPENINGS = [
    "",
    "请问",
    "想问问",
    "问一下",
    "想了解下",
    "麻烦问下，",
    "问个事，",
    "那个，",
    "我想知道",
    "确认一下，",
    "咨询一下",
    "求教，",
]
SETTINGS = [
    "",
    "你们店",
    "你们家",
    "这边",
    "现在",
    "一般来说",
    "平时",
    "第一次买，",
    "给朋友买的，",
    "下单之前想确认，",
]
ENDINGS = ["", "？", "呀", "呢", "啊？", "，想先了解", "，帮家里问的", "，能说下吗", "，有点没看懂", "，页面上没写"]


def phrasings(server):
    entries = map(json.loads, server.kefu("kb", "export", "--format", "jsonl").stdout.splitlines())
    return [text for entry in entries if not entry["needs_person"] for text in (entry["question"], *entry["similar"])]


def never_twice(known):
    """Over 100,000 distinct questions. Asking for more than that is an error, not a repeat."""
    chinese = [text for text in known if not text.isascii()]
    made = sorted({"".join(parts) for parts in itertools.product(OPENINGS, SETTINGS, chinese, ENDINGS)} - set(known))
    random.Random(1).shuffle(made)
    return iter(made)


def memory_mb(pid, field="VmRSS"):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def other_commit(commit, folder):
    """A server of that commit's code, on this environment's libraries."""
    code = folder / "beside"
    code.mkdir()
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "x"], cwd=code, input=archive, check=True)
    server = Server(folder / "beside-data", faq=None, env={"PYTHONPATH": str(code)})
    server.kefu("kb", "import", DEMO_FAQ)
    return server


def add_old_messages(conn, count):
    ids = [random.Random(number).randbytes(12).hex() for number in range(count // 20)]
    said = {"at": 0, "role": "customer", "kind": "text", "text": "一条很久以前的消息，内容不长也不短"}
    for start in range(0, len(ids), 1000):
        rows = itertools.product(ids[start : start + 1000], range(1, 21))
        conn.execute(
            insert(log),
            [said | {"conversation_id": key, "position": n, "seq": n, "client_id": f"c:{n}"} for key, n in rows],
        )


class Bench:
    def __init__(self, http, seconds, echo_url):
        self.http, self.seconds, self.echo_url = http, seconds, echo_url

    async def links(self, kind, url, count=CONVERSATIONS):
        made = []
        for start in range(0, count, 100):
            made += await asyncio.gather(*(kind().open(self.http, url) for _ in range(min(100, count - start))))
        return made

    async def measure(self, kind, url, questions, seconds, rate=None):
        links = await self.links(kind, url)
        await talk(links, questions, seconds / 5, rate)
        measured = await talk(links, questions, seconds, rate)
        await asyncio.gather(*(link.socket.close() for link in links))
        return measured

    async def run(self, name, kind, url, questions, rate=None):
        """The echo runs just before each load, since a shared machine's speed drifts."""
        echo = await self.measure(EchoLink, self.echo_url, itertools.repeat("运费怎么算"), self.seconds / 3)
        measured = await self.measure(kind, url, questions, self.seconds, rate)
        share, answers = measured.rate / echo.rate, measured.kinds["answer"] / len(measured.latencies)
        speed = (
            f"{measured.rate:7.0f} turns/s {share:7.1%} of the echo's {echo.rate:5.0f}  p95 {measured.p95_ms:5.0f} ms"
        )
        print(f"{name:42}{speed}  {answers:4.0%} answers")
        return measured.rate

    async def compare(self, name, ours, theirs, questions):
        """The two servers take turns, and are asked the same questions. The ratio is the median of the rounds'."""
        loads = dict(zip((ours, theirs), itertools.tee(questions), strict=True))
        rates, cpu_ms = {ours: [], theirs: []}, {ours: [], theirs: []}
        for _, (server, asked) in itertools.product(range(ROUNDS), loads.items()):
            links = await self.links(KefuLink, server.url)
            await talk(links, asked, self.seconds / 10)
            before = cpu_seconds(server.process.pid)
            measured = await talk(links, asked, self.seconds / 2)
            cpu_ms[server].append(1000 * (cpu_seconds(server.process.pid) - before) / len(measured.latencies))
            rates[server].append(measured.rate)
            await asyncio.gather(*(link.socket.close() for link in links))
        ratios = sorted(mine / other for mine, other in zip(*rates.values(), strict=True))
        each = (
            f"{statistics.median(rates[one]):.0f} turns/s at {statistics.median(cpu_ms[one]):.2f} ms of CPU"
            for one in (ours, theirs)
        )
        spread = f"({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"{name:42}{statistics.median(ratios):7.2f} times {spread}: {' against '.join(each)}")

    @contextlib.asynccontextmanager
    async def idle_sockets(self, name, kind, url, pid, count):
        before, links, waiting = memory_mb(pid), [], []
        while len(links) < count:
            links += (more := await self.links(kind, url, min(500, count - len(links))))
            waiting += [asyncio.create_task(link.idle()) for link in more]
        print(f"{name:42}{(memory_mb(pid) - before) * 1024 / count:7.1f} KB for each of {count:,} idle sockets")
        yield
        for task in waiting:
            task.cancel()
        await asyncio.gather(*(link.socket.close() for link in links))

    async def long_conversation(self, url, questions):
        """Early and late turns alternate, so that both meet the same noise."""
        old, seconds = (await self.links(KefuLink, url, 1))[0], {"early": 0, "late": 0}
        for _ in range(1000):
            await old.turn(next(questions))
        for young in await self.links(KefuLink, url, 30):
            for age, link in [("early", young), ("late", old)] * 10:
                start = time.perf_counter()
                await link.turn(next(questions))
                seconds[age] += time.perf_counter() - start
        print(
            f"{'a turn past the 1,000th, to the first ten':42}{seconds['late'] / seconds['early']:7.2f} times as long"
        )


@contextlib.asynccontextmanager
async def echo_server():
    port = free_port()
    process = await asyncio.create_subprocess_exec(sys.executable, "-u", ECHO, str(port), stdout=subprocess.PIPE)
    try:
        # It prints once it listens.
        await process.stdout.readline()
        yield f"http://127.0.0.1:{port}", process.pid
    finally:
        process.kill()
        await process.wait()


async def restart(name, server):
    server.kill()
    start = time.perf_counter()
    await server.start()
    print(f"{name:42}{time.perf_counter() - start:7.1f} s, {memory_mb(server.process.pid):.0f} MB")


async def main(options, folder):
    async with session() as http, Server(folder / "data") as kefu, echo_server() as (echo_url, echo_pid):
        bench, known = Bench(http, options.seconds, echo_url), phrasings(kefu)
        seen, new = itertools.cycle(random.Random(1).sample(known, len(known))), never_twice(known)
        await restart("start", kefu)
        if options.beside:
            async with other_commit(options.beside, folder) as other:
                await restart(f"start of {options.beside}", other)
                for name, questions in [("seen before", seen), ("every question new", new)]:
                    await bench.compare(f"{name}, beside {options.beside}", kefu, other, questions)
        if options.rasa_port:
            await bench.run("Rasa", RasaLink, f"http://127.0.0.1:{options.rasa_port}", seen)
        for name, questions in [("seen before", seen), ("every question new", new)]:
            rate = await bench.run(name, KefuLink, kefu.url, questions)
            await bench.run(f"{name}, at half that load", KefuLink, kefu.url, questions, rate / 2)
        print(f"{'memory at its peak so far':42}{memory_mb(kefu.process.pid, 'VmHWM'):7.0f} MB")
        await bench.long_conversation(kefu.url, seen)
        async with bench.idle_sockets("Kefu", KefuLink, kefu.url, kefu.process.pid, options.idle):
            await bench.run("seen before, beside those sockets", KefuLink, kefu.url, seen)
        kefu.kill()
        with kefu.store() as db:
            db.write_now(add_old_messages, options.stored)
        await kefu.start()
        await bench.run(f"seen before, {options.stored:,} messages stored", KefuLink, kefu.url, seen)
        async with bench.idle_sockets("echo", EchoLink, echo_url, echo_pid, options.idle):
            pass


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--idle", type=int, default=10_000)
    parser.add_argument("--stored", type=int, default=1_000_000)
    parser.add_argument("--beside", metavar="COMMIT", help="also run this commit, and print the ratio of the rates")
    parser.add_argument("--rasa-port", type=int, help="of a Rasa on this machine that has the same FAQ")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as scratch:
        uvloop.run(main(parser.parse_args(), Path(scratch)))
