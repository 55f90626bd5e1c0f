"""The `/chat` namespace."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from bot.conversation import admission, customer, files, views
from bot.conversation.history import mark_read, other_messages
from bot.conversation.work import Work, read_conversation
from bot.events import DISCONNECT, Event, chat_room, customer_room, token_room, watch_room
from bot.events.rooms import Client
from bot.faults import parsed
from bot.http.peer import client_address
from bot.refusal import Refusal
from bot.sockets.namespace import Greeting, Namespace
from bot.store import log, tokens
from bot.wire import chat
from bot.wire.agent import StaffTyping
from bot.wire.base import Nothing

T = TypeVar("T")
M = TypeVar("M")

REPLAY_PAGE = 200
TYPING_EVERY_S = 0.5


class ChatNamespace(Namespace):
    path = "/chat"
    events = chat.TO_SERVER

    async def admit(self, client: Client, auth: object) -> Greeting:
        context, given = self.context, _auth(auth)
        identity = admission.verified_identity(given.identity, context.identity_secret) if given.identity else None
        if not given.token:
            self.context.check_load()
            address = client_address(client.request, context.settings)
            await context.rates.count("new sessions", address, context.settings.limits.sessions_per_minute)
        language = admission.language_of(given.locale, context.settings.language)
        admitted = await context.committer.commit(
            client.sid, admission.admit, given.token, identity, language, given.read or 0
        )
        client.subject, client.digest = admitted.conversation_id, tokens.digest_of(admitted.token)
        client.customer_id = admitted.customer_id
        context.rooms.join(client, chat_room(client.subject), token_room(client.digest))
        if admitted.moved:
            # It counts another conversation's messages.
            given = given.model_copy(update={"after": None})
        return partial(self._send_session, client, admitted.token, given)

    def on_send(self, client: Client, message: chat.Send) -> Awaitable[chat.Sent]:
        self.context.check_load()
        return self._commit(client, customer.send, message)

    def on_handoff(self, client: Client, action: chat.Action) -> Awaitable[None]:
        self.context.check_load()
        return self._commit(client, customer.ask_for_person, action)

    def on_leave_queue(self, client: Client, action: chat.Action) -> Awaitable[None]:
        return self._commit(client, customer.leave_queue, action)

    def on_leave_message(self, client: Client, message: chat.LeaveMessage) -> Awaitable[chat.Sent]:
        leave = partial(customer.leave_message, mail_channel=self.context.channels.mail_channel)
        return self._commit(client, leave, message)

    def on_feedback(self, client: Client, feedback: chat.Feedback) -> Awaitable[None]:
        return self._commit(client, customer.give_feedback, feedback)

    def on_click(self, client: Client, click: chat.Click) -> Awaitable[None]:
        return self._commit(client, customer.open_product, click)

    def on_rate(self, client: Client, rating: chat.Rate) -> Awaitable[None]:
        return self._commit(client, customer.rate, rating)

    def on_context(self, client: Client, page: chat.PageContext) -> Awaitable[None]:
        return self._commit(client, customer.set_context, page)

    async def on_sync(self, client: Client, sync: chat.Sync) -> chat.Head:
        head, _ = await self.context.db.read(_state, client.subject)
        await self._replay(client, sync.after, head.seq)
        return head

    async def on_history(self, client: Client, history: chat.History) -> chat.Page:
        before = log.END if history.before is None else history.before
        entries = await self.context.db.read(log.before_seq, client.subject, before, history.limit)
        return chat.Page(messages=list(map(views.message, entries)), more=bool(entries) and entries[0].seq != 1)

    async def on_other_history(self, client: Client, request: chat.OtherHistory) -> chat.OtherPage:
        if client.customer_id is None:
            return chat.OtherPage(messages=[], more=False)
        self.context.rooms.join(client, customer_room(client.customer_id))
        return await self.context.db.read(other_messages, client.subject, client.customer_id, request)

    def on_read(self, client: Client, read: chat.Read) -> Awaitable[None]:
        return self._commit(client, mark_read, read)

    async def on_typing(self, client: Client, typing: chat.Typing) -> None:
        if typing.on and time.monotonic() - client.typed_at < TYPING_EVERY_S:
            return
        client.typed_at = time.monotonic() if typing.on else 0
        shown = StaffTyping(session_id=client.subject, on=typing.on)
        self.context.committer.publish([Event("typing", (watch_room(client.subject),), shown)])

    async def on_logout(self, client: Client, _: Nothing) -> None:
        await self.context.db.write(tokens.revoke, client.digest)
        self.context.committer.publish([Event(DISCONNECT, (token_room(client.digest),))])

    def _commit(self, client: Client, unit: Callable[[Work, str, M], T], payload: M) -> Awaitable[T]:
        return self.context.committer.commit(client.subject, unit, client.subject, payload)

    async def _send_session(self, client: Client, token: str, auth: chat.ChatAuth) -> None:
        (head, read), limits = await self.context.db.read(_state, client.subject), self.context.settings.limits
        session = chat.Session(
            **dict(head),
            session_id=client.subject,
            token=token,
            read=read,
            max_message_chars=limits.message_chars,
            **dict(files.stated_limits(limits)),
        )
        self.context.rooms.send(client, "session", session)
        client.place = head.position
        await self._replay(client, max(auth.after or 0, head.seq - auth.tail if auth.tail else 0), head.seq)

    async def _replay(self, client: Client, after: int, through: int) -> None:
        """A page at a time, each once the last has been read, so that a long history needs no more memory."""
        rooms = self.context.rooms
        for start in range(after, through, REPLAY_PAGE):
            if start > after and not await rooms.drained(client):
                return
            entries = await self.context.db.read(
                log.after_seq, client.subject, start, min(REPLAY_PAGE, through - start)
            )
            if rooms.drop_if_slow(client):
                return
            for entry in entries:
                rooms.send(client, "message", views.message(entry))


def _auth(auth: object) -> chat.ChatAuth:
    """A token or an identity of the wrong shape is as bad as a wrong one: the widget must start afresh."""
    try:
        return parsed(chat.ChatAuth, auth)
    except Refusal as refusal:
        field = refusal.message.partition(":")[0]
        raise Refusal(f"bad_{field}" if field in ("token", "identity") else refusal.code, refusal.message) from None


def _state(conn: Connection, conversation_id: str) -> tuple[chat.Head, int]:
    """The head, and how far the customer has read."""
    conversation = read_conversation(conn, conversation_id)
    return views.head(conn, conversation), conversation.read_seq
