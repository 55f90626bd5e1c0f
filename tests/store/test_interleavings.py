"""Seeded storms of sends, resends, takeovers, decisions, timers and restarts, through the real graph and store."""

import asyncio
import contextlib
import json
import random
from collections import Counter

from sqlalchemy import select

from bot.conversation import admission, customer
from bot.desk import actions, reviews
from bot.dialogue.service import DialogueService
from bot.knowledge.importing import import_files
from bot.refusal import Refusal
from bot.settings.flow import FlowSettings
from bot.settings.groups import LimitSettings
from bot.staff.accounts import add_account
from bot.store import conversations, log, tickets
from bot.store.tables.conversations import moves
from bot.turns import sweeper
from bot.turns.committer import Committer
from bot.turns.runner import TurnRunner
from bot.wire.agent import Decide
from bot.wire.chat import Action, Send
from bot.wire.staff import NewStaff
from tests.support.clients import until
from tests.support.server import DEMO_FAQ

LEAST_STORMS, MOST_STORMS, CUSTOMERS, STEPS = 4, 20, 4, 120
EVERYTHING = {"message", "button", "decided", "timer", "released"}


class Storm:
    def __init__(self, store, settings, dialogues, agent, seed):
        self.store, self.settings, self.dialogues, self.agent = store, settings, dialogues, agent
        self.chance, self.seed = random.Random(seed), seed
        self.sent, self.acknowledged, self.decided, self.steps = {}, {}, Counter(), []
        self.boot()

    def boot(self):
        self.committer = Committer(self.store, self.settings, lambda _: None)
        self.runner = TurnRunner(self.committer, self.think)
        self.committer.wake = self.runner.wake

    async def think(self, turn):
        await asyncio.sleep(self.chance.choice([0, 0, 0.01]))
        return await self.dialogues.take_turn(turn)

    async def restart(self):
        """Whatever is under way is cut off wherever it stands."""
        self.committer.wake = lambda *_: None
        cut = [*self.steps, *self.runner.tasks.values()]
        for task in cut:
            task.cancel()
        await asyncio.gather(*cut, return_exceptions=True)
        for key in self.sent:
            await self.store.write_in_order(key, lambda _: None)
        await self.store.write(sweeper.forget_other_workers)
        self.boot()

    def order_of(self, key):
        return f"5555{self.seed:04}{list(self.sent).index(key):04}"

    async def send(self, key):
        order = self.order_of(key)
        text = self.chance.choice(["运费怎么算", "这个茶壶我想申请退款", order, f"请把订单{order}的钱退给我"])
        self.sent[key].append(message := Send(client_id=str(len(self.sent[key])), text=text))
        await self.deliver(key, message)

    async def resend(self, key):
        if self.sent[key]:
            await self.deliver(key, self.chance.choice(self.sent[key]))

    async def deliver(self, key, message):
        seq = (await self.committer.commit(key, customer.send, key, message)).seq
        assert self.acknowledged.setdefault((key, message.client_id), seq) == seq

    async def press(self, key):
        await self.committer.commit(key, customer.ask_for_person, key, Action(client_id=str(self.chance.randrange(3))))

    async def claim(self, key):
        await self.committer.commit(key, actions.claim, self.agent, key)

    async def release(self, key):
        await self.committer.commit(key, actions.release, self.agent, key)

    async def decide(self, key):
        async def once(outline, verdict):
            request = Decide(
                ticket_id=outline.id, pause_id=outline.pause_id, decision=verdict, note=f"[{outline.pause_id}]"
            )
            with contextlib.suppress(Refusal):
                await self.committer.commit(verdict, reviews.decide, self.agent, request)
                self.decided[key, outline.pause_id] += 1

        for stored in await self.store.read(tickets.of_conversation, key):
            if stored.review_since:
                await asyncio.gather(
                    *(once(stored.outline, v) for v in self.chance.sample(["approve", "reject", "escalate"], 2))
                )

    async def sweep(self, _):
        await sweeper.sweep(self.committer)

    async def run(self):
        for _ in range(CUSTOMERS):
            self.sent[(await self.committer.commit("", admission.admit, None, None, "zh")).conversation_id] = []
        weights = {
            self.send: 10,
            self.resend: 3,
            self.press: 1,
            self.claim: 1,
            self.release: 4,
            self.decide: 3,
            self.sweep: 3,
        }
        for _ in range(STEPS):
            (step,) = self.chance.choices(list(weights), weights.values())
            self.steps.append(asyncio.create_task(step(self.chance.choice(list(self.sent)))))
            await asyncio.sleep(self.chance.choice([0, 0.002, 0.02]))
            if self.chance.random() < 0.04:
                await self.restart()
        failures = await asyncio.gather(*self.steps, return_exceptions=True)
        assert [failure for failure in failures if isinstance(failure, Exception)] == []
        await until(self.is_quiet)

    async def is_quiet(self):
        await sweeper.sweep(self.committer)
        rows = [await self.store.read(conversations.find, key) for key in self.sent]
        return not self.runner.tasks and all(row.handled_through == row.last_input for row in rows)

    def check(self, key):
        seen = self.store.read_now(log.after_seq, key, 0, 10_000)
        assert [entry.seq for entry in seen] == list(range(1, len(seen) + 1))

        asked = {entry.client_id.removeprefix("customer:"): entry.seq for entry in seen if entry.role == "customer"}
        assert len(asked) == sum(entry.role == "customer" for entry in seen)
        assert {sent: seq for (owner, sent), seq in self.acknowledged.items() if owner == key}.items() <= asked.items()

        others = [self.order_of(other) for other in self.sent if other != key]
        assert not [entry for entry in seen if any(order in entry.text for order in others)]

        query = select(moves).where(moves.c.conversation_id == key).order_by(moves.c.number)
        held = self.store.read_now(lambda conn: conn.execute(query).all())
        assert "failure" not in {move.cause for move in held}
        turns = [(entry.turn, entry.text) for entry in seen if entry.turn]
        assert len(turns) == len(set(turns))
        if not any(move.holder != "bot" for move in held) and asked:
            assert max(entry.reply_to or 0 for entry in seen) == max(asked.values())

        # The desk's own notices mark, in the log's order, when people had the conversation.
        with_agent = False
        for entry in seen:
            if entry.role == "system" and not entry.turn:
                with_agent = "已接入" in entry.text
            assert not (with_agent and entry.role == "bot")

        stored = self.store.read_now(tickets.of_conversation, key)
        assert sum(one.outline.status == "review" for one in stored) <= 1
        assert all(one.review_since for one in stored if one.outline.status == "review")
        inputs = [json.loads(entry.input) for entry in self.store.read_now(log.inputs_after, key, 0)]
        for pause in (pause for owner, pause in self.decided if owner == key):
            assert self.decided[key, pause] == 1
            assert sum(given["type"] == "decided" and given["pause_id"] == pause for given in inputs) == 1
            # It is told again only to a customer who has asked again.
            told = {entry.turn: entry.reply_to for entry in seen if f"[{pause}]" in entry.text}
            assert len(told) == len(set(told.values()))
        return Counter(given["type"] for given in inputs)


async def test_nothing_acknowledged_is_lost_doubled_or_crossed(store, store_settings):
    settings = store_settings.model_copy(
        update={"flow": FlowSettings(review_timeout_s=0.15), "limits": LimitSettings(rate_enabled=False)}
    )
    import_files(store, [DEMO_FAQ])
    agent = store.write_now(add_account, NewStaff(name="agent", password="x" * 8), "hash").id
    dialogues, happened = await DialogueService.open(store, settings), Counter()
    try:
        for seed in range(MOST_STORMS):
            storm = Storm(store, settings, dialogues, agent, seed)
            await storm.run()
            happened += sum(map(storm.check, storm.sent), Counter())
            # What a storm gets to do depends on the machine's speed.
            if seed + 1 >= LEAST_STORMS and happened.keys() >= EVERYTHING:
                break
    finally:
        await dialogues.close()
    assert happened.keys() >= EVERYTHING
