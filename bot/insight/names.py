"""Staff as reports name them."""

from sqlalchemy import Connection, select

from bot.store.tables.staff import staff
from bot.texts import section
from graph.values import Language


def staff_names(conn: Connection, language: Language) -> dict[str, tuple[str, str]]:
    """Each account's id and shown name, under its id and under its login, by which decisions are signed.

    The agents of the demo's history have no accounts.
    """
    known = {id: (id, name) for id, name in section(language, "demo_staff").items()}
    for id, login, shown in conn.execute(select(*staff.c["id", "name", "display_name"])):
        known[id] = known[login] = id, shown
    return known
