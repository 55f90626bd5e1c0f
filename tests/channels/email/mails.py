"""Mail as customers' clients and their providers write it."""

import uuid
from email.message import EmailMessage
from email.policy import SMTP

from tests.channels.email.servers import RECEIVER


def new_address():
    return f"buyer-{uuid.uuid4().hex[:8]}@mail.example"


def mail(sender, text, subject="", *, verified=False, files=(), headers=None):
    message = EmailMessage(SMTP.clone(max_line_length=998))
    result = "pass" if verified else "none"
    message["Authentication-Results"] = f"{RECEIVER}; dmarc={result} header.from={sender.rpartition('@')[2]}"
    message["From"], message["Subject"] = sender, subject
    message["Message-ID"] = f"<{uuid.uuid4().hex}@mail.example>"
    for name, value in (headers or {}).items():
        message[name] = value
    message.set_content(text)
    for name, content in files:
        message.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return message


def answer(ours, text, *, sender=None, **options):
    """As QQ Mail writes it, with only the parent in References."""
    quote = f"{'-' * 18} 原始邮件 {'-' * 18}\n发件人: {ours['From']}\n主题: {ours['Subject']}\n\n{body(ours)}"
    thread = dict.fromkeys(("In-Reply-To", "References"), ours["Message-ID"])
    return mail(sender or ours["To"], f"{text}\n\n{quote}", f"回复：{ours['Subject']}", headers=thread, **options)


def body(message):
    return message.get_body().get_content().replace("\r\n", "\n")


def bounce(returned_headers, action="failed", status="5.1.1"):
    return f"""Return-Path: <>
From: Mail Delivery System <MAILER-DAEMON@mail.example>
Subject: Undelivered Mail Returned to Sender
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

Your message could not be delivered.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; mail.example

Final-Recipient: rfc822; buyer@mail.example
Action: {action}
Status: {status}
Diagnostic-Code: smtp; 550 no such user

--b
Content-Type: text/rfc822-headers

{returned_headers}

--b--
""".encode()
