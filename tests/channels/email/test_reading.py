"""Mail as clients write it. The samples are model-written, after the clients' forms."""

import base64
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.channels.email.arrivals import Arrivals
from bot.channels.email.letter import request_in
from bot.channels.email.quotes import without_quotes
from bot.channels.email.reading import read_mail
from bot.channels.email.settings import EmailSettings
from tests.channels.email.mails import bounce, mail

FROM = "From: buyer@mail.example\n"


def arrivals(raw):
    raw = raw.encode() if isinstance(raw, str) else raw if isinstance(raw, bytes) else raw.as_bytes()
    return Arrivals(EmailSettings(address="help@qq.com", password="code")).of(raw, "en", is_whole=True)


def word(content, label):
    return f"=?{label}?B?{base64.b64encode(content).decode()}?="


@pytest.mark.parametrize(
    ("label", "real"),
    [*((label, "gb18030") for label in ("gb2312", "GBK", "x-gbk", "utf-8", "nonsense")), ("gb2312", "utf-8")],
)
def test_chinese_is_read_whatever_its_label(label, real):
    words = "镕喆的发票".encode(real)
    found = read_mail(
        f"""From: {word(words, label)} <Buyer@QQ.com>
Subject: {word(words[:3], label)}
 {word(words[3:], label)}
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/plain; charset="{label}"
Content-Transfer-Encoding: base64

{base64.b64encode(words + bytes(1)).decode()}
--b
Content-Type: application/octet-stream; name="{word(words, label)}.pdf"

1
--b
Content-Disposition: attachment; filename*={label}''{"".join(f"%{byte:02X}" for byte in words)}.pdf

2
--b--""".encode()
    )
    assert (found.sender, {found.name, found.subject, found.text}) == ("buyer@qq.com", {"镕喆的发票"})
    assert [file.name for file in found.files] == ["镕喆的发票.pdf"] * 2


def test_bare_gbk_and_big5_are_read():
    found = read_mail(f"{FROM}Subject: 退货\n\n水壶漏水".encode("gbk"))
    assert (found.subject, found.text) == ("退货", "水壶漏水")
    assert read_mail(f"{FROM}Content-Type: text/plain; charset=big5\n\n請問運費".encode("big5")).text == "請問運費"


@pytest.mark.parametrize(
    "quote",
    [
        "On Mon, 28 Dec 2026 at 10:02, Shop <help@shop.example> wrote:\n\n> earlier\n>\n> more",
        "On Mon, Dec 28, 2026 at 10:02 AM The Tea Shop <\nhelp@shop.example>\nwrote:\n> earlier",
        "> On 28 Dec 2026, at 10:02, Shop <help@shop.example> wrote:\n> \n> earlier",
        "-----Original Message-----\nFrom: Shop\nearlier",
        "________________________________\nFrom: Shop\nSent: Monday\nTo: me\nSubject: Re: kettle\n\nearlier",
        "> earlier\n> more",
        "------------------ 原始邮件 ------------------\n发件人: 茶舍\nearlier",
        "---原始邮件---\nearlier",
        "---- 回复的原邮件 ----\n| 发件人 | 茶舍<help@shop.example> |\n| 日期 | 2026年12月28日 |\nearlier",
        '在 2026-12-28 10:02:11，"茶舍" <help@shop.example> 写道：\n>earlier',
        '在 2026-12-28 10:02:11，"茶舍" <help@shop.example> 写道：\n\nearlier, with no marks',
        "茶舍 <help@shop.example> 于2026年12月28日周一 10:02\n写道：\n\n> earlier",
        "发件人： 茶舍\n发送时间： 2026-12-28 10:02\n收件人： 我\n主题： 回复\nearlier",
        "Le 28 déc. 2026 à 10:02, Shop <help@shop.example> a écrit :\n> earlier",
    ],
)
def test_the_quoted_mail_is_cut_off(quote):
    assert without_quotes(f"订单号是 12345678\n\n{quote}") == "订单号是 12345678"


@pytest.mark.parametrize(
    "text",
    [
        "Your page says:\n> free returns\nIs that still so?",
        "On Monday your colleague wrote:\nwe will send a new lid.",
        "面单上是这样的：\n寄件人：茶舍\n收件人：前台\n日期：12月1日\n可是没收到",
        "From: Shanghai\nTo: Chengdu\nHow long does that take?",
        "说明书上写道：\n不能干烧",
    ],
)
def test_a_customers_own_words_are_no_quote(text):
    assert without_quotes(text) == text


def test_answers_between_quoted_lines_are_kept():
    text = "On 28 Dec 2026 at 10:02, Shop wrote:\n> Which order?\n12345678\n> Why?\nIt leaks."
    assert without_quotes(text) == "12345678\nIt leaks."


@pytest.mark.parametrize(
    "quote",
    [
        '<div class="gmail_quote"><div>Shop schrieb:</div><blockquote>earlier</blockquote></div>',
        '<hr><div id="divRplyFwdMsg"><b>From:</b> Shop<br><b>Sent:</b> today<br><b>Subject:</b> x</div>earlier',
        '<p>在 2026-12-28 10:02:11，"茶舍" 写道：</p><blockquote id="isReplyContent">earlier</blockquote>',
        "<div>------------------&nbsp;原始邮件&nbsp;------------------</div><div>earlier</div>",
    ],
)
def test_html_becomes_text_and_agents_keep_the_quote(quote):
    html = f'<style>p {{}}</style><p>壶盖&nbsp;<b>裂了</b><br>1 &lt; 2<i style="display: none">unseen</i></p>{quote}'
    [message] = arrivals(f"{FROM}Content-Type: text/html; charset=utf-8\n\n{html}")
    assert message.text == "壶盖 裂了\n1 < 2" and "earlier" in message.original


def test_agents_keep_a_link_to_a_large_attachment():
    [message] = arrivals(f'{FROM}Content-Type: text/html\n\n视频在这里 <a href="https://files.example/1">下载</a>')
    assert message.text == "视频在这里 下载" and "https://files.example/1" in message.original


def test_an_inline_picture_is_a_file_unless_it_is_quoted_or_in_the_signature():
    message = EmailMessage()
    message["From"], message["Subject"] = "buyer@mail.example", "Re: kettle"
    message.set_content("See here [image: crack.png]")
    html = """<p>See here <img src="cid:crack"></p><div class="gmail_signature"><img src="cid:logo"></div>
        <blockquote><img src="cid:earlier"></blockquote>"""
    message.add_alternative(html, subtype="html")
    for name in ("crack", "logo", "earlier"):
        message.get_payload()[1].add_related(name.encode(), "image", "png", cid=f"<{name}>")
    [found] = arrivals(message)
    assert (found.text, [(file.name, file.content) for file in found.files]) == ("See here", [("image.png", b"crack")])


@pytest.mark.parametrize(
    ("letter", "asked"),
    [
        (
            "尊敬的客服：\n\n  您好！\n  请问可以开专票吗？\n\n此致\n敬礼！\n采购部\n电话：021-5550 0100",
            "请问可以开专票吗？",
        ),
        ("客服你好，壶盖裂了，想换一个，谢谢！\n\n发自我的iPhone", "壶盖裂了，想换一个"),
        (
            "Dear Sir or Madam,\n\nI hope you are well. Can I pay by card?\n\nMany thanks,\nA. Buyer\nExample Ltd.",
            "Can I pay by card?",
        ),
        (
            "Hi, is it in stock?\n-- \nPurchasing\nThis mail is confidential. Tell our lawyer if it is not yours.",
            "is it in stock?",
        ),
        ("Where is it?\n\nRegards\nPurchasing\nOrder no. 12345678", "Where is it?\nOrder no. 12345678"),
        ("请退款。\n谢谢\n另外发票也请作废", "请退款。\n谢谢\n另外发票也请作废"),
        ("Please refund it.\nThanks.\nIt came broken.", "Please refund it.\nThanks.\nIt came broken."),
        ("Hello I want a refund,\nit leaks", "Hello I want a refund,\nit leaks"),
        ("我要找客服", "我要找客服"),
        ("转人工客服", "转人工客服"),
        ("投诉商家\n发错货了", "投诉商家\n发错货了"),
        (
            "新地址：\n-----\n上海市徐汇区示例路 1 号\n13800000000",
            "新地址：\n-----\n上海市徐汇区示例路 1 号\n13800000000",
        ),
        ("5\n\n谢谢\n\n发自我的手机", "5"),
        ("1\n\n\nbuyer@mail.example", "1"),
        ("1\n另外请改一下地址", "1\n另外请改一下地址"),
        ("能换货吗\n\n| |\n采购部\n|\n|\nbuyer@163.com\n|", "能换货吗"),
        ("谢谢！", "谢谢！"),
        ("Hello", "Hello"),
        ("Sent from my iPhone", ""),
        (
            "The kettle that I bought from your shop in the autumn sale does not\nswitch off.",
            "The kettle that I bought from your shop in the autumn sale does not switch off.",
        ),
    ],
)
def test_the_bot_reads_a_letter_without_its_greeting_and_signature(letter, asked):
    assert request_in(letter) == asked


def test_a_subject_is_read_once():
    texts = [
        arrivals(mail("buyer@mail.example", text, subject))[0].text
        for text, subject in [
            ("", "能开发票吗"),
            ("想退掉", "订单 12345678"),
            ("想退掉", "回复：订单 12345678"),
            ("在吗", "(无主题)"),
            ("能试骑吗", "咨询一下"),
            ("Is it in stock?", "A quick question"),
        ]
    ]
    assert texts == ["能开发票吗", "订单 12345678\n想退掉", "想退掉", "在吗", "能试骑吗", "Is it in stock?"]


@pytest.mark.parametrize(
    "headers",
    [
        *(FROM + header for header in ("Auto-Submitted: auto-replied", "Precedence: Bulk", "List-Id: <news.example>")),
        *(
            FROM + header
            for header in ("List-Unsubscribe: <mailto:a@b.example>", "X-Autoreply: yes", "Return-Path: <>")
        ),
        *(
            FROM + header
            for header in ("X-QQ-AUTO-REPLY: true", "Subject: 自动回复: 发票", "Subject: Automatic reply: hi")
        ),
        FROM + "Content-Type: multipart/report; report-type=disposition-notification",
        *(f"From: {sender}" for sender in ("no-reply@a.example", "billing_noreply@a.example", "PostMaster@qq.com")),
        *(f"From: {sender}" for sender in ("Help@qq.com", "MAILER-DAEMON", "")),
    ],
)
def test_no_machine_is_answered(headers):
    assert arrivals(f"{headers}\n\n我要退款") == []


@pytest.mark.parametrize(
    "header", ["Auto-Submitted: no", "Subject: 自动回复没解决问题", "Subject: Out of office chairs?"]
)
def test_a_person_is_not_taken_for_one(header):
    assert len(arrivals(f"{FROM}{header}\n\n我要退款")) == 1


def test_a_bounce_names_the_mail_and_not_those_before_it():
    returned = "Message-ID: <replaced@provider.example>\nX-Kefu-Mail: <ours@qq.com>\nReferences: <earlier@qq.com>"
    assert {(one.id, one.reason, one.detail) for one in arrivals(bounce(returned))} == {
        (one, "bounced", "550 no such user") for one in ("<replaced@provider.example>", "<ours@qq.com>")
    }
    assert arrivals(bounce(returned, "delayed", "4.4.1")) == []


def test_a_bounce_with_no_report_is_read_too():
    returned = ("original.eml", b"Message-ID: <ours@qq.com>\r\n\r\nhello")
    [failed] = arrivals(
        mail("PostMaster@qq.com", "退信原因：550 Mailbox not found", "来自qq.com的退信", files=[returned])
    )
    assert (failed.id, failed.detail) == ("<ours@qq.com>", "550 Mailbox not found")


@pytest.mark.parametrize(
    ("results", "verified"),
    [
        (["mx.shop.example; dmarc=pass (p=NONE) header.from=mail.example"], True),
        (["mx.shop.example 1; spf=none; dkim=pass(signature was verified) header.d=mail.example"], True),
        (["mx.shop.example;\n dkim=pass header.i=@mail.example; dmarc=none"], True),
        ([], False),
        (["mx.shop.example; spf=pass smtp.mailfrom=mail.example"], False),
        (["mx.shop.example; dmarc=pass header.from=other.example"], False),
        (["mx.shop.example; dkim=pass header.d=ail.example"], False),
        (["mx.shop.example; dkim=fail header.d=mail.example; dkim=pass header.d=other.example"], False),
        (["mx.shop.example; dkim=pass header.d=mail.example; dmarc=fail"], False),
        (['mx.shop.example; spf=pass (a (b); dmarc=pass ) smtp.mailfrom="; dmarc=pass "@other.example'], False),
        (["mx.other.example; dmarc=pass header.from=mail.example"], False),
        (["mx.shop.example; dmarc=none", "mx.shop.example; dmarc=pass header.from=mail.example"], False),
    ],
)
def test_only_the_receiving_server_vouches_for_a_sender(results, verified):
    raw = "".join(f"Authentication-Results: {result}\n" for result in results) + FROM
    assert read_mail(raw.encode(), "mx.shop.example").verified is verified
    assert not read_mail(raw.encode(), "").verified
    for second in ("From: other@mail.example\n", ""):
        doubled = raw + second if second else raw.replace(FROM, "From: buyer@mail.example, other@其他.example\n")
        assert not read_mail(doubled.encode(), "mx.shop.example").verified


PIECES = ["\n", "\n\n", "Subject: ", "=?gbk?B?", "=?x?q?", "?=", "--b", "<", ">", '"', "Content-Type: ", "text/html"]
PIECES += ["multipart/mixed; boundary=b", "; charset=", "; name*=", "idna", "''%ff", "References: ", "写道：", "谢谢"]


@settings(deadline=None)
@given(st.lists(st.sampled_from([piece.encode() for piece in PIECES]) | st.binary(max_size=4), max_size=30))
def test_any_bytes_give_text_that_can_be_stored(pieces):
    for message in arrivals(FROM.encode() + b"".join(pieces)):
        assert b"\0" not in (message.text + message.original + message.id).encode()
