"""The adapter against real mail servers, with no Kefu server."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from bot.channels.adapter import ChannelError, Outgoing, OutgoingFile
from bot.channels.email.adapter import EmailChannel
from bot.channels.email.settings import EmailSettings
from bot.texts import catalogue
from tests.channels.email.mails import body, mail, new_address
from tests.channels.email.servers import like_netease
from tests.support.files import pdf
from tests.support.server import free_port


class KeptInbox:
    language = "en"

    def __init__(self):
        self.arrivals, self.kept = [], {}

    async def receive(self, *arrivals, state=None):
        self.arrivals += arrivals
        self.kept |= state or {}

    async def state(self):
        return self.kept

    async def pulled(self, channel):
        self.arrivals = []
        await channel.pull(self)
        return [arrival.text for arrival in self.arrivals]


@pytest.fixture
async def connect(mailbox):
    made = []

    def connect(**changes):
        made.append(EmailChannel(EmailSettings(**mailbox.values | changes)))
        return made[-1]

    yield connect
    for channel in made:
        await channel.close()


@pytest.fixture
def inbox():
    return KeptInbox()


def outgoing(recipient, **fields):
    return Outgoing(
        **{"key": "5e" * 16, "thread": "t", "recipient": recipient, "context": {}, "language": "zh"} | fields
    )


async def failure(call):
    with pytest.raises(ChannelError) as raised:
        await call
    advice = raised.value.advice
    assert advice is None or (advice in catalogue("zh") and advice in catalogue("en"))
    return raised.value.reason, advice and advice.rpartition(".")[2], raised.value.detail


async def test_only_mail_after_the_first_connection_is_taken_and_the_mailbox_is_left_as_it_was(connect, mailbox, inbox):
    mailbox.put(mail(new_address(), "old"))
    channel = connect()
    assert await inbox.pulled(channel) == await inbox.pulled(channel) == []
    mailbox.put(mail(new_address(), "moved in from the archive"), received=datetime.now(UTC) - timedelta(days=30))
    mailbox.put(mail(new_address(), "first"), mail(new_address(), "second"))
    assert await inbox.pulled(channel) == ["first", "second"]
    assert await inbox.pulled(connect()) == []
    with mailbox.client() as client:
        client.select_folder("INBOX")
        assert len(client.search("UNSEEN")) == 4


async def test_a_rebuilt_folder_loses_no_new_mail_and_brings_no_old(connect, mailbox, inbox):
    old, yesterday = [mail(new_address(), "old") for _ in range(3)], datetime.now(UTC) - timedelta(hours=5)
    with mailbox.client() as client:
        client.create_folder("售后")
        mailbox.put(*old, folder="售后", received=yesterday)
        await inbox.pulled(connect(folder="售后"))
        client.delete_folder("售后")
        client.create_folder("售后")
    mailbox.put(mail(new_address(), "new, under a UID that was passed"), folder="售后")
    mailbox.put(*old, folder="售后", received=yesterday)
    channel = connect(folder="售后")
    assert await inbox.pulled(channel) == ["new, under a UID that was passed"]
    assert await inbox.pulled(channel) == []


async def test_a_dropped_connection_is_made_again(connect, dovecot, mailbox, inbox):
    channel = connect()
    await inbox.pulled(channel)
    channel._mailbox._client.logout()
    mailbox.put(mail(new_address(), "meanwhile"))
    assert await inbox.pulled(channel) == ["meanwhile"]


async def test_netease_is_told_who_is_calling(connect, dovecot, mailbox, inbox):
    mailbox.put(mail(new_address(), "old"))
    async with like_netease(dovecot) as port:
        channel = connect(imap_port=port)
        await inbox.pulled(channel)
        mailbox.put(mail(new_address(), "new"))
        assert await inbox.pulled(channel) == ["new"]
        await channel.close()
    async with like_netease(dovecot, takes_id=False) as port:
        assert (await failure(connect(imap_port=port).check()))[:2] == ("bad_setup", "unsafe_login")


async def test_a_mail_that_is_too_large_or_unreadable_goes_to_a_person_and_stops_no_other(connect, mailbox, inbox):
    channel = connect(mail_bytes=300_000)
    await inbox.pulled(channel)
    nested = b"From: a@mail.example\r\nSubject: nested\r\n" + b"Content-Type: message/rfc822\r\n\r\n" * 2000
    mailbox.put(
        mail(new_address(), "视频见附件", files=[("a.mp4", bytes(300_000))]), nested, mail(new_address(), "next")
    )
    large, why_large, unread, why_unread, following = await inbox.pulled(channel)
    assert (large, unread, following) == ("视频见附件", "nested", "next")
    assert "too large" in why_large and "could not be read" in why_unread
    assert [(one.answer, one.files) for one in inbox.arrivals if not one.note] == [(False, ()), (False, ()), (True, ())]


async def test_starttls_works_too(connect, dovecot, smtp):
    ports = {"imap_port": dovecot.plain_port, "smtp_port": smtp.plain_port}
    await connect(**ports, imap_security="starttls", smtp_security="starttls").check()


async def test_the_check_names_the_cause(connect, dovecot, smtp):
    await connect().check()
    for changes, expected, words in [
        ({"password": "the account's password"}, ("bad_setup", "login"), "IMAP"),
        ({"folder": "收件箱"}, ("bad_setup", "folder"), "doesn't exist"),
        ({"username": "another@shop.example"}, ("bad_setup", "sender"), "501"),
        ({"ca_file": None}, ("bad_setup", "certificate"), "IMAP"),
        ({"imap_port": dovecot.plain_port}, ("bad_setup", "tls"), "IMAP"),
        ({"smtp_port": smtp.plain_port}, ("bad_setup", "tls"), "SMTP"),
        ({"imap_port": free_port()}, ("unreachable", "connect"), "IMAP"),
        ({"smtp_port": free_port()}, ("unreachable", "connect"), "SMTP"),
    ]:
        reason, advice, detail = await failure(connect(**changes).check())
        assert (reason, advice) == expected and words in detail and "b'" not in detail, detail


async def test_a_send_names_the_cause(connect, smtp):
    reason, advice, detail = await failure(connect(password="wrong").send(outgoing(new_address())))
    assert (reason, advice) == ("bad_setup", "code") and "请使用授权码登录" in detail
    assert (await failure(connect(ca_file=None).send(outgoing(new_address()))))[:2] == ("bad_setup", "certificate")
    for stage, answer, expected in [
        (smtp.at_rcpt, "550 Mailbox not found", "bad_recipient"),
        (smtp.at_rcpt, "451 try later", "unreachable"),
        (smtp.at_data, "550 Sender frequency limited", "unreachable"),
        (smtp.at_data, "552 too large", "file_size"),
        (smtp.at_data, "554 DT:SPM", "rejected"),
    ]:
        stage[address := new_address()] = answer
        reason, _, detail = await failure(connect().send(outgoing(address)))
        assert reason == expected and answer in detail


async def test_a_reply_keeps_its_thread_and_says_whether_a_person_wrote_it(connect, smtp):
    address, ids = new_address(), ["<first@mail.example>", f"<{'long' * 40}@mail.example>"]
    context = {"subject": "回复：Re: " + "发票抬头写错了" * 12, "references": " ".join(ids)}
    sent_id = await connect().send(outgoing(address, context=context, text="您好，已经重开。"))
    invoice = OutgoingFile("电子发票 2026.pdf", "application/pdf", pdf())
    await connect().send(outgoing(address, context=context, files=(invoice,), automatic=False))
    bots, agents = smtp.to(address)
    raw = smtp.sent[-1].content
    assert raw.isascii() and f"In-Reply-To: {ids[1]}\r\n".encode() in raw
    assert (bots["Message-ID"], bots["References"].split()) == (sent_id, ids)
    assert (bots["Subject"], bots["From"].addresses[0].display_name) == ("Re: " + "发票抬头写错了" * 12, "云栖茶舍")
    assert (bots["Auto-Submitted"], agents["Auto-Submitted"]) == ("auto-replied", None)
    assert body(bots).startswith("您好：\n\n已经重开。\n\n-- \n云栖茶舍\n") and "智能助手" not in body(agents)
    assert [(one.get_filename(), one.get_content()) for one in agents.iter_attachments()] == [
        (invoice.name, invoice.content)
    ]


async def test_a_subject_adds_no_header(connect, smtp):
    address = new_address()
    await connect().send(outgoing(address, context={"subject": "=?utf-8?q?a=0D=0ABcc:_b@mail.example?="}, text="好"))
    assert "Bcc" not in smtp.to(address)[0]


def test_well_known_providers_need_only_an_address_and_a_code():
    for address, imap, smtp in [
        ("1@foxmail.com", "imap.qq.com", "smtp.qq.com"),
        ("a@163.com", "imap.163.com", "smtp.163.com"),
    ]:
        settings = EmailSettings(address=address, password="code")
        assert (settings.imap[1:3], settings.smtp[1:3]) == ((imap, 993), (smtp, 465))
    with pytest.raises(ValidationError, match=r"imap_host\n.*is needed for an address at shop.example"):
        EmailSettings(address="help@shop.example", password="code")


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [("address", "138", "a mail address"), ("imap_host", "imap.qq.com:993", "no port"), ("name", "a\nb", "one line")],
)
def test_a_wrong_setting_is_named_in_plain_words(field, value, words):
    with pytest.raises(ValidationError, match=f"{field}\n.*{words}"):
        EmailSettings(**{"address": "1@qq.com", "password": "code", field: value})


def test_the_mail_libraries_wait_until_the_channel_is_set_up():
    script = "import sys, bot.channels.email.adapter; print({'imapclient', 'aiosmtplib', 'lxml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
