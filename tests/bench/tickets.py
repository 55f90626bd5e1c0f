"""Lists and searches among 100,000 tickets, customers and conversations: `python -m tests.bench.tickets`."""

import asyncio
import csv
import math
import os
import random
import statistics
import tempfile
import time
from dataclasses import asdict
from decimal import Decimal
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, func, insert, select

from bot.desk import search_index
from bot.store import customers, tickets
from bot.store.conversations import ConversationRow
from bot.store.customers import CustomerRow
from bot.store.search import searchable, visitor_name
from bot.store.tables import conversations as tables
from bot.store.tables.customers import conversation_words
from bot.store.tables.customers import customers as records
from bot.wire.customers import IdentityKind
from graph.state.ticket import new_reference, new_ticket_id
from graph.values import TicketStatus
from tests.support.server import DEMO_FAQ, Server
from tests.support.services import Postgres

# The first `MADE` are made one by one, and the rest are copies with other ids and later times.
TICKETS, MADE, RUNS = 100_000, 1000, 5
OPEN_SHARE, YEAR_S = 0.03, 365 * 86400
WORDS = [
    "杯子有裂纹，想退一部分钱",
    "包裹显示签收了但是没有收到",
    "保温壶用了两天就漏水",
    "The lid does not close",
    "发票抬头写错了",
]
TAGS = ["破损", "物流", "仓库", "双十一", "复购"]
REQUESTS = {
    "Open, soonest due first": "/tickets?open=true&snoozed=false&sort=due",
    "Mine": "/tickets?open=true&snoozed=false&sort=due&assignee=me",
    "Overdue": "/tickets?overdue=true&sort=due",
    "All, newest first": "/tickets",
    "All, by priority": "/tickets?sort=priority",
    "A team, a status and a tag": "/tickets?team=experts&status=closed&tag=仓库&sort=updated",
    "Search for a common word, by priority": "/tickets?q=保溫壺&sort=priority",
    "Search for an order number": "/tickets?q=660000000007",
    "Search for two words that no ticket has": "/tickets?q=无人机 drone",
    "The tags in use": "/ticket-tags",
    "Customers, the latest first": "/customers",
    "Customers with a tag": "/customers?tag=复购",
    "Customers who are blocked": "/customers?blocked=true",
    "Customers by a phone number": "/customers?q=138-0000-0007",
    "Customers by two words that none has": "/customers?q=无人机 drone",
    "The customers' tags in use": "/customer-tags",
    "A customer's tickets": "/customers/user-7/tickets",
}
SEARCHES = {
    "Conversations by a common word": "保溫壺",
    "Conversations by an order number": "#660000000007",
    "Conversations by a visitor's code": "访客 E257",
    "Conversations by a word that none has": "无人机",
}


def fill(conn, staff_ids):
    """Copies of a ticket that the flow made, so that each has a state of the real size."""
    chance, now = random.Random(1), time.time()
    (like,) = tickets.in_review(conn)
    state, rows, states = tickets.state_of(conn, like.outline.id).model_dump_json(), [], []
    for number in range(MADE):
        at, is_open = now - YEAR_S * (1 - number / TICKETS), chance.random() < OPEN_SHARE
        outline = like.outline.but(
            id=new_ticket_id(),
            reference=new_reference(),
            status=TicketStatus.WITH_PERSON if is_open else TicketStatus.CLOSED,
            team=chance.choice(["frontline", "experts", "management"]),
            priority=chance.choice([25, 50, 50, 75, 95]),
            details={"order": str(660000000000 + number)},
            amount=Decimal(chance.randrange(10, 500)),
            description="\n".join(chance.sample(WORDS, 3)),
            live=False,
        )
        stored = tickets.StoredTicket(outline, f"{number:024x}", at, at, closed_at=None if is_open else at)._replace(
            assignee_id=chance.choice(staff_ids),
            due_at=at + 86400 if number % 2 else None,
            tags=tuple(chance.sample(TAGS, chance.randrange(3))),
        )
        rows.append(tickets.columns_of(stored, f"顾客{number}"))
        states.append({"ticket_id": outline.id, "outline": outline.model_dump_json(), "state": state})
    conn.execute(insert(tables.tickets), rows)
    conn.execute(insert(tables.ticket_states), states)


def fill_conversations(conn):
    """Each has its own customer, two questions of the demo's FAQ with their answers, a complaint and a reply."""
    chance, now, rows = random.Random(1), time.time(), {tables.conversations: [], tables.log: [], records: []}
    with DEMO_FAQ.open(encoding="utf-8-sig") as file:
        faq = [(row["标准问题"], row["标准答案"]) for row in csv.DictReader(file)]
    for number in range(MADE):
        key, at = f"{number:024x}", now - YEAR_S * (1 - number / TICKETS)
        given = f"user-{number}", f"顾客{number}", f"138{number:08}"
        own, tags = customers.identity_id(IdentityKind.ACCOUNT, given[0]), chance.sample(TAGS, chance.randrange(2))
        record = CustomerRow(own, "account", "web", at, at, *given, tags=customers.from_list(tags))
        rows[records].append(record._asdict() | {"words": searchable([visitor_name(own), *given, *tags])})
        known = dict(zip(("customer_id", "customer_name", "contact"), given, strict=True))
        row = ConversationRow(
            key, "web", "zh", at, updated_at=at, holder="closed", identity_id=own, index_at=at, **known
        )
        rows[tables.conversations].append(asdict(row))
        complaint = f"订单 {660000000000 + number}，{chance.choice(WORDS)}", "很抱歉给您添麻烦了，我马上为您核实处理。"
        for place, text in enumerate(text for pair in (*chance.sample(faq, 2), complaint) for text in pair):
            said = {"role": "bot" if place % 2 else "customer", "kind": "text", "text": text}
            rows[tables.log].append({"conversation_id": key, "position": place + 1, "at": at} | said)
    for table, its in rows.items():
        conn.execute(insert(table), its)


def multiply(db):
    old = time.time() - YEAR_S / 2
    for table, made in [
        (tables.tickets, f"created_at < {old}"),
        (tables.ticket_states, "ticket_id IN (SELECT id FROM made_tickets)"),
        (tables.conversations, f"created_at < {old}"),
        (tables.log, f"at < {old}"),
        (conversation_words, f"updated_at < {old}"),
        (records, f"created_at < {old}"),
    ]:
        name = table.name
        db.write_now(Connection.exec_driver_sql, f"CREATE TABLE made_{name} AS SELECT * FROM {name} WHERE {made}")
        for copies in range(1, TICKETS // MADE, 11):
            selects = (", ".join(copied(one.name, copy) for one in table.c) for copy in range(copies, copies + 11))
            rows = " UNION ALL ".join(f"SELECT {columns} FROM made_{name}" for columns in selects)
            db.write_now(Connection.exec_driver_sql, f"INSERT INTO {name} ({', '.join(table.c.keys())}) {rows}")


def copied(column, copy):
    if column in ("id", "conversation_id", "ticket_id", "identity_id"):
        return f"'{copy:02}-' || {column}"
    if column == "outline":
        return f"replace(outline, ticket_id, '{copy:02}-' || ticket_id)"
    return f"{column} + {copy * YEAR_S * MADE / TICKETS}" if column == "at" or column.endswith("_at") else column


def cpu_s(pid):
    """Of a process and its children, living or ended. Linux only."""
    try:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_s, children))


async def measure(env, *others):
    """Each request's mean CPU time, in the server and the `others`, and its median time as the client sees it."""
    with tempfile.TemporaryDirectory() as folder:
        async with Server(Path(folder) / "data", faq=None, env=env) as server:
            agent, found = await server.agent(), {}
            await (await server.customer()).ask("请把订单555500001717的钱退给我")

            def spent():
                return sum(cpu_s(process.pid) for process in (server.process, *others))

            with server.store() as db:
                await db.write(fill, [agent.id, None, *"abcdefghijk"])
                await db.write(fill_conversations)
                while await search_index.index_newest(db, math.inf):
                    pass
                await asyncio.to_thread(multiply, db)
                if others:
                    # As autovacuum soon would.
                    await db.write(lambda conn: conn.exec_driver_sql("ANALYZE"))
                length = await db.read(
                    lambda conn: conn.scalar(select(func.avg(func.length(conversation_words.c.words))))
                )
            print(f"{length:.0f} characters a conversation")
            calls = {name: partial(agent.http, "GET", path) for name, path in REQUESTS.items()}
            calls |= {name: partial(agent.call, "browse", query=query) for name, query in SEARCHES.items()}
            for name, call in calls.items():
                times, before = [], spent()
                for _ in range(RUNS):
                    began = time.perf_counter()
                    await call()
                    times.append(time.perf_counter() - began)
                found[name] = f"{(spent() - before) / RUNS * 1000:.0f} ({statistics.median(times) * 1000:.0f})"
            return found


async def main():
    on_sqlite = await measure({})
    with Postgres() as postgres:
        on_postgres = await measure({"KEFU_DATABASE_URL": postgres.new_database()}, postgres.process)
    print("| ms of CPU (elapsed) | SQLite | PostgreSQL |\n|---|---|---|")
    for name in on_sqlite:
        print(f"| {name} | {on_sqlite[name]} | {on_postgres[name]} |")


if __name__ == "__main__":
    asyncio.run(main())
