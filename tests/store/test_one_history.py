"""A signed-in customer's one open conversation and one history, on a real store with no sockets."""

from dataclasses import asdict

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, Table, insert

from bot.conversation import admission, customer, history, holding
from bot.conversation.admission import Identity
from bot.conversation.transcript import Line, say
from bot.refusal import Refusal
from bot.store import conversations, log
from bot.store.connect import connect_database
from bot.store.migrate import SCRIPTS, migrate
from bot.turns.committer import Committer
from bot.wire.chat import LeaveMessage, OtherHistory, Read
from graph.values import Holder, Kind, Role

ME, ANOTHER = Identity(sub="me"), Identity(sub="another")


class Visits:
    def __init__(self, store, settings):
        self.read, self.committer = store.read_now, Committer(store, settings, lambda _: None)

    def do(self, unit, *args):
        return self.committer.commit("", unit, *args)

    def admit(self, token=None, identity=None, read=0):
        return self.do(admission.admit, token, identity, "en", read)

    async def write(self, key, *texts, role=Role.CUSTOMER, kind=Kind.TEXT, identity=ME):
        """In one commit. A key that is a channel's name starts a conversation there."""

        def unit(work):
            if key in ("web", "wechat"):
                admission.identify(conversation := admission.start(work, key, "en"), identity)
            else:
                conversation = work.open(key)
            for text in texts:
                say(work, conversation, Line(role, kind, text))
            return conversation.id

        return await self.do(unit)

    async def move(self, key, holder):
        def unit(work):
            if holder is Holder.QUEUED:
                holding.to_queue(work, work.open(key), holding.desk_handoff(work, work.open(key), "asked"))
            else:
                holding.move(work, work.open(key), holder, "test")

        await self.do(unit)

    def row(self, key):
        return self.read(conversations.find, key)

    def said(self, key, **fields):
        entries = self.read(log.after_position, key, 0, 100)
        return [e.text for e in entries if all(getattr(e, name) == value for name, value in fields.items())]


@pytest.fixture
def visits(store, store_settings):
    return Visits(store, store_settings)


async def test_whatever_is_further_along_with_people_carries_on_when_a_guest_signs_in(visits):
    cases = [
        (Holder.CLOSED, Holder.BOT, "guest"),
        (Holder.BOT, Holder.BOT, "guest"),
        (Holder.QUEUED, Holder.BOT, "own"),
        (Holder.QUEUED, Holder.QUEUED, "own"),
        (Holder.QUEUED, Holder.AGENT, "guest"),
        (Holder.AGENT, Holder.QUEUED, "own"),
    ]
    for number, (own_holder, guest_holder, expected) in enumerate(cases):
        identity, guest = Identity(sub=str(number)), await visits.admit()
        keys = {"own": await visits.write("web", "own", identity=identity)}
        keys["guest"] = await visits.write(guest.conversation_id, "guest")
        await visits.move(keys["own"], own_holder)
        await visits.move(keys["guest"], guest_holder)

        kept = keys.pop(expected)
        assert (await visits.admit(guest.token, identity)).conversation_id == kept
        assert (await visits.admit(None, identity)).conversation_id == kept
        [(other_words, other)] = keys.items()
        assert (visits.row(other).holder, visits.row(other).customer_id) == (Holder.CLOSED, identity.sub)
        told = [note.endswith(f"\n{other_words}") for note in visits.said(kept, kind=Kind.NOTE)]
        assert told == [True] * visits.row(kept).on_the_desk


async def test_a_new_device_starts_afresh_only_once_the_agents_last_reply_is_read_and_the_old_one_follows(visits):
    laptop = await visits.admit(None, ME)
    old = await visits.write(laptop.conversation_id, "reply", role=Role.AGENT)
    await visits.move(old, Holder.CLOSED)
    assert (await visits.admit(None, ME)).conversation_id == old
    await visits.admit(laptop.token, read=1)
    phone = await visits.admit(None, ME)
    assert phone.conversation_id != old
    assert [(await visits.admit(device.token)).moved for device in (laptop, phone)] == [False, False]
    await visits.write(phone.conversation_id, "a new question")
    assert (await visits.admit(laptop.token)).conversation_id == phone.conversation_id


async def test_a_guests_token_alone_opens_nothing_once_its_conversation_is_a_customers(visits):
    guest = await visits.admit()
    signed_in = await visits.admit(guest.token, ME)
    assert (await visits.admit(signed_in.token)).token == signed_in.token
    assert (await visits.admit(guest.token, ME)).conversation_id == guest.conversation_id
    for token, identity, code in [
        (guest.token, None, "bad_token"),
        (guest.token, ANOTHER, "wrong_identity"),
        (signed_in.token, ANOTHER, "wrong_identity"),
    ]:
        with pytest.raises(Refusal) as refused:
            await visits.admit(token, identity)
        assert refused.value.code == code
    assert (await visits.admit(signed_in.token)).customer_id == "me"


async def test_pages_of_other_conversations_miss_nothing_and_hold_nothing_private_or_foreign(visits):
    own, wechat = await visits.write("web", "own"), await visits.write("wechat", "1")
    await visits.write(wechat, "2", "3", "4", role=Role.BOT)
    await visits.write(wechat, "private", role=Role.AGENT, kind=Kind.NOTE)
    await visits.write("wechat", "foreign", identity=ANOTHER)
    await visits.write("web", "5")
    first = visits.read(history.other_messages, own, "me", OtherHistory(limit=2))
    second = visits.read(history.other_messages, own, "me", OtherHistory(limit=2, before=first.messages[0].at))
    pages = [([message.text for message in page.messages], page.more) for page in (first, second)]
    assert pages == [(["2", "3", "4", "5"], True), (["1"], False)]


async def test_web_replies_are_unread_until_their_own_customer_has_read_them(visits):
    old = await visits.write("web", "one", "two", role=Role.AGENT)
    await visits.write(old, "closed", role=Role.SYSTEM)
    await visits.write("wechat", "seen there", role=Role.AGENT)
    own, guest = await visits.write("web", "question"), await visits.admit()
    for stranger in (guest.conversation_id, await visits.write("web", "hello", identity=ANOTHER)):
        with pytest.raises(Refusal, match="no such conversation"):
            await visits.do(history.mark_read, stranger, Read(session_id=old, seq=2))
    for seq, unread in [(1, 1), (0, 1), (99, 0)]:
        await visits.do(history.mark_read, own, Read(session_id=old, seq=seq))
        assert visits.read(history.count_unread, "me") == unread
    await visits.write(old, "three", role=Role.AGENT)
    assert visits.read(history.count_unread, "me") == 1


async def test_a_message_left_with_a_bad_contact_is_kept_and_the_customer_is_told(visits):
    key = (await visits.admit()).conversation_id
    await visits.do(customer.leave_message, key, LeaveMessage(client_id="a", text="Call me", contact="138"))
    assert (visits.row(key).contact, visits.row(key).left_message, visits.row(key).holder) == (None, True, Holder.BOT)
    assert visits.said(key, role=Role.CUSTOMER) == ["Call me"]
    assert '"138" is not' in visits.said(key)[-1]


def test_after_an_upgrade_only_an_agents_unanswered_replies_are_unread(store_settings):
    logs = {"bot": ["customer", "bot"], "answered": ["agent", "customer"], "left": ["customer", "agent", "agent"]}

    def as_released(conn):
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(SCRIPTS))
        command.upgrade(config, "0006")
        rows, entries = (Table(name, MetaData(), autoload_with=conn) for name in ("conversations", "log"))
        for key, roles in logs.items():
            seqs = {"seq": len(roles), "customer_seq": roles.index("customer") + 1}
            row = asdict(conversations.ConversationRow(key, "web", "en", 1, customer_id=key, **seqs))
            conn.execute(insert(rows), {column.name: row[column.name] for column in rows.c})
            for seq, role in enumerate(roles, 1):
                said = {"position": seq, "seq": seq, "at": 1, "role": role, "kind": "text", "text": ""}
                conn.execute(insert(entries), {"conversation_id": key, **said})

    with connect_database(store_settings) as store:
        store.write_now(as_released)
        migrate(store)
        assert [store.read_now(history.count_unread, key) for key in logs] == [0, 0, 2]
