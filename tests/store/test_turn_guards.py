"""The commit of a turn, with the graph's results given as values so that each race can be staged exactly."""

import pytest

from bot.conversation import admission, customer
from bot.desk import actions
from bot.staff.accounts import add_account
from bot.store import conversations, leases, log
from bot.turns import sweeper
from bot.turns.begin import begin_if_ours
from bot.turns.commit import Next, commit_turn, give_up
from bot.turns.committer import Committer
from bot.wire.chat import Send
from bot.wire.staff import NewStaff
from graph.state.dialogue import Dialogue
from graph.state.turn import Handoff, Reply, Trace, TurnResult
from graph.values import Kind, Summary

CHAT = Reply(kind=Kind.ANSWER, text="an answer")
NEWS = Reply(kind=Kind.TICKET, text="a ticket's news", lasting=True)
HANDOFF = Handoff(
    reason="asked",
    team="frontline",
    priority=50,
    summary=Summary(request="", entities={}, tried=(), suggested_action=""),
)


def result(*replies, **more):
    return TurnResult(Dialogue(misses=1), "zh", Trace(), replies, **more)


class Worker:
    def __init__(self, store, settings):
        self.store, self.events, self.turns = store, [], []
        self.committer = Committer(store, settings, self.events.extend)
        self.committer.wake = lambda _, begun: self.turns.append(begun)

    def do(self, unit, *args):
        return self.committer.commit("", unit, *args)

    async def start(self):
        self.id = (await self.do(admission.admit, None, None, "zh")).conversation_id
        self.agent = self.store.write_now(add_account, NewStaff(name="agent", password="x" * 8), "hash").id
        return self

    def send(self, text):
        return self.do(customer.send, self.id, Send(client_id=text, text=text))

    def next_turn(self):
        return self.store.read_now(begin_if_ours, self.id, self.committer.worker)

    def said(self):
        return [(entry.role, entry.text) for entry in self.store.read_now(log.after_seq, self.id, 0, 100)]

    def conversation(self):
        return self.store.read_now(conversations.find, self.id)


@pytest.fixture
async def worker(store, store_settings):
    return await Worker(store, store_settings).start()


async def test_a_takeover_drops_chat_and_the_handoff_but_keeps_state_and_a_tickets_news(worker):
    await worker.send("question")
    await worker.do(actions.claim, worker.agent, worker.id)
    await worker.do(commit_turn, worker.turns[0], result(CHAT, NEWS, handoff=HANDOFF), True)

    assert worker.said()[-1] == ("system", NEWS.text)
    assert CHAT.text not in dict(worker.said()).values()
    assert worker.conversation().holder == "agent"
    assert Dialogue.model_validate_json(worker.conversation().dialogue).misses == 1


async def test_a_takeover_that_has_already_ended_still_silences_the_turn(worker):
    await worker.send("question")
    await worker.do(actions.claim, worker.agent, worker.id)
    await worker.do(actions.release, worker.agent, worker.id)

    assert await worker.do(commit_turn, worker.turns[0], result(CHAT), True) is Next.MORE_INPUT
    assert [role for role, _ in worker.said()] == ["customer", "system", "system"]


async def test_a_turn_runs_again_when_the_customer_wrote_meanwhile_unless_it_has_done_so_too_often(worker):
    await worker.send("one")
    await worker.send("two")
    assert await worker.do(commit_turn, worker.turns[0], result(CHAT), True) is Next.RUN_AGAIN
    assert [given.text for given in worker.next_turn().turn.inputs] == ["one", "two"]

    assert await worker.do(commit_turn, worker.turns[0], result(CHAT), False) is Next.MORE_INPUT
    turn = worker.next_turn().turn
    assert [given.text for given in turn.inputs] == ["two"]
    assert [said.text for said in turn.history] == ["one", CHAT.text]


async def test_a_worker_that_lost_its_lease_writes_nothing(worker, store, store_settings):
    await worker.send("question")
    store.write_now(leases.free_all)
    other = Worker(store, store_settings)
    await sweeper.sweep(other.committer)

    assert await worker.do(commit_turn, worker.turns[0], result(NEWS), True) is Next.REST
    await other.do(commit_turn, other.turns[0], result(CHAT), True)
    assert worker.said() == [("customer", "question"), ("bot", CHAT.text)]


async def test_one_turn_cannot_be_committed_twice(worker):
    await worker.send("one")
    await worker.do(commit_turn, worker.turns[0], result(CHAT), True)
    await worker.send("two")
    assert await worker.do(commit_turn, worker.turns[0], result(CHAT), False) is Next.RUN_AGAIN
    assert len(worker.said()) == 3


async def test_a_turn_gets_the_last_five_turns(worker):
    for number in range(8):
        await worker.send(str(number))
        await worker.do(commit_turn, worker.turns[-1], result(CHAT), True)
    assert [said.text for said in worker.turns[-1].turn.history] == [t for n in "23456" for t in (n, CHAT.text)]


async def test_state_that_cannot_be_read_still_takes_the_message_and_ends_with_a_person(worker, store):
    store.write_now(conversations.save, worker.id, {"dialogue": "{broken"})
    await worker.send("question")
    assert worker.turns == [None]

    await worker.do(give_up, worker.id)
    assert (worker.conversation().holder, worker.conversation().lease_owner) == ("queued", None)
    assert [event.payload.summary.request for event in worker.events if event.name == "handoff"] == ["question"]
