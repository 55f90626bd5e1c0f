"""The desk on a real store, with no sockets."""

import time

from bot.conversation import admission, holding
from bot.desk import upkeep
from bot.settings.groups import Desk
from bot.staff.accounts import add_account
from bot.store import conversations, log, staff
from bot.turns.committer import Committer
from bot.wire.staff import NewStaff


class Office:
    def __init__(self, store, settings, **desk):
        self.store = store
        self.committer = Committer(store, settings.model_copy(update={"desk": Desk(**desk)}), lambda _: None)

    def do(self, unit, *args):
        return self.committer.commit("", unit, *args)

    def agent(self, name, **fields):
        made = self.store.write_now(add_account, NewStaff(name=name, password="x" * 8, **fields), "hash").id
        self.store.write_now(staff.set_present, name, {made}, time.time(), time.time() + 600)
        return made

    async def waiting(self, priority=50, team="frontline"):
        def hand_off(work):
            conversation = admission.start(work, "web", "en")
            handoff = holding.desk_handoff(work, conversation, "asked", team)
            holding.to_queue(work, conversation, handoff.model_copy(update={"priority": priority}))
            return conversation.id

        return await self.do(hand_off)

    def keep_up(self, up_for=3600):
        return upkeep.keep_up(self.committer, time.time() - up_for)

    def row(self, key):
        return self.store.read_now(conversations.find, key)

    def offers(self, key):
        return [entry.text for entry in self.store.read_now(log.after_seq, key, 0, 100) if entry.kind == "offer"]
