"""Recognising mail that no person wrote. Answering it starts a loop, or writes to a whole list."""

import re
from email.message import Message
from typing import NamedTuple

from bot.channels.email.decoding import text_of

# Repeats our Message-ID, which some providers replace with their own.
MARKER = "X-Kefu-Mail"

_SIGNS = ("List-Id", "List-Unsubscribe", "X-Autoreply", "X-Autorespond", "X-QQ-AUTO-REPLY", "X-Failed-Recipients")
_DAEMON = re.compile(r"(mailer-daemon|postmaster)(@|$)")
_NO_REPLY = re.compile(r"([^@]*[-_.+])?(no|do[-_.]?not)[-_.]?reply([-_.+][^@]*)?@|10000@qq\.com$")
_AUTO_SUBJECT = re.compile(
    r"[\[【]?(auto(matic)?[- ]?(reply|response)|out of (the )?office( autoreply)?"
    r"|(qq邮箱|假期|来自.{1,40}的)?自[动動](回复|答复|回覆))\s*([:：\]】]|$)",
    re.I,
)
_DELAYED = re.compile(r"delay|warning|延迟|延时", re.I)
_RETURNED_ID = re.compile(rf"^(?:Message-ID|{MARKER}):\s*(<[^<>\s]{{1,250}}>)", re.I | re.M)
_SMTP_ERROR = re.compile(r"\b5\d\d[ -][^\n<]{5,200}")


class Bounce(NamedTuple):
    """A mail could not be delivered, and its server has given up."""

    message_ids: tuple[str, ...]
    reason: str


def automatic_sign(message: Message, sender: str, subject: str) -> str | None:
    """What gives the mail away, for the log."""
    signs = {
        "Auto-Submitted": not message.get("Auto-Submitted", "no").lower().startswith("no"),
        "Precedence": message.get("Precedence", "").lower() in ("bulk", "list", "junk", "auto_reply"),
        "Return-Path": message.get("Return-Path") in ("", "<>"),
        "Content-Type": message.get_content_type() == "multipart/report",
        "From": _DAEMON.match(sender) or _NO_REPLY.match(sender),
        "Subject": _AUTO_SUBJECT.match(subject),
    } | {header: header in message for header in _SIGNS}
    return next((header for header, found in signs.items() if found), None)


def bounce_in(message: Message, sender: str, subject: str) -> Bounce | None:
    parts = list(message.walk())
    texts = "\n".join(text_of(part) for part in parts if part.get_content_maintype() != "image")
    if reports := [part for part in parts if "Action" in part and "Status" in part]:
        failed = next((part for part in reports if part["Action"].lower().startswith("failed")), None)
        if failed is None:
            return None
        reason = failed.get("Diagnostic-Code", failed["Status"]).removeprefix("smtp;")
    elif (_DAEMON.match(sender) or "X-Failed-Recipients" in message) and not _DELAYED.search(subject):
        reason = error[0] if (error := _SMTP_ERROR.search(texts)) else subject
    else:
        return None
    returned = [part[header] for part in parts[1:] for header in (MARKER, "Message-ID") if header in part]
    ids = (*returned, *_RETURNED_ID.findall(texts), *message.get("In-Reply-To", "").split())
    return Bounce(ids[:20], " ".join(reason.split())[:300])
