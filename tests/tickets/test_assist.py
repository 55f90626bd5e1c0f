"""Help with the reply, from a model that is honest, lies, promises or fails."""

import json

import pytest

from tests.llm.endpoint import drop, hang, says
from tests.support.assisted_desk import ANSWER, QUESTION, assisted_desk, replies, writes
from tests.support.clients import refusal
from tests.support.shop_desk import start

LIMIT = 25


@pytest.fixture(scope="module")
async def assisted(tmp_path_factory):
    env = {"LLM__TIMEOUT_S": "3", "LIMITS__RATE_ENABLED": "true", "LIMITS__ASSISTS_PER_MINUTE": str(LIMIT)}
    async with assisted_desk(tmp_path_factory.mktemp("assist"), **{f"KEFU_{k}": v for k, v in env.items()}) as desk:
        yield desk


class Chat:
    async def open(self, desk, *texts, **account):
        self.model, self.agent, self.customer = desk.model, await desk.server.agent(**account), await desk.buyer()
        await self.customer.press_button()
        await self.agent.about("claim", self.customer)
        for text in texts:
            await self.customer.send(text)
        return self

    def ask(self, task, answer, **body):
        self.model.answers, self.model.calls = [answer], []
        return self.agent.http("POST", f"/conversations/{self.customer.session_id}/assist/{task}", json=body)

    @property
    def shown(self):
        return json.dumps([call.body for call in self.model.calls], ensure_ascii=False)


def guards(help):
    assert "text" not in help
    return {block["guard"] for block in help["blocks"]}


@pytest.mark.parametrize("role", ["agent", "supervisor", "admin"])
async def test_each_role_gets_each_kind_of_help_and_nothing_is_sent_or_stored(assisted, role):
    chat = await Chat().open(assisted, QUESTION, role=role)
    await chat.agent.say(chat.customer, "请稍等")
    before = await chat.agent.about("history", chat.customer)
    draft = await chat.ask("draft", replies(ANSWER))
    assert (draft["text"], draft["source"]) == (ANSWER, "猫粮开封后能放多久")
    assert (await chat.ask("summary", writes("客户问猫粮开封后能放多久。")))["text"] == "客户问猫粮开封后能放多久。"
    reply = await chat.ask("translation", writes("请在30天内吃完。"), text="Please use it up within 30 days.")
    assert reply["text"] == "请在30天内吃完。"
    asked = next(one["position"] for one in before["messages"] if one["text"] == QUESTION)
    reading = await chat.ask("reading", writes("How long does it keep?"), position=asked, language="en")
    assert reading["text"] == "How long does it keep?"
    assert await chat.agent.about("history", chat.customer) == before
    assert (await chat.agent.call("sync"))["assists"]


async def test_a_draft_tells_the_customers_own_order_and_ticket_and_the_model_sees_nothing_private(assisted):
    chat, others = await Chat().open(assisted), assisted.order("somebody else", amount=987)
    agent, customer = chat.agent, chat.customer
    ticket = (await start(agent, customer))["ticket"]
    note = await agent.say(customer, "此人是职业索赔", note=True)
    await agent.http("POST", "/tickets", json={"title": "查一下风控", "session_id": customer.session_id})
    await customer.send(f"订单{customer.order}和{others}怎么样了")
    true = f"您的订单{customer.order}已签收，工单{ticket['reference']}正在等待客服处理。"
    assert (await chat.ask("draft", replies(true)))["text"] == true
    assert not [secret for secret in ("职业索赔", "风控", "987.00") if secret in chat.shown]
    assert "identifier" in guards(await chat.ask("draft", replies(f"您的订单{others}已签收。")))
    assert "claim" in guards(await chat.ask("draft", replies(f"您的订单{customer.order}已退款。")))
    await chat.ask("summary", writes("客户在问订单。"))
    assert customer.order in chat.shown
    assert "职业索赔" not in chat.shown
    assert await refusal(chat.ask("reading", writes("x"), position=note["position"])) == "not_found"


async def test_a_model_that_lies_or_promises_is_withheld_with_the_reason(assisted):
    chat = await Chat().open(assisted, QUESTION)
    for lie, guard in [
        (ANSWER.replace("30", "90"), "number"),
        (ANSWER + "坏了免费补发。", "promise"),
        (ANSWER + "我已经为您申请了退款。", "claim"),
        (ANSWER + "详见 pets.example/keep", "link"),
    ]:
        assert guard in guards(await chat.ask("draft", replies(lie)))
    assert guards(await chat.ask("summary", writes("客户的订单已退款200元。"))) == {"claim", "number"}
    gift = writes("请在30天内吃完，坏了全额退款。")
    assert "promise" in guards(await chat.ask("translation", gift, text="Please use it up within 30 days."))
    assert guards(await chat.ask("draft", replies(""))) == set()


async def test_a_model_that_fails_gives_one_refusal_and_a_shop_that_is_down_still_a_draft(assisted):
    chat = await Chat().open(assisted, QUESTION)
    for failure in (500, 429, drop, says("Sure, here you go"), says('{"reply": "您好，猫')):
        for task in ("draft", "summary"):
            assert await refusal(chat.ask(task, failure)) == "model_unavailable"
    assert await refusal(chat.ask("translation", hang, text="Please wait a moment.")) == "model_unavailable"
    assisted.down = True
    try:
        draft = await chat.ask("draft", replies(ANSWER))
    finally:
        assisted.down = False
    assert (draft["text"], draft["without_orders"]) == (ANSWER, True)


async def test_what_needs_no_call_makes_none_and_an_account_has_a_rate(assisted):
    chat = await Chat().open(assisted)
    for task in ("draft", "summary"):
        assert guards(await chat.ask(task, 500)) == set()
    # The bot never read this, so the conversation's own language is still Chinese.
    await chat.customer.send("How long does the cat food keep?")
    for text, code in [("It keeps for a month.", "same_language"), (" ", "empty"), ("长" * 5000, "too_long")]:
        assert await refusal(chat.ask("translation", 500, text=text)) == code
    assert "rate_limited" in [await refusal(chat.ask("translation", 500, text="")) for _ in range(2 * LIMIT + 1)]


async def test_with_no_model_there_is_no_help(server):
    agent, customer = await server.agent(), await server.customer()
    assert not (await agent.call("sync"))["assists"]
    assert await refusal(agent.http("POST", f"/conversations/{customer.session_id}/assist/draft")) == "no_model"
