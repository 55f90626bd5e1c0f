"""The `/agent` namespace."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable
from functools import partial

from bot.conversation.work import read_conversation
from bot.desk import actions, advice, conversation_search, lookups, reviews
from bot.events import ALL_STAFF, EVERY_TEAM, Event, chat_room, member_room, team_room, token_room, watch_room
from bot.events.rooms import Client
from bot.faults import parsed
from bot.refusal import Refusal
from bot.sockets.namespace import Greeting, Namespace
from bot.staff.signin import signed_in
from bot.store import staff, tokens
from bot.wire import agent
from bot.wire.base import Nothing
from bot.wire.chat import Typing


class AgentNamespace(Namespace):
    path = "/agent"
    events = agent.TO_SERVER

    async def admit(self, client: Client, auth: object) -> Greeting:
        try:
            token = parsed(agent.AgentAuth, auth).token
        except Refusal as refusal:
            raise Refusal("bad_token", "log in first, and connect with the token") from refusal
        me = await self.context.db.read(signed_in, token, time.time())
        client.subject, client.digest = me.id, tokens.digest_of(token)
        teams = [team_room(team) for team in me.teams] or [EVERY_TEAM]
        self.context.rooms.join(client, ALL_STAFF, member_room(me.id), token_room(client.digest), *teams)
        await self.context.presence.record()
        return partial(self._send_snapshot, client)

    async def left(self, client: Client) -> None:
        # If the store is down, the presence row expires by itself.
        with contextlib.suppress(Refusal):
            await self.context.presence.record()

    async def on_sync(self, client: Client, _: Nothing) -> agent.Snapshot:
        self.context.rooms.hold(client)
        try:
            return await self._snapshot(client)
        finally:
            # Once the acknowledgement has been queued.
            asyncio.get_running_loop().call_soon(self.context.rooms.let_through, client)

    def on_claim(self, client: Client, about: agent.About) -> Awaitable[None]:
        return self.context.committer.commit(about.session_id, actions.claim, client.subject, about.session_id)

    def on_release(self, client: Client, about: agent.About) -> Awaitable[None]:
        return self.context.committer.commit(about.session_id, actions.release, client.subject, about.session_id)

    def on_close(self, client: Client, close: agent.Close) -> Awaitable[None]:
        key = close.session_id
        return self.context.committer.commit(key, actions.close, client.subject, key, close.reason)

    def on_transfer(self, client: Client, request: agent.Transfer) -> Awaitable[None]:
        return self.context.committer.commit(request.session_id, actions.transfer, client.subject, request)

    def on_send(self, client: Client, message: agent.StaffSend) -> Awaitable[agent.StaffSent]:
        return self.context.committer.commit(message.session_id, actions.send, client.subject, message)

    def on_decide(self, client: Client, request: agent.Decide) -> Awaitable[agent.DecisionTaken]:
        return self.context.committer.commit(request.ticket_id, reviews.decide, client.subject, request)

    async def on_typing(self, client: Client, typing: agent.StaffTyping) -> None:
        if (await self.context.db.read(read_conversation, typing.session_id)).agent_id == client.subject:
            self.context.committer.publish([Event("typing", (chat_room(typing.session_id),), Typing(on=typing.on))])

    async def on_presence(self, client: Client, presence: agent.Presence) -> None:
        await self.context.db.write(staff.change, client.subject, away=presence.away)
        await self.context.presence.announce_roster()

    def on_open(self, client: Client, about: agent.About) -> Awaitable[agent.Detail]:
        if client.watching:
            self.context.rooms.leave(client, watch_room(client.watching))
        client.watching = about.session_id
        self.context.rooms.join(client, watch_room(about.session_id))
        return self.context.db.read(lookups.detail, about.session_id)

    def on_history(self, _: Client, request: agent.Transcript) -> Awaitable[agent.StaffPage]:
        return self.context.db.read(lookups.transcript, request)

    def on_browse(self, _: Client, request: agent.Browse) -> Awaitable[agent.ConversationPage]:
        return conversation_search.browse(self.context.db, request)

    def on_which_erased(self, _: Client, held: agent.ConversationIds) -> Awaitable[agent.ErasedConversations]:
        return self.context.db.read(lookups.erased_among, held.session_ids)

    def on_suggest(self, _: Client, about: agent.About) -> Awaitable[agent.Suggestions]:
        return advice.suggestions(self.context.dialogues, about.session_id)

    async def on_orders(self, _: Client, about: agent.About) -> agent.Orders:
        orders = await advice.orders(self.context.dialogues, about.session_id)
        await conversation_search.note_orders(self.context.committer, about.session_id, orders)
        return orders

    def _snapshot(self, client: Client) -> Awaitable[agent.Snapshot]:
        return self.context.db.read(lookups.snapshot, self.context.settings, client.subject)

    async def _send_snapshot(self, client: Client) -> None:
        self.context.rooms.send(client, "snapshot", await self._snapshot(client))
