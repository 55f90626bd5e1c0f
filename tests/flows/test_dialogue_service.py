"""Flow versions in the store, the flow's file, and batching."""

import asyncio
import contextlib
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.dialogue.comprehension import BatchedComprehension
from bot.dialogue.service import DialogueService
from bot.flows import versions
from bot.refusal import Refusal
from bot.settings.flow import FlowSettings
from graph.flow.load import load_flow
from graph.rehearsal import Rehearsal
from graph.values import Verdict
from tests.graph.stage import ORDER, words


def saying(word):
    return f"extends: shop\ntexts: {{zh: {{ticket.approved: {word}, talk.greeting: {word}}}}}"


def write(path, text):
    path.write_text(text, encoding="utf-8")
    os.utime(path, ns=(time.time_ns(), time.time_ns()))


@contextlib.asynccontextmanager
async def service_on(store, settings, **flow):
    dialogues = await DialogueService.open(
        store, settings.model_copy(update={"flow": FlowSettings(use="flow.yaml", **flow)})
    )
    try:
        yield dialogues
    finally:
        await dialogues.close()


async def test_edits_and_releases_go_live_while_a_paused_ticket_keeps_its_version(store, store_settings, caplog):
    path = store_settings.data / "flow.yaml"
    write(path, saying("first"))
    talk = Rehearsal(lambda turn: dialogues.take_turn(turn))
    async with service_on(store, store_settings) as dialogues:
        await talk.say(f"给订单{ORDER}退款")
        for text, live in ((saying("second"), "second"), ("extends: shop\nstart: nowhere", "second")):
            write(path, text)
            await dialogues.refresh()
            assert words(await talk.say("你好")) == live
        assert "flow.yaml:2: unknown node `nowhere`" in caplog.text
        released = load_flow(saying("third"))
        await store.write(versions.save, released, saying("third"), "an admin", time.time())
        await store.write(versions.release, released.version, "an admin", time.time())
    write(path, saying("second"))
    async with service_on(store, store_settings) as dialogues:
        assert words(await talk.say("你好")) == "third"
        assert words(await talk.decide(Verdict.APPROVE)).startswith("first")


async def test_messages_that_come_together_are_one_batch_and_one_bad_text_fails_alone():
    class Recording:
        def __init__(self):
            self.batches, self.read = [], []

        def cached(self, text, location=None):
            return "known" if text == "seen" else None

        def read_all(self, texts):
            self.read += texts
            return texts

        def match_all(self, texts, locations):
            self.batches.append(texts)
            if "bad" in texts:
                raise Refusal("bad", "bad")
            return [text.upper() for text in texts]

    parts = Recording()
    with ThreadPoolExecutor(1) as thread:
        batched = BatchedComprehension(parts, parts, thread)
        assert await asyncio.gather(*map(batched.match, ["a", "b", "a", "seen"])) == ["A", "B", "A", "known"]
        assert (parts.batches, parts.read) == ([["a", "b"]], [])
        assert await asyncio.gather(batched.read("d"), batched.match("e"), batched.read("f")) == ["d", "E", "f"]
        assert (parts.batches[1:], parts.read) == ([["d", "e", "f"]], ["d", "f"])
        good, bad = batched.match("c"), asyncio.create_task(batched.match("bad"))
        assert await good == "C"
        with pytest.raises(Refusal):
            await bad
