"""Taking in what an adapter brings, with its files."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from bot.channels import delivery, receiving, welcome
from bot.channels.adapter import Adapter, Arrival, ChannelError, Entered, Incoming, IncomingFile, SendFailed
from bot.channels.calls import called
from bot.channels.plain_text import cut, storable
from bot.channels.receiving import Received
from bot.channels.registry import Channels
from bot.conversation import files
from bot.refusal import Refusal
from bot.store import channels as stored
from bot.store.outbox import OutboxItem
from bot.texts import text
from bot.turns.committer import Committer
from bot.wire.delivery import DeliveryReason
from graph.values import Language

A = TypeVar("A", Incoming, Entered)

# The customer's later messages wait behind the file, so it is given up soon.
FETCH_AGAIN_AFTER_S = (1, 4, 15)
# PostgreSQL indexes at most about 2,700 bytes, and a thread's name may hold two ids.
_ID_BYTES = 1000
_CONTACT_CHARS, _REFERENCES = 200, 50


class ChannelInbox:
    """The `Inbox` of one adapter."""

    def __init__(self, channels: Channels, adapter: Adapter[Any]) -> None:
        self._channels = channels
        self._committer = channels.committer
        self.language = channels.committer.settings.language
        self._name = adapter.name
        self._can = adapter.capabilities

    async def receive(self, *arrivals: Arrival, state: Mapping[str, str] | None = None) -> None:
        """A transaction each, and the state last: after a crash they come again, and are known by their ids."""
        commit, name = self._committer.commit, self._name
        for arrival in arrivals:
            match arrival:
                case Incoming():
                    await self._take(_clean(arrival))
                case Entered():
                    entered = _with_clean_ids(arrival)
                    await commit(arrival.thread, welcome.enter, name, self._can, entered, self._channels)
                case SendFailed():
                    await commit(name, delivery.record_report, name, replace(arrival, id=_clean_id(arrival.id)))
                    if arrival.reason is DeliveryReason.BAD_SETUP:
                        error = ChannelError(arrival.reason, arrival.detail, arrival.advice)
                        await self._channels.report(name, "report", error)
        if state:
            await self._committer.db.write(stored.add_to_state, name, state)

    async def state(self) -> dict[str, str]:
        return await self._committer.db.read(stored.state_of, self._name)

    async def pull_soon(self) -> None:
        await self._committer.db.write(stored.ask_for_pull, self._name)
        self._channels.changed.set()

    async def _take(self, message: Incoming) -> None:
        commit, name = self._committer.commit, self._name
        received = Received(message=replace(message, files=tuple(one for one in message.files if one.content is None)))
        if brought := [(one.name, one.content) for one in message.files if one.content is not None]:
            if (target := await commit(message.thread, receiving.conversation_for, name, self._can, message)) is None:
                return
            for file_name, content in brought:
                received = await _with_file(self._committer, received, *target, file_name, content)
        await commit(message.thread, receiving.accept, name, self._can, received)


async def fetch_files(channels: Channels, item: OutboxItem) -> None:
    """For the outbox: fetch the files of a conversation's waiting messages, and append those in order."""
    committer, lane = channels.committer, item.conversation_id or ""
    while due := await committer.commit(lane, receiving.next_to_fetch, item):
        name, language, received = due
        file, *others = received.message.files
        rest = received.model_copy(update={"message": replace(received.message, files=tuple(others)), "tries": 0})
        retry_at = None
        try:
            fetched = await _fetched(channels, name, file)
        except ChannelError as error:
            if error.reason in delivery.PASSING and (waits := FETCH_AGAIN_AFTER_S[received.tries :]):
                rest, retry_at = received.model_copy(update={"tries": received.tries + 1}), time.time() + waits[0]
            else:
                key = "channels.file_too_large" if error.reason is DeliveryReason.FILE_SIZE else "channels.file_lost"
                rest = _with_fault(rest, text(language, key))
        else:
            rest = await _with_file(committer, rest, lane, language, fetched.name or file.name, fetched.content or b"")
        await committer.commit(lane, receiving.record_fetch, item, name, rest, retry_at)
        if retry_at:
            return


async def _fetched(channels: Channels, name: str, file: IncomingFile) -> IncomingFile:
    if (adapter := await channels.adapter(name)) is None:
        raise ChannelError(DeliveryReason.BAD_SETUP)
    limits = channels.committer.settings.limits
    try:
        fetched = await called(name, adapter.fetch(file.reference, max(limits.file_bytes, limits.upload_bytes)))
    except ChannelError as error:
        if error.reason in delivery.PASSING:
            await channels.report(name, "fetch", error)
        raise
    await channels.report(name, "fetch", None)
    return fetched


async def _with_file(
    committer: Committer, received: Received, conversation_id: str, language: Language, name: str, content: bytes
) -> Received:
    try:
        kept = await files.keep(committer.db, committer.settings, conversation_id, name, content, language)
    except Refusal as refusal:
        if refusal.code not in ("too_large", "bad_file", "bad_image"):
            raise
        return _with_fault(received, refusal.message)
    return received.model_copy(update={"attachment_ids": (*received.attachment_ids, kept.id)})


def _with_fault(received: Received, fault: str) -> Received:
    return received.model_copy(update={"file_faults": tuple(dict.fromkeys((*received.file_faults, fault)))})


def _clean(message: Incoming) -> Incoming:
    """A message that no store can hold would stop its channel for good."""
    return replace(
        _with_clean_ids(message),
        refers_to=tuple(map(_clean_id, message.refers_to[:_REFERENCES])),
        text=storable(message.text),
        original=storable(message.original),
        contact=message.contact and storable(message.contact)[:_CONTACT_CHARS],
        option=message.option and _clean_id(message.option),
        files=tuple(IncomingFile(storable(one.name), one.content, storable(one.reference)) for one in message.files),
    )


def _with_clean_ids(arrival: A) -> A:
    return replace(
        arrival,
        id=_clean_id(arrival.id),
        thread=_clean_id(arrival.thread),
        sender=_clean_id(arrival.sender),
        context=_clean_fields(arrival.context),
        fields=_clean_fields(arrival.fields),
    )


def _clean_id(given: str) -> str:
    return cut(storable(given), _ID_BYTES)


def _clean_fields(fields: Mapping[str, str]) -> dict[str, str]:
    return {storable(name): storable(value) for name, value in fields.items()}
