"""The sites that may embed the widget: those in the settings, and those added in the console."""

import re
import time
import unicodedata

from sqlalchemy import Connection, delete, func, select
from yarl import URL

from bot.refusal import Refusal
from bot.store import shared_state
from bot.store.database import Database
from bot.store.tables.integrations import sites
from bot.wire.sites import Site

ANY = "*"
# They all go into one header of the chat page, which a proxy may not pass above 4 KB.
MOST_SITES = 20
# Nothing else may reach that header.
_ORIGIN = re.compile(r"https?://(localhost|[a-z0-9-]+(\.[a-z0-9-]+)+)(:\d+)?")
_LONGEST_ORIGIN = 80
_c = sites.c


class Sites:
    """Other workers see a change at their next refresh."""

    def __init__(self, db: Database, in_settings: tuple[str, ...]) -> None:
        self._db = db
        self._in_settings = in_settings
        self._take([])

    @property
    def allowed(self) -> tuple[str, ...]:
        return tuple(self._by_origin)

    async def refresh(self) -> None:
        self._take(await self._db.read(_stored))

    async def add(self, address: str) -> None:
        await self._db.write(_add, origin_of(address))
        await self.refresh()

    async def remove(self, address: str) -> None:
        await self._db.write(_remove, origin_of(address))
        await self.refresh()

    async def note_load(self, origin: str) -> None:
        """Only the first is kept: it tells the admin that the tag works."""
        site = self._by_origin.get(origin) or self._by_origin.get(ANY)
        if site and site.loaded_at is None:
            await self._db.write(_note_load, site.origin, time.time())
            await self.refresh()

    def _take(self, stored: list[Site]) -> None:
        loaded = {site.origin: site.loaded_at for site in stored}
        fixed = [Site(origin=origin, added=False, loaded_at=loaded.get(origin)) for origin in self._in_settings]
        added = [site for site in stored if site.added and site.origin not in self._in_settings]
        self.listed = [*fixed, *added]
        twins = {_twin(site.origin): site for site in stored if site.added}
        self._by_origin = twins | {site.origin: site for site in self.listed}


def origin_of(address: str) -> str:
    """As a browser on that page would send it."""
    typed = unicodedata.normalize("NFKC", address).strip().replace("。", ".").lower()
    try:
        origin = str(URL(typed if "://" in typed else f"https://{typed}").origin())
    except ValueError:
        origin = ""
    if len(origin) > _LONGEST_ORIGIN or not _ORIGIN.fullmatch(origin):
        raise Refusal("bad_site", "give one site's address, such as shop.example.com")
    return origin


def _twin(origin: str) -> str:
    """People write their site with and without `www`, and mean both."""
    scheme, _, host = origin.partition("://")
    return f"{scheme}://{host.removeprefix('www.') if host.startswith('www.') else f'www.{host}'}"


def _stored(conn: Connection) -> list[Site]:
    return [Site(**row) for row in conn.execute(select(sites).order_by(_c.origin)).mappings()]


def _add(conn: Connection, origin: str) -> None:
    shared_state.lock(conn)
    if conn.execute(select(func.count()).where(_c.added, _c.origin != origin)).scalar_one() >= MOST_SITES:
        raise Refusal("too_many", f"{MOST_SITES} sites can be added here; list more in allowed_origins")
    new = shared_state.upsert(conn, sites).values(origin=origin, added=True)
    conn.execute(new.on_conflict_do_update(index_elements=[_c.origin], set_={"added": True}))


def _remove(conn: Connection, origin: str) -> None:
    if not conn.execute(delete(sites).where(_c.origin == origin, _c.added)).rowcount:
        raise Refusal("not_found", "no such site was added here")


def _note_load(conn: Connection, origin: str, now: float) -> None:
    new = shared_state.upsert(conn, sites).values(origin=origin, added=False, loaded_at=now)
    conn.execute(new.on_conflict_do_update(index_elements=[_c.origin], set_={"loaded_at": now}))
