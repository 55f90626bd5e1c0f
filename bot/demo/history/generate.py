"""Playing the history, once: in a store of its own, which is then copied over, so that no queue ever shows it."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import Any

from sqlalchemy import Connection, create_engine, insert, select

from bot.background import Lease, rest_after
from bot.conversation.admission import Identity
from bot.demo.history.playback import DeskActions, PlaybackSetup, Played
from bot.demo.history.scripts import act_out, scripts_in
from bot.demo.history.shop import PastShop
from bot.demo.orders import PRICES
from bot.dialogue.service import DialogueService
from bot.knowledge.store import current_version
from bot.settings import Settings
from bot.staff.accounts import add_account
from bot.store import shared_state, staff
from bot.store.conversations import DEMO_CHANNEL
from bot.store.copy import whole_schema
from bot.store.database import Database
from bot.store.tables import conversations as tables
from bot.store.tables.customers import customers
from bot.texts import section, text
from bot.wire.staff import NewStaff
from graph.model.apps import UnaskedApps
from graph.turn import take_turn
from graph.values import Holder, Language
from kb.entry import Entry
from kb.text import has_chinese

DAYS = 14
# How busy each hour of the day is.
_HOURS = (2, 1, 0, 0, 0, 0, 1, 2, 4, 8, 12, 11, 7, 8, 10, 10, 9, 7, 6, 9, 13, 12, 8, 4)
_OWED = "demo_history"
_c = tables.conversations.c
Rows = dict[str, list[dict[str, Any]]]


def owe_history(conn: Connection) -> None:
    """Call it on a store that has just been given the demo's FAQ. One that has had a customer is a real shop's."""
    if conn.scalar(select(_c.id).limit(1)) is None:
        shared_state.put(conn, _OWED, str(current_version(conn)))


def _is_owed(conn: Connection) -> bool:
    """Not any more once the shop has begun to make the FAQ its own."""
    return shared_state.get(conn, _OWED) == str(current_version(conn))


def some_conversations(conn: Connection) -> list[str]:
    """Few enough to erase in one short write."""
    return list(conn.scalars(select(_c.id).where(_c.channel == DEMO_CHANNEL).limit(25)))


async def play_history(
    db: Database, settings: Settings, dialogues: DialogueService, desk: DeskActions, worker: str
) -> None:
    """A worker that is stopped half way leaves nothing, and the next one starts again."""
    lease = Lease(db, "demo_player", worker)
    while await db.read(_is_owed):
        if not await lease.held():
            await asyncio.sleep(settings.timing.sweep_s)
            continue
        with create_engine("sqlite://").connect() as scratch:
            began = time.perf_counter()
            async for _ in played_into(scratch, settings, dialogues, desk, time.time()):
                await rest_after(time.perf_counter() - began)
                await lease.held()
                began = time.perf_counter()
            await db.write(_save, finished_in(scratch))


async def played_into(
    scratch: Connection, settings: Settings, dialogues: DialogueService, desk: DeskActions, now: float
) -> AsyncIterator[None]:
    """Pauses after each conversation. No language model is called, and nothing outside."""
    whole_schema().create_all(scratch)
    language, shop, chance = settings.language, PastShop(), Random(1)
    ports = replace(dialogues.ports, model=None, shop=shop, apps=UnaskedApps())
    setup = PlaybackSetup(
        settings, desk, lambda job: job(scratch), partial(take_turn, flow=dialogues.flow, ports=ports), shop.perform
    )
    agents, faq = _hire(scratch, language), list(_phrasings(dialogues.knowledge.entries, language))
    scripts = [script for script in scripts_in(language) for _ in range(script.times)]
    for number, script in enumerate(chance.sample(scripts, len(scripts)), 1):
        played = Played(setup, _some_moment(now, settings, chance), DEMO_CHANNEL, language)
        customer = Identity(sub=f"demo-past-{number}", name=text(language, "demo_customer", number=number))
        await played.signs_in(customer)
        order = script.order and shop.sell(customer.sub, chance.choice(list(PRICES)), script.order, played.now)
        await act_out(script, played, chance.choice(agents), order or "", faq, chance)
        yield


def finished_in(scratch: Connection) -> Rows:
    """Only conversations that are wholly over, so that nothing waits for an agent or a timer."""
    ticket, move = tables.tickets.c, tables.moves.c
    going_on = (
        select(ticket.conversation_id)
        .where(ticket.live)
        .union(select(move.conversation_id).where(move.at > time.time()))
    )
    over = select(_c.id).where(_c.holder == Holder.CLOSED, _c.id.not_in(going_on))
    their_tickets = select(ticket.id).where(ticket.conversation_id.in_(over))
    wanted = [
        (tables.conversations, _c.id.in_(over)),
        (customers, customers.c.id.in_(select(_c.identity_id).where(_c.id.in_(over)))),
        *(
            (table, table.c.conversation_id.in_(over))
            for table in (tables.log, tables.moves, tables.traces, tables.tickets)
        ),
        *((table, table.c.ticket_id.in_(their_tickets)) for table in (tables.ticket_changes, tables.ticket_states)),
    ]
    return {
        table.name: [dict(row) for row in scratch.execute(select(table).where(theirs)).mappings()]
        for table, theirs in wanted
    }


def _save(conn: Connection, made: Rows) -> None:
    shared_state.lock(conn)
    if _is_owed(conn):
        shared_state.put(conn, _OWED, "played")
        for name, rows in made.items():
            if rows:
                conn.execute(insert(whole_schema().tables[name]), rows)


def _hire(scratch: Connection, language: Language) -> list[str]:
    """Reports know these agents by their ids, so the real store needs no accounts for them."""
    agents = section(language, "demo_staff")
    for id, name in agents.items():
        account = add_account(scratch, NewStaff(name=id, password="never used", display_name=name), "")
        staff.change(scratch, account.id, id=id)
    return list(agents)


def _phrasings(entries: Sequence[Entry], language: Language) -> Iterator[str]:
    """Some entries are asked far more than others, and some never."""
    for rank, entry in enumerate(Random(1).sample(entries, len(entries) * 3 // 4), 1):
        ours = [one for one in (entry.question, *entry.similar) if has_chinese(one) == (language == "zh")]
        yield from [] if entry.needs_person else ours[:3] * -(-12 // rank)


def _some_moment(now: float, settings: Settings, chance: Random) -> float:
    midnight = datetime.fromtimestamp(now, settings.timezone).replace(hour=0, minute=0, second=0)
    # The shop is growing a little.
    days_ago = chance.choices(range(DAYS), [3 * DAYS - day for day in range(DAYS)])[0]
    hour = chance.choices(range(24), _HOURS)[0]
    return (midnight + timedelta(days=-days_ago, hours=hour + chance.random())).timestamp()
