"""The channel core on a real store with no server: an adapter that records, and a bot that says what it is told."""

import asyncio
import itertools
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import SecretStr
from sqlalchemy import select, update

from bot.channels.adapter import Adapter, AdapterSettings, Allowance, Capabilities, Incoming
from bot.channels.inbox import ChannelInbox, fetch_files
from bot.channels.receiving import FETCH_TOPIC
from bot.channels.registry import Channels
from bot.channels.sending import send_replies
from bot.conversation import views
from bot.conversation.transcript import REPLIES_TOPIC
from bot.desk import actions
from bot.outbox.worker import OutboxWorker
from bot.staff.accounts import add_account
from bot.store import conversations, log, threads
from bot.store.tables import channels as tables
from bot.store.tables.conversations import outbox
from bot.turns.committer import Committer
from bot.turns.runner import TurnRunner
from bot.wire.agent import StaffSend
from bot.wire.staff import NewStaff
from graph.state.turn import Reply, Trace, TurnResult
from graph.values import Choice

CHAT = Capabilities(text_bytes=2048, files={"image/*": 2_000_000}, allowance=Allowance(5, 48 * 3600))
MAIL = Capabilities(text_bytes=100_000, files={"*": 10_000_000}, files_with_text=True, live=False)
_ids = itertools.count()


def reply(text, kind="text", choices=(), **more):
    return Reply(kind=kind, text=text, choices=tuple(Choice(text=one) for one in choices), **more)


def message(text="", thread="u1", **more):
    return Incoming(
        **{"id": f"m{next(_ids)}", "thread": thread, "sender": thread, "verified": True, "text": text} | more
    )


class Service:
    """What the adapters of every worker talk to. Each of `faults` and `downloads` is used once."""

    def __init__(self):
        self.can, self.pull_every_s = CHAT, None
        self.tried, self.sent, self.faults, self.downloads, self.pulls = [], [], [], [], []

    def adapter_type(service):
        class RecorderSettings(AdapterSettings):
            settings_only = ("api_base",)
            server_fields = ("host",)
            secret: SecretStr
            host: str = "chat.example"
            port: int = 443
            mode: Literal["safe", "plain"] = "safe"
            api_base: str = ""

        class Recorder(Adapter):
            name, settings_model, mails = "chat", RecorderSettings, True
            capabilities = property(lambda _: service.can)
            pull_every_s = property(lambda _: service.pull_every_s)

            async def send(self, outgoing):
                service.tried.append(outgoing)
                await self.check()
                service.sent.append(outgoing)
                return f"<{outgoing.key}>"

            async def check(self):
                if service.faults and (fault := service.faults.pop(0)):
                    raise await fault() if callable(fault) else fault

            async def fetch(self, reference, most_bytes):
                if isinstance(found := service.downloads.pop(0), Exception):
                    raise found
                return found

            async def pull(self, inbox):
                service.pulls.append(self)
                await self.check()

            async def close(self):
                pass

        return Recorder


class Rig:
    """One worker."""

    def __init__(self, store, settings, service):
        self.store, self.service, self.events, self.turns, self.script = store, service, [], [], []
        self.committer = Committer(store, settings, self.events.extend)
        self.runner = TurnRunner(self.committer, self._take_turn)
        self.committer.wake = self.runner.wake
        self.channels = Channels(self.committer)
        topics = {REPLIES_TOPIC: partial(send_replies, self.channels), FETCH_TOPIC: partial(fetch_files, self.channels)}
        self.outbox = OutboxWorker(self.committer, topics)

    async def _take_turn(self, turn):
        self.turns.append(turn)
        replies = self.script.pop(0) if self.script else ()
        return TurnResult(turn.dialogue, turn.customer.locale, Trace(), tuple(replies))

    def can(self, base=CHAT, **changes):
        self.service.can = replace(base, **changes)

    def do(self, unit, *args, **kwargs):
        return self.committer.commit("", unit, *args, **kwargs)

    async def inbox(self):
        return ChannelInbox(self.channels, await self.channels.adapter("chat"))

    async def receive(self, *arrivals, bot=None):
        """Returns the texts that were sent as a result."""
        self.script = [bot] if bot else []
        await (await self.inbox()).receive(*arrivals)
        return await self.settle()

    async def settle(self):
        """Runs turns and the outbox until nothing is due."""
        before = len(self.service.sent)
        while True:
            await asyncio.gather(*self.runner.tasks.values())
            await self.outbox.deliver_due()
            if not self.outbox.tasks:
                return [outgoing.text for outgoing in self.service.sent[before:]]
            await asyncio.gather(*self.outbox.tasks.values())

    async def later(self):
        """As if every wait for another try, and every lease, were over."""

        def hurry(conn):
            conn.execute(update(outbox).values(due_at=0))
            conn.execute(update(tables.threads).values(retry_at=None))

        await self.store.write(hurry)
        return await self.settle()

    def id(self, thread="u1"):
        return self.store.read_now(threads.find, "chat", thread).conversation_id

    def conversation(self, thread="u1"):
        return self.store.read_now(conversations.find, self.id(thread))

    def log(self, conversation_id=None):
        entries = self.store.read_now(log.after_position, conversation_id or self.id(), 0, 1000)
        return [views.staff_message(entry) for entry in entries]

    def said(self, role="customer"):
        return [one.text for one in self.log() if one.role == role]

    def states(self, role="agent", conversation_id=None):
        found = [one.delivery for one in self.log(conversation_id) if one.role == role and one.delivery]
        return [" ".join(filter(None, (one.state, one.reason))) for one in found]

    def rows(self, table):
        return self.store.read_now(lambda conn: conn.execute(select(table)).all())

    async def claim(self, conversation_id=None):
        new = NewStaff(name=f"agent{next(_ids)}", password="x" * 8)
        self.agent, self.held = self.store.write_now(add_account, new, "hash").id, conversation_id or self.id()
        await self.do(actions.claim, self.agent, self.held)
        return await self.settle()

    def write(self, text, **more):
        send = StaffSend(session_id=self.held, client_id=f"a{next(_ids)}", text=text, **more)
        return self.do(actions.send, self.agent, send)

    async def agent_says(self, text, **more):
        await self.write(text, **more)
        return await self.settle()
