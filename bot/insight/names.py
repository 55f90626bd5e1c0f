"""Staff and requests as reports name them."""

from collections.abc import Mapping
from types import MappingProxyType

from sqlalchemy import Connection, select

from bot.store.tables.staff import staff
from bot.texts import section
from graph.engine.definition import Flow
from graph.values import Language

# By the request's name.
Titles = Mapping[str, str]
NO_TITLES: Titles = MappingProxyType({})


def request_titles(language: Language, *flows: Flow) -> Titles:
    """Where several flows have a request, the first names it."""
    return {
        name: flow.title(row.intent, name, language)
        for flow in reversed(flows)
        for name, row in flow.tables.requests.items()
    }


def staff_names(conn: Connection, language: Language) -> dict[str, tuple[str, str]]:
    """Each account's id and shown name, under its id and under its login, by which decisions are signed.

    The agents of the demo's history have no accounts.
    """
    known = {id: (id, name) for id, name in section(language, "demo_staff").items()}
    for id, login, shown in conn.execute(select(*staff.c["id", "name", "display_name"])):
        known[id] = known[login] = id, shown
    return known
