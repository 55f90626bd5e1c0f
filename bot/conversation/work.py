"""One transaction's changes to conversations, and the events that they owe."""

import time
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection

from bot.conversation import identities, views
from bot.conversation.clocks import Clocks
from bot.events import ALL_STAFF, Event, chat_room
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store import archive, conversations, customers
from bot.store.conversations import COLUMNS, DIGEST_DELAY_S, INDEX_DELAY_S, WITH_PEOPLE, ConversationRow
from bot.store.customers import CustomerRow
from bot.wire.chat import PageContext, Status
from kb.where import Location

_values = attrgetter(*COLUMNS)
_who = attrgetter("customer_id", "customer_name", "contact")
# A record's last visit is kept to within this, so that most messages do not touch it.
VISIT_PRECISION_S = 3600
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
        # Who each was when its record last heard of it.
        self._filed: dict[str, tuple[Any, ...]] = {}

    @property
    def clocks(self) -> Clocks:
        return Clocks(self.conn, self.settings, self.now, self.events)

    def open(self, conversation_id: str) -> ConversationRow:
        """Takes the row's lock, under which positions are given out, and brings its log back from the archive."""
        conversation = self.open_row(conversation_id)
        if conversation.archived_at is not None:
            archive.restore(self.conn, conversation.id)
            conversation.archived_at = None
        return conversation

    def open_row(self, conversation_id: str) -> ConversationRow:
        """For a unit that leaves the log alone, which may then stay in the archive."""
        if conversation_id not in self._opened:
            conversation = conversations.find(self.conn, conversation_id, lock=True)
            if conversation is None:
                raise no_such_conversation()
            self._opened[conversation_id] = conversation, _values(conversation)
            self._filed[conversation_id] = _who(conversation)
        return self._opened[conversation_id][0]

    def touch(self, conversation_id: str) -> None:
        """What is stored beside it has changed, so the search's index and open consoles must read it again."""
        self.open_row(conversation_id).revision += 1

    def is_blocked(self, conversation: ConversationRow) -> bool:
        """Ask when the customer acts: it also brings their record up to date."""
        is_back = (conversation.updated_at or 0) // VISIT_PRECISION_S != self.now // VISIT_PRECISION_S
        if is_back or self._must_be_filed(conversation):
            self._file(conversation)
        return conversation.blocked

    def follow_record(self, rows: list[CustomerRow]) -> list[ConversationRow]:
        """Gives a record's conversations its name and its block, and returns them."""
        keys = sorted(one.id for one in conversations.where(self.conn, customers.are_theirs(rows)))
        theirs = [self.open_row(key) for key in keys]
        for conversation in theirs:
            conversation.record_name, conversation.blocked = rows[0].name, rows[0].blocked_at is not None
        return theirs

    def lease(self, conversation: ConversationRow) -> None:
        """Unless a living worker has it; that one finds the new input when it commits."""
        if conversation.lease_until is None or conversation.lease_until < self.now:
            conversation.lease_owner = self.worker
            conversation.lease_until = self.now + self.settings.timing.lease_s
            self.leased.append(conversation)

    def finish(self) -> None:
        for conversation, _ in [] if self.erases else list(self._opened.values()):
            if (conversation.identity_id or conversation.updated_at) and self._must_be_filed(conversation):
                self._file(conversation)
        for conversation, before in self._opened.values():
            after = _values(conversation)
            if after != before:
                changed = {name: new for name, old, new in zip(COLUMNS, before, after, strict=True) if old != new}
                if conversation.position and conversation.digest_at is None:
                    changed["digest_at"] = conversation.digest_at = self.now + conversation.position * DIGEST_DELAY_S
                if conversation.position and conversation.index_at is None:
                    changed["index_at"] = conversation.index_at = self.now + INDEX_DELAY_S
                conversation.revision += 1
                conversations.save(self.conn, conversation.id, changed | {"revision": conversation.revision})
                self._announce(conversation, before[_HOLDER] in WITH_PEOPLE or before[_LEFT], moved="holds" in changed)

    def _must_be_filed(self, conversation: ConversationRow) -> bool:
        return conversation.identity_id is None or self._filed[conversation.id] != _who(conversation)

    def _file(self, conversation: ConversationRow) -> None:
        self._filed[conversation.id] = _who(conversation)
        if changed := identities.file(self.conn, conversation, self.now):
            self.follow_record(changed)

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


def blocked() -> Refusal:
    return Refusal("blocked", "the shop takes no messages from this customer")


def read_conversation(conn: Connection, conversation_id: str) -> ConversationRow:
    conversation = conversations.find(conn, conversation_id)
    if conversation is None:
        raise no_such_conversation()
    return conversation


def location_of(conversation: ConversationRow) -> Location:
    """Where its customer last was."""
    return Location(conversation.channel, PageContext.model_validate_json(conversation.context or "{}").url or "")
