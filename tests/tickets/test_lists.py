"""Filters, search and orders, on each database."""

import time

from bot.desk import ticket_edits, ticket_lists
from bot.staff.accounts import add_account
from bot.turns.committer import Committer
from bot.wire.staff import NewStaff
from bot.wire.tickets import NewTicket, TicketEdit, TicketQuery


async def test_each_filter_and_order_pages_through_exactly_its_tickets(store, store_settings):
    me = store.write_now(add_account, NewStaff(name="agent", password="x" * 8), "hash")
    commit, now, made = Committer(store, store_settings, lambda _: None).commit, time.time(), {}
    for name, new, edit in [
        ("a", {"description": "保温壶漏水", "tags": ["50%", "仓库"], "due_at": now - 9}, {"assignee_id": me.id}),
        ("b", {"order_id": "880126000103", "tags": ["仓库盘点"], "priority": 90}, {"snoozed_until": now + 99}),
        ("c", {"team": "experts", "due_at": now - 99, "priority": 10}, {"open": False}),
        ("d", {"due_at": now + 99}, {"description": "Éclair"}),
    ]:
        made[name] = await commit("", ticket_edits.open_internal, me.id, NewTicket(title=name, **new))
        await commit("", ticket_edits.change, me.id, made[name].ticket_id, TicketEdit(**edit))
    await commit("", ticket_edits.change, me.id, made["b"].ticket_id, TicketEdit(priority=91))

    def found(**query):
        page = store.read_now(ticket_lists.page_of, me, TicketQuery(limit=1, **query))
        return "".join(one.title for one in page.items) + (found(**query | {"cursor": page.next}) if page.next else "")

    for query, titles in [
        ({}, "dcba"),
        ({"sort": "updated"}, "bdca"),
        ({"sort": "due"}, "cadb"),
        ({"sort": "priority"}, "badc"),
        ({"open": True, "snoozed": False}, "da"),
        ({"overdue": True}, "a"),
        ({"overdue": False}, "dcb"),
        ({"assignee": "me"}, "a"),
        ({"assignee": "none", "team": "frontline"}, "db"),
        ({"status": "closed"}, "c"),
        ({"tag": "仓库"}, "a"),
        ({"tag": "5%"}, ""),
        ({"q": "保溫壺 50%"}, "a"),
        ({"q": "#８８０１２６000103"}, "b"),
        ({"q": "éclair"}, "d"),
        ({"q": made["c"].reference.lower()}, "c"),
    ]:
        assert found(**query) == titles, query
    assert set(store.read_now(ticket_lists.tags_in_use).items) == {"50%", "仓库", "仓库盘点"}
