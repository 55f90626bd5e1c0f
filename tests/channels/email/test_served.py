"""Customers write by mail to the real server, through real mail servers."""

import asyncio
import json
import types

import pytest

from bot.store import channels
from tests.channels.email.mails import answer, body, bounce, mail, new_address
from tests.channels.email.servers import CODE, ShopMailbox
from tests.support.clients import until
from tests.support.files import pdf, picture
from tests.support.server import Server, identity

SHIPPING = "下单后多久发货"


def settings_of(mailbox, **changes):
    lines = "\n".join(f"{name} = {json.dumps(value)}" for name, value in (mailbox.values | changes).items())
    return f"[timing]\nlease_s = 2\nsweep_s = 0.2\n[channels.email]\n{lines}"


async def connected(server):
    def has_cursor():
        with server.store() as db:
            return db.read_now(channels.state_of, "email")

    await until(has_cursor)


@pytest.fixture(scope="module")
async def shop(tmp_path_factory, dovecot, smtp):
    mailbox = ShopMailbox(dovecot, smtp)
    mailbox.put(mail("before@mail.example", SHIPPING))
    settings = settings_of(mailbox, bot_replies_per_hour=4)
    async with Server(tmp_path_factory.mktemp("email") / "data", demo=True, settings=settings) as server:
        await connected(server)
        admin = await server.agent(role="admin", capacity=50)
        yield Shop(server, mailbox, smtp, admin)


class Shop:
    def __init__(self, server, mailbox, smtp, agent):
        self.server, self.mailbox, self.smtp, self.agent = server, mailbox, smtp, agent

    async def reply_to(self, message):
        address = message["From"].addresses[0].addr_spec
        number = len(self.smtp.to(address)) + 1
        self.mailbox.put(message)
        return await self.smtp.gets(address, number)

    async def caught_up(self):
        """Mail is taken in order, so all that came before has been dealt with."""
        await self.reply_to(mail(new_address(), SHIPPING))

    async def conversations(self, address):
        listed = (await self.agent.http("GET", "/conversations?limit=100"))["items"]
        theirs = [one for one in listed if one.get("thread", "").startswith(address)]
        return [types.SimpleNamespace(**one) for one in theirs]

    async def transcript(self, conversation):
        return (await self.agent.about("history", conversation))["messages"]

    async def link(self, address, customer_id):
        await self.agent.http("PUT", f"/channels/email/senders/{address}", json={"id": customer_id})


@pytest.mark.parametrize(
    ("subject", "letter", "opening"),
    [
        (
            "咨询",
            "尊敬的客服：\n\n您好！我想给朋友买一套茶具，他下周六过生日。想问一下下单之后一般几天能发货？\n\n祝好\n采购部",
            "您好：\n\n现货在付款后48小时内发出",
        ),
        (
            "A present",
            "Hi there,\n\nMy mother loves oolong and I am thinking of getting her some for the new\nyear. "
            "How should the tea be stored?\n\nThanks in advance,\nA. Buyer\n\nSent from my iPhone",
            "Hello,\n\nUnopened, it keeps for 18 months.",
        ),
    ],
)
async def test_a_letter_gets_one_letter_back(shop, subject, letter, opening):
    asked = mail(address := new_address(), letter, subject, headers={"Reply-To": "other@mail.example"})
    reply = await shop.reply_to(asked)
    assert body(reply).startswith(opening)
    assert (reply["Subject"], reply["In-Reply-To"]) == (f"Re: {subject}", asked["Message-ID"])
    shop.mailbox.put(asked)
    await shop.caught_up()
    assert [len(shop.smtp.to(one)) for one in (address, "other@mail.example", "before@mail.example")] == [1, 0, 0]
    [conversation] = await shop.conversations(address)
    assert letter in (await shop.transcript(conversation))[0]["original"]


async def test_a_mail_with_two_questions_has_one_numbered_list(shop):
    reply = await shop.reply_to(mail(new_address(), "财务这边需要入账。请问可以开增值税专用发票吗？需要提供哪些资料？"))
    assert "专用发票" in body(reply) and body(reply).count("\n1. ") == 1


async def test_a_guest_proves_an_order_opens_a_ticket_and_hears_the_decision(shop):
    address = new_address()
    asked = await shop.reply_to(
        mail(address, "杯口有缺口，我想退货退款。", "订单880126000103", files=[("缺口.png", picture())])
    )
    assert "后四位" in body(asked)
    confirm = await shop.reply_to(answer(asked, "0168\n\n发自我的iPhone"))
    assert "1. 确认提交" in body(confirm)
    assert "KF-" in body(await shop.reply_to(answer(confirm, "1")))
    [conversation] = await shop.conversations(address)
    await shop.agent.decide(await shop.agent.review_of(conversation), "reject", "照片里看不到缺口")
    assert "照片里看不到缺口" in body(await shop.smtp.gets(address, 4))


async def test_an_agent_answers_with_a_file_and_is_rated(shop):
    handed = await shop.reply_to(mail(address := new_address(), "转人工", "合同", files=[("合同.pdf", pdf())]))
    assert "来信已转给人工客服" in body(handed) and "会回信给您" in body(handed)
    [conversation] = await shop.conversations(address)
    [received] = (await shop.transcript(conversation))[0]["attachments"]
    assert (received["name"], await shop.agent.http("GET", f"/uploads/{received['id']}")) == ("合同.pdf", pdf())
    await shop.agent.about("claim", conversation)
    where = {"name": "发票.pdf", "session_id": conversation.session_id}
    invoice = await shop.agent.http("POST", "/uploads", params=where, data=pdf())
    await shop.agent.say(conversation, "发票见附件。", attachment_ids=[invoice["id"]])
    reply = await shop.smtp.gets(address, 2)
    assert (body(reply), reply["Auto-Submitted"]) == ("发票见附件。\n\n-- \n云栖茶舍\n", None)
    assert [(one.get_filename(), one.get_content()) for one in reply.iter_attachments()] == [("发票.pdf", pdf())]
    await shop.agent.about("close", conversation)
    await shop.reply_to(answer(await shop.smtp.gets(address, 3), "5，谢谢"))
    assert (await shop.agent.about("open", conversation))["rating"] == 5


async def test_a_forged_sender_opens_no_order_and_a_stranger_joins_no_thread(shop):
    await shop.link(address := new_address(), "demo-customer")
    question = "订单880126000102到哪了"
    told = await shop.reply_to(mail(address, question, verified=True))
    assert "YQ73" in body(told)
    for forged in (
        mail(address, question),
        answer(told, question),
        answer(told, question, sender=new_address(), verified=True),
    ):
        reply = body(await shop.reply_to(forged))
        assert "后四位" in reply and "YQ73" not in reply


async def test_a_bounce_tells_the_agent_and_no_machine_is_answered(shop):
    reply = await shop.reply_to(mail(address := new_address(), SHIPPING))
    holiday = mail(address, "我在休假", "自动回复: Re: 您的来信", headers={"X-QQ-AUTO-REPLY": "true"})
    shop.mailbox.put(holiday, bounce(f"Message-ID: {reply['Message-ID']}"))
    await shop.caught_up()
    [conversation] = await shop.conversations(address)
    assert (await shop.transcript(conversation))[-1]["delivery"] == {
        "state": "refused",
        "reason": "bounced",
        "detail": "550 no such user",
    }
    assert len(shop.smtp.to(address)) == 1 and not shop.smtp.to("mailer-daemon@mail.example")


async def test_a_robot_that_hides_it_is_stopped_by_the_cap(shop):
    address = new_address()
    shop.mailbox.put(*(mail(address, SHIPPING) for _ in range(5)))
    await shop.caught_up()
    await shop.smtp.gets(address, 4)
    [queued] = [one for one in await shop.conversations(address) if one.status == "queued"]
    assert [line["role"] for line in await shop.transcript(queued) if line["kind"] != "note"] == ["customer"]
    assert "上限" in (await shop.transcript(queued))[-1]["text"] and len(shop.smtp.to(address)) == 4


@pytest.mark.parametrize("signed_in", [False, True])
async def test_a_message_left_in_the_widget_is_answered_by_mail_and_back(shop, signed_in):
    customer = await shop.server.customer(**{"identity": identity("demo-vip")} if signed_in else {})
    await customer.call("leave_message", client_id="1", text="想订一批礼盒", contact=(address := new_address()))
    await shop.agent.about("claim", customer)
    await shop.agent.say(customer, "请问要多少份？")
    reply = await shop.smtp.gets(address)
    assert (reply["Subject"], body(reply).split("\n")[0]) == ("云栖茶舍：回复您的留言", "请问要多少份？")
    shop.mailbox.put(answer(reply, "两百份"))
    await shop.agent.gets("message", session_id=customer.session_id, text="两百份")
    await shop.agent.about("release", customer)
    shop.mailbox.put(answer(reply, "订单880126000202到哪了"))
    await customer.sees("订单880126000202")
    await shop.caught_up()
    await customer.settled()
    assert (customer.status == "queued") is signed_in
    assert not any("YQ73" in body(one) for one in shop.smtp.to(address))


async def test_a_crash_before_the_reply_leaves_one_reply(shop):
    server, smtp, address, reached = shop.server, shop.smtp, new_address(), asyncio.Event()

    async def hang(envelope):
        reached.set()
        await asyncio.Future()

    smtp.at_data[address] = hang
    shop.mailbox.put(mail(address, SHIPPING))
    await until(reached.is_set)
    server.kill()
    shop.mailbox.put(mail(meanwhile := new_address(), SHIPPING))
    with server.store() as db:
        # As if it had died before its place in the mailbox was stored, too.
        [(key, stored)] = db.read_now(channels.state_of, "email").items()
        cursor = json.loads(stored)
        db.write_now(channels.add_to_state, "email", {key: json.dumps(cursor | {"uid": max(cursor["uid"] - 1, 1)})})
    await server.start()
    await shop.agent.connect()
    await smtp.gets(address)
    await shop.caught_up()
    assert [len(smtp.to(one)) for one in (address, meanwhile)] == [1, 1]


async def test_the_doctor_names_a_wrong_code(shop, monkeypatch):
    monkeypatch.setitem(shop.server.env, "KEFU_CHANNELS__EMAIL__PASSWORD", "the account's password")
    doctor = await asyncio.to_thread(shop.server.kefu, "doctor", check=False)
    assert doctor.returncode and "authorisation code" in doctor.stdout
    assert CODE not in shop.server.log.read_text() and "account's password" not in doctor.stdout


async def test_a_missed_deadline_is_mailed_to_staff(shop):
    address = new_address()
    added = await shop.agent.http("POST", "/alerts", json={"name": "Lead", "kind": "email", "address": address})
    ticket = await shop.agent.http("POST", "/tickets", json={"title": "补发\r\nBcc: a@mail.example", "due_at": 1e9})
    alert = await shop.smtp.gets(address, 1)
    await shop.agent.http("DELETE", f"/alerts/{added['id']}")
    assert f"已超时：{ticket['reference']} 补发" in alert["Subject"]
    assert (alert["Auto-Submitted"], alert["Bcc"]) == ("auto-generated", None)
