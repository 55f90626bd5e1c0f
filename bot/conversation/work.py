"""One transaction's changes to conversations, and the events that they owe."""

import time
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection

from bot.conversation import views
from bot.conversation.clocks import Clocks
from bot.events import ALL_STAFF, Event, chat_room
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store import conversations
from bot.store.conversations import COLUMNS, DIGEST_DELAY_S, WITH_PEOPLE, ConversationRow
from bot.wire.chat import Status

_values = attrgetter(*COLUMNS)
_HOLDER, _LEFT = COLUMNS.index("holder"), COLUMNS.index("left_message")


class Work:
    """A unit changes the conversations that it opens in place; `finish` saves them."""

    def __init__(self, conn: Connection, settings: Settings, worker: str) -> None:
        self.conn = conn
        self.settings = settings
        self.worker = worker
        self.now = time.time()
        self.events: list[Event] = []
        # Those whose lease this unit took, and whose next turn is therefore ours to run.
        self.leased: list[ConversationRow] = []
        self.has_outbox_items = False
        # What this unit deleted must leave the files too.
        self.erases = False
        self._opened: dict[str, tuple[ConversationRow, tuple[Any, ...]]] = {}

    @property
    def clocks(self) -> Clocks:
        return Clocks(self.conn, self.settings, self.now, self.events)

    def open(self, conversation_id: str) -> ConversationRow:
        """Takes the row's lock, under which positions are given out."""
        if conversation_id not in self._opened:
            conversation = conversations.find(self.conn, conversation_id, lock=True)
            if conversation is None:
                raise no_such_conversation()
            self._opened[conversation_id] = conversation, _values(conversation)
        return self._opened[conversation_id][0]

    def lease(self, conversation: ConversationRow) -> None:
        """Unless a living worker has it; that one finds the new input when it commits."""
        if conversation.lease_until is None or conversation.lease_until < self.now:
            conversation.lease_owner = self.worker
            conversation.lease_until = self.now + self.settings.timing.lease_s
            self.leased.append(conversation)

    def finish(self) -> None:
        for conversation, before in self._opened.values():
            after = _values(conversation)
            if after != before:
                changed = {name: new for name, old, new in zip(COLUMNS, before, after, strict=True) if old != new}
                if conversation.position and conversation.digest_at is None:
                    changed["digest_at"] = conversation.digest_at = self.now + conversation.position * DIGEST_DELAY_S
                conversation.revision += 1
                conversations.save(self.conn, conversation.id, changed | {"revision": conversation.revision})
                self._announce(conversation, before[_HOLDER] in WITH_PEOPLE or before[_LEFT], moved="holds" in changed)

    def _announce(self, conversation: ConversationRow, was_on_the_desk: bool, *, moved: bool) -> None:
        if moved:
            status = Status.model_validate(views.head(self.conn, conversation).model_dump())
            self.events.append(Event("status", (chat_room(conversation.id),), status))
        if was_on_the_desk or conversation.on_the_desk:
            self.events.append(Event("conversation", (ALL_STAFF,), views.row(conversation)))
            if self.settings.desk.policies:
                self.clocks.follow_conversation(conversation)


def no_such_conversation() -> Refusal:
    return Refusal("not_found", "there is no such conversation")


def read_conversation(conn: Connection, conversation_id: str) -> ConversationRow:
    conversation = conversations.find(conn, conversation_id)
    if conversation is None:
        raise no_such_conversation()
    return conversation
