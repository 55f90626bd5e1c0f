"""An app is asked once for a message, whichever worker runs its turn and however often."""

import asyncio

import pytest

from bot import privacy
from bot.apps import recorded
from bot.apps.client import AppClients
from bot.conversation import admission, customer
from bot.settings.llm import LlmSettings
from bot.store import conversations
from bot.wire.chat import Send
from graph.model.apps import AppQuestion
from tests.support.clients import until
from tests.support.office import Office


@pytest.fixture
async def workers(store, provider, monkeypatch):
    monkeypatch.setattr(recorded, "POLL_S", 0.02)
    clients = AppClients({"tea": provider.settings(timeout_s=30)}, LlmSettings())
    yield [recorded.RecordedApps(store, clients) for _ in range(2)]
    await clients.close()


async def test_a_message_is_asked_once_by_two_workers_and_after_a_death(store, store_settings, provider, workers):
    office, (one, other) = Office(store, store_settings), workers
    key = (await office.do(admission.admit, None, None, "zh")).conversation_id

    async def message(*, held=False):
        """The same words each time, in a new turn."""
        row = office.row(key)
        await store.write(conversations.save, key, {"handled_through": row.last_input})
        await office.do(customer.send, key, Send(client_id=str(row.seq), text="怎么泡"))
        (provider.may_answer.clear if held else provider.may_answer.set)()
        return AppQuestion(app="tea", text="怎么泡", conversation_id=key, turn=office.row(key).last_input)

    async def dies_asking(question):
        asking = asyncio.create_task(one.ask(question))
        await until(lambda: any(row["chat"] and not row["answer"] for row in exported().get("app_asks", ())))
        await one.close()
        await asyncio.gather(asking, return_exceptions=True)

    def exported():
        return store.read_now(privacy.export, [key]).rows

    first = await message()
    answers = await asyncio.gather(one.ask(first), other.ask(first), one.ask(first))
    assert [answer.text for answer in answers] == [provider.says] * 3
    assert (sorted(answer.reused for answer in answers), len(provider.asks)) == ([False, True, True], 1)

    second = await message(held=True)
    assert (await other.ask(first)).failure, "a worker that is late for a finished turn asks nothing"
    await dies_asking(second)
    provider.may_answer.set()
    assert ((await other.ask(second)).text, len(provider.asks)) == (provider.says, 2)

    await dies_asking(third := await message(held=True))
    assert (await other.ask(third.but(seconds_spent=29.9))).failure == "timeout"
    assert (await one.ask(third)).failure == "timeout"
    assert (len(provider.asks), len(provider.stopped)) == (3, 1)

    cancelled = asyncio.create_task(one.ask(fourth := await message(held=True)))
    await until(lambda: len(provider.asks) == 4)
    cancelled.cancel()
    provider.may_answer.set()
    assert ((await one.ask(fourth)).text, len(provider.asks)) == (provider.says, 4)

    [(user, conversation)] = {(ask["user"], ask["conversation"]) for ask in provider.asks}
    assert [(row["user_id"], row["remote_id"]) for row in exported()["app_threads"]] == [(user, conversation)]
    assert key not in user

    erased_meanwhile = asyncio.create_task(one.ask(await message(held=True)))
    await until(lambda: len(provider.asks) == 5)
    await office.do(privacy.erase, [key])
    provider.may_answer.set()
    await erased_meanwhile
    left = "select (select count(*) from app_asks) + (select count(*) from app_threads)"
    assert store.read_now(lambda conn: conn.exec_driver_sql(left).scalar()) == 0
