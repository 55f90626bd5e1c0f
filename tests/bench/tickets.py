"""How long the Tickets page's requests take among 100,000 tickets: `python -m tests.bench.tickets`."""

import asyncio
import random
import statistics
import tempfile
import time
from decimal import Decimal
from pathlib import Path

from sqlalchemy import insert

from bot.store import tickets
from bot.store.tables import conversations as tables
from graph.state.ticket import new_reference, new_ticket_id
from graph.values import TicketStatus
from tests.support.server import Server
from tests.support.services import Postgres

TICKETS, AT_ONCE, RUNS = 100_000, 5000, 7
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
}


def fill(conn, staff_ids, first):
    """Copies of a ticket that the flow made, so that each has a state of the real size."""
    chance, now = random.Random(first), time.time()
    (like,) = tickets.in_review(conn)
    state, rows, states = tickets.state_of(conn, like.outline.id).model_dump_json(), [], []
    for number in range(first, first + AT_ONCE):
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


async def measure(env):
    """Each request's median and slowest milliseconds, over HTTP."""
    with tempfile.TemporaryDirectory() as folder:
        async with Server(Path(folder) / "data", faq=None, env=env) as server:
            agent, found = await server.agent(), {}
            await (await server.customer()).ask("请把订单555500001717的钱退给我")
            with server.store() as db:
                for first in range(0, TICKETS, AT_ONCE):
                    await db.write(fill, [agent.id, None, *"abcdefghijk"], first)
            for name, path in REQUESTS.items():
                times = []
                for _ in range(RUNS):
                    began = time.perf_counter()
                    await agent.http("GET", path)
                    times.append((time.perf_counter() - began) * 1000)
                found[name] = f"{statistics.median(times):.0f} ({max(times):.0f})"
            return found


async def main():
    on_sqlite = await measure({})
    with Postgres() as postgres:
        on_postgres = await measure({"KEFU_DATABASE_URL": postgres.new_database()})
    print("| ms, median (slowest) | SQLite | PostgreSQL |\n|---|---|---|")
    for name in REQUESTS:
        print(f"| {name} | {on_sqlite[name]} | {on_postgres[name]} |")


if __name__ == "__main__":
    asyncio.run(main())
