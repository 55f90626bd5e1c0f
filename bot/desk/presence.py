"""Which staff are connected. It is kept in the store, so that it holds across workers and without Redis."""

import time

from sqlalchemy import Connection

from bot.desk import lookups
from bot.events import ALL_STAFF, DISCONNECT, Event, token_room
from bot.events.rooms import Rooms
from bot.store import staff, tokens
from bot.turns.committer import Committer


class PresenceTracker:
    def __init__(self, committer: Committer, rooms: Rooms) -> None:
        self._committer = committer
        self._rooms = rooms
        self._recorded: set[str] = set()

    async def record(self) -> None:
        """Called when a socket comes or goes, and as a heartbeat."""
        committer, clients = self._committer, self._rooms.members(ALL_STAFF)
        here = {client.subject for client in clients}
        changed, self._recorded = here != self._recorded, here
        if not (here or changed):
            return
        digests = {client.digest for client in clients}
        valid = await committer.db.write(self._beat, here, list(digests))
        # Covers a token that expired, or that was revoked by a command or while Redis was away.
        self._rooms.deliver([Event(DISCONNECT, (token_room(digest),)) for digest in digests - valid])
        if changed:
            await self.announce_roster()

    async def announce_roster(self) -> None:
        self._committer.publish([Event("roster", (ALL_STAFF,), await self._committer.db.read(lookups.roster))])

    def _beat(self, conn: Connection, here: set[str], digests: list[str]) -> set[str]:
        now = time.time()
        staff.set_present(conn, self._committer.worker, here, now, now + self._committer.settings.timing.lease_s)
        return tokens.still_valid(conn, digests, now)
