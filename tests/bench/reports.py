"""The support lead's pages over 100,000 conversations, and what reports cost the chats. Linux only.

The demo's history is copied over 90 days, with other durations, entries, agents and missed questions. The analyst's
own jobs then derive everything from those rows. With `--keep`, the store is made once and used again.
"""

import argparse
import asyncio
import csv
import itertools
import math
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random

from playwright.async_api import async_playwright
from sqlalchemy import func, insert, select, update

from bot.dialogue.service import DialogueService
from bot.insight.analyst import Jobs
from bot.settings import load_settings
from bot.store import shared_state
from bot.store.conversations import DEMO_CHANNEL
from bot.store.tables import conversations as tables
from bot.store.tables import insight
from kb.entry import entry_id
from tests.bench.load import KefuLink, session, talk
from tests.browser.chromium import launch
from tests.browser.console_page import ConsolePage
from tests.support.history import demo_with_history
from tests.support.server import PASSWORD, Server

DAYS, AGENTS, CHATS, STEADY_RATE = 90, 30, 50, 100
COPIED = (tables.conversations, tables.log, tables.moves, tables.traces)
GOODS = "茶壶 茶杯 茶盘 水壶 滤网 茶巾 茶罐 盖碗 茶夹 杯垫 茶刀 茶宠 礼盒 香炉 花瓶 托盘 茶勺 茶海 蒲团 屏风".split()  # noqa: SIM905
KINDS = "青瓷 白瓷 紫砂 玻璃 竹制 铸铁 粗陶 黄铜 黑檀 旅行".split()  # noqa: SIM905
TOPICS = "多重 多高 产地在哪 怎么保养 怕不怕晒 有几种颜色 适合送长辈吗 有说明书吗 会不会掉色 是手工的吗".split()  # noqa: SIM905
WISHES = "出租 回收 刻字 分期 以旧换新 上门安装 开光 拍卖 寄存 鉴定 试用 代销 投保 改尺寸 镀金".split()  # noqa: SIM905
ENTRIES = [f"{kind}{goods}{topic}" for topic, kind, goods in itertools.product(TOPICS, KINDS, GOODS)]
PAGES = {
    "dashboard": ".tile",
    "dashboard?period=quarter": ".tile",
    "dashboard/conversations?period=quarter&figure=resolved": "tbody tr",
    # No conversation has this mark, so every visit of the period is looked at.
    "dashboard/conversations?period=quarter&figure=guard_blocked": ".state:not(.failed) .state-icon",
    "dashboard/entries?period=quarter": "tbody tr",
    "gaps": "article",
    "gaps?days=90": "article",
    "quality": "article",
}
ROUTES = ["/reports/overview?days=90", "/gaps?days=90&limit=20", "/quality/findings", "/reports/conversations?days=90"]


def originals(conn):
    rows = defaultdict(lambda: defaultdict(list))
    for table in COPIED:
        for row in conn.execute(select(table)).mappings():
            rows[row.get("conversation_id") or row["id"]][table].append(dict(row))
    missed = dict(conn.execute(select(insight.questions.c["conversation_id", "text"])).all())
    return [(theirs, missed.get(key)) for key, theirs in rows.items()]


def add_copies(conn, sources, count, chance):
    made, now = defaultdict(list), time.time()
    for theirs, missed in chance.choices(sources, k=count):
        key, began = chance.randbytes(12).hex(), theirs[tables.conversations][0]["created_at"]
        start, stretch = now - 86400 * chance.uniform(0.5, DAYS), chance.lognormvariate(0, 0.5)
        agent, entry = f"agent-{chance.randrange(AGENTS)}", ENTRIES[int(len(ENTRIES) * chance.random() ** 3)]
        question = f"{chance.choice(KINDS)}{chance.choice(GOODS)}可以{chance.choice(WISHES)}吗"
        own = {"id": key, "conversation_id": key, "staff_id": agent, "entry_id": entry_id(entry), "channel": "web"}
        for table, rows in theirs.items():
            for row in rows:
                copy = row | {name: value for name, value in own.items() if row.get(name)}
                copy |= {n: start + (row[n] - began) * stretch for n in ("at", "created_at", "updated_at") if n in row}
                copy |= {n: row[n].replace(missed, question) for n in ("text", "body") if missed and n in row}
                made[table].append(copy | {"digest_at": start} if "digest_at" in row else copy)
    for table, rows in made.items():
        conn.execute(insert(table), rows)


async def make_store(data, count):
    async with demo_with_history(data) as server:
        server.kill()
    with (faq := data / "entries.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("问题", "答案"), *((text, f"关于{text}，请看商品页。") for text in ENTRIES)])
    server.kefu("kb", "import", faq)
    settings, chance = load_settings(data), Random(1)
    with server.store() as db:
        sources = db.read_now(originals)
        for start in range(0, count, 2000):
            db.write_now(add_copies, sources, min(2000, count - start), chance)
        dialogues = await DialogueService.open(db, settings)
        jobs = Jobs(db, settings, dialogues)
        for name, job in [
            ("conversations read", jobs.digest),
            ("questions grouped", jobs.group),
            ("checked", jobs.check),
        ]:
            began = time.perf_counter()
            done = sum(iter(job, 0))
            print(f"{name:62}{done:9,} in {time.perf_counter() - began:4.0f} s, with no rests", flush=True)
        await dialogues.close()


async def open_pages(server):
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        page = await browser.new_page()
        console = await ConsolePage(page, server.url).sign_in(server.add_staff(role="admin"), PASSWORD)
        for address, content in PAGES.items():
            seconds = []
            for _ in range(5):
                await console.go("nowhere")
                await page.locator(".page").wait_for(state="detached")
                began = time.perf_counter()
                await console.go(address)
                await page.wait_for_function("content => document.querySelector(`.page ${content}`)", arg=content)
                seconds.append(time.perf_counter() - began)
            print(f"{address:62}{1000 * statistics.median(seconds):9.0f} ms, at worst {1000 * max(seconds):.0f} ms")


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def chats(server, seconds):
    questions = itertools.cycle(["运费怎么算", "保修多久", "用什么快递", "客服几点上班", "茶叶能放多久"])
    lead = await server.agent(role="admin")
    async with session() as http:
        links = await asyncio.gather(*(KefuLink().open(http, server.url) for _ in range(CHATS)))
        await talk(links, questions, 1)

        async def beside(name, paths):
            async def browse():
                for path in itertools.cycle(paths):
                    await lead.http("GET", path)
                    await asyncio.sleep(0.5)

            browsing = asyncio.create_task(browse())
            measured = await talk(links, questions, seconds, STEADY_RATE)
            assert not (paths and browsing.done()), browsing.exception()
            browsing.cancel()
            slowest = 1000 * max(measured.latencies)
            print(f"{f'{STEADY_RATE} turns/s, {name}':62}{measured.p95_ms:9.0f} ms p95, at worst {slowest:.0f} ms")

        await beside("alone", [])
        await beside("while a page is opened every half second", ROUTES)
        await beside("while every conversation is exported", ["/reports/conversations.xlsx?days=90"])
        # An export that is under way runs to its end.
        await asyncio.gather(*(link.socket.close() for link in links))
        await server.crash_and_restart()
        links = await asyncio.gather(*(KefuLink().open(http, server.url) for _ in range(CHATS)))
        await talk(links, questions, 1)

        rates, c = defaultdict(list), tables.conversations.c
        with server.store() as db:
            old = select(c.id).where(c.channel != DEMO_CHANNEL).limit(10_000)
            db.write_now(
                lambda conn: conn.execute(update(tables.conversations).where(c.id.in_(old)).values(digest_at=0))
            )
            for working in (False, True) * 3:
                # Another worker's lease stops the analyst, once its own has run half way.
                db.write_now(shared_state.put, "analyst", f"bench {0 if working else math.inf}")
                await talk(links, questions, 1 if working else 6)
                rates[working].append((await talk(links, questions, seconds / 2)).rate)
        stopped, behind = (statistics.median(rates[working]) for working in (False, True))
        print(f"{'at full speed, the analyst stopped':62}{stopped:9.0f} turns/s")
        print(f"{'at full speed, the analyst far behind':62}{behind:9.0f} turns/s, {behind / stopped:.0%} of that")


async def main(options, scratch):
    source = options.keep or scratch / "source"
    if not source.exists():
        await make_store(scratch / "making", options.conversations)
        shutil.move(scratch / "making", source)
    shutil.copytree(source, scratch / "data")
    async with Server(scratch / "data", faq=None) as server:
        with server.store() as db:
            for table in (tables.conversations, insight.tallies, insight.questions, insight.gaps, insight.findings):
                rows = db.read_now(lambda conn, table=table: conn.scalar(select(func.count()).select_from(table)))
                print(f"{table.name:62}{rows:9,} rows")
        await open_pages(server)
        before = cpu_seconds(server.process.pid)
        await asyncio.sleep(options.seconds)
        share = (cpu_seconds(server.process.pid) - before) / options.seconds
        print(f"{'the whole server, idle':62}{share:9.1%} of a core")
        await chats(server, options.seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--keep", type=Path, help="a folder for the made store")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(parser.parse_args(), Path(folder)))
