import asyncio
import uuid

import pytest

from tests.support.clients import Customer, refusal, until
from tests.support.server import identity

QUESTION = "运费怎么算"


async def test_a_question_is_acknowledged_echoed_and_answered_with_typing_around_it(server):
    customer = await server.customer()
    assert await customer.send(QUESTION, "first") == 1
    await customer.gets("typing", on=False)

    assert [name for name, _ in customer.events if name != "head"] == [
        "session",
        "message",
        "typing",
        "message",
        "typing",
    ]
    asked, answer = customer.messages
    assert (asked["role"], asked["client_id"], asked["text"]) == ("customer", "first", QUESTION)
    assert (answer["seq"], answer["role"], answer["kind"], answer["reply_to"]) == (2, "bot", "answer", 1)
    assert "99元" in answer["text"]


async def test_long_polling_works_too(server):
    customer = await server.customer(transports=["polling"])
    assert (await customer.ask(QUESTION))[0]["kind"] == "answer"


async def test_a_resend_is_stored_once(server):
    customer = await server.customer()
    assert await asyncio.gather(*(customer.send(QUESTION, "same") for _ in range(5))) == [1] * 5
    await customer.sees(kind="answer")
    await customer.connect()
    assert await customer.send(QUESTION, "same") == 1
    await customer.settled()
    assert [message["role"] for message in customer.messages] == ["customer", "bot"]


async def test_a_burst_keeps_its_order_and_is_covered_to_its_last_message(server):
    customer = await server.customer()
    texts = [QUESTION + "？" * number for number in range(20)]
    seqs = await asyncio.gather(*map(customer.send, texts))
    await until(lambda: any(message.get("reply_to") == seqs[-1] for message in customer.messages))

    assert [message["text"] for message in customer.messages if message["role"] == "customer"] == texts
    assert [message["seq"] for message in customer.messages] == list(range(1, len(customer.messages) + 1))


async def test_a_client_catches_up_from_any_point_of_a_long_history(server):
    agent, customer = await server.agent(), await server.customer()
    await agent.about("claim", customer)
    await asyncio.gather(*(agent.say(customer, str(number)) for number in range(449)))

    await customer.connect()
    assert customer.events[0][0] == "session"
    assert [message["seq"] for message in customer.got("message")] == list(range(1, 451))

    await customer.connect(after=447)
    await customer.sees(seq=450)
    assert [message["seq"] for message in customer.messages] == [448, 449, 450]

    await customer.connect(tail=2)
    await customer.sees(seq=450)
    page = await customer.call("history", before=449, limit=3)
    assert [message["seq"] for message in page["messages"] + customer.messages] == [446, 447, 448, 449, 450]
    assert page["more"]
    assert not (await customer.call("history", before=3))["more"]

    assert (await customer.call("sync", after=440))["seq"] == 450
    await until(lambda: len(customer.messages) == 10)


@pytest.mark.parametrize(
    ("event", "payload", "code"),
    [
        ("send", {"client_id": "a", "text": ""}, "empty"),
        ("send", {"client_id": "a", "text": " \n\u3000"}, "empty"),
        ("send", {"client_id": "a", "text": "长" * 4001}, "too_long"),
        ("send", {"client_id": "a", "text": "x" * 2_000_000}, "too_long"),
        ("send", {"client_id": "a", "text": "a\0b"}, "invalid"),
        ("send", {"client_id": "a", "text": "\ud800"}, "invalid"),
        ("send", {"client_id": "a", "text": 5}, "invalid"),
        ("send", {"client_id": "a", "text": "hi", "image_id": "nothing"}, "not_found"),
        ("send", {"text": "hi"}, "invalid"),
        ("send", "hi", "invalid"),
        ("send", None, "invalid"),
        ("send", b"bytes", "invalid"),
        ("history", {"before": 10**30}, "invalid"),
        ("sync", {"after": -1}, "invalid"),
        ("feedback", {"seq": 99, "helpful": True}, "not_found"),
        ("rate", {"seq": 1, "score": 6}, "invalid"),
        ("claim", {"session_id": "a"}, "unknown_event"),
    ],
    ids=lambda value: ascii(value)[:40],
)
async def test_a_bad_event_gets_a_code_and_the_connection_lives_on(server, event, payload, code):
    customer = await server.customer()
    assert await refusal(customer.call_with(event, payload)) == code
    assert await customer.send(QUESTION, "a") == 1


async def test_a_session_id_opens_nothing(server):
    owner = await server.customer()
    await owner.ask(QUESTION)
    assert await refusal(server.customer(token=owner.session_id)) == "bad_token"
    assert await refusal(server.customer(token=["not", "text"])) == "bad_token"

    stranger = await server.customer(session_id=owner.session_id)
    assert stranger.session_id != owner.session_id
    assert (await stranger.call("history", session_id=owner.session_id))["messages"] == []


async def test_a_token_that_logged_out_opens_nothing(server):
    customer = await server.customer()
    other_tab = await server.customer(token=customer.token)
    await customer.io.emit("logout", {}, namespace="/chat")
    await until(lambda: not other_tab.connected)
    assert await refusal(customer.connect()) == "bad_token"


async def test_a_signed_in_customer_carries_on_from_another_device_and_nobody_else_can(server):
    user = uuid.uuid4().hex
    guest = await server.customer()
    await guest.ask(QUESTION)
    await guest.connect(identity=identity(user))

    assert (await server.customer(identity=identity(user))).session_id == guest.session_id
    assert (await server.customer(identity=identity("another"))).session_id != guest.session_id
    assert await refusal(server.customer(token=guest.token, identity=identity("another"))) == "wrong_identity"


@pytest.mark.parametrize(
    "signed",
    [identity("a", secret="another secret that is long enough too"), identity("a", exp=1), identity(""), "nonsense", 7],
    ids=["forged", "expired", "nobody", "not a JWT", "not text"],
)
async def test_an_identity_that_the_shop_did_not_sign_is_refused(server, signed):
    assert await refusal(server.customer(identity=signed)) == "bad_identity"


async def test_a_numeric_user_id_keeps_its_digits_and_an_unknown_tier_is_standard(server):
    customer = await server.customer(identity=identity(9007199254740993123, tier="gold", name="会员"))
    detail = await (await server.agent()).about("open", customer)
    assert (detail["customer_id"], detail["conversation"]["tier"]) == ("9007199254740993123", "standard")


async def test_only_our_own_origin_and_the_listed_ones_may_connect(start_server):
    server = await start_server(env={"KEFU_ALLOWED_ORIGINS": '["HTTPS://Shop.example:443/"]'}, faq=None)
    for origin in (server.url, "https://shop.example"):
        await server.customer(headers={"Origin": origin})
        assert await Customer(server.url).http("GET", "/widget", headers={"Origin": origin})
    for origin in ("http://shop.example", "https://shop.example.other.example", "null", "http://127.0.0.1:1"):
        assert await refusal(server.customer(headers={"Origin": origin})) == "no_link"
        assert await refusal(Customer(server.url).http("GET", "/widget", headers={"Origin": origin})) == "bad_origin"

    admin, elsewhere = await server.agent(role="admin"), {"Origin": "https://www.tea.example"}
    await admin.http("POST", "/sites", json={"address": "Tea.example/cart"})
    await server.customer(headers=elsewhere)
    await admin.http("DELETE", "/sites", params={"address": "https://tea.example"})
    assert await refusal(server.customer(headers=elsewhere)) == "no_link"


async def test_an_opinion_on_an_answer_survives_a_reload(server):
    customer = await server.customer()
    (answer,) = await customer.ask(QUESTION)
    await customer.call("feedback", seq=answer["seq"], helpful=False)
    await customer.connect()
    assert customer.messages[-1]["helpful"] is False
