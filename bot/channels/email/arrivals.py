"""What a received mail means to Kefu: a customer's message, a bounce, or nothing."""

import logging
import time
from collections import deque
from dataclasses import replace

from bot.channels.adapter import Arrival, Incoming, SendFailed
from bot.channels.email.decoding import headers_of
from bot.channels.email.letter import plain_subject, request_in, says_nothing
from bot.channels.email.reading import Mail, read_mail
from bot.channels.email.settings import EmailSettings
from bot.texts import text
from bot.wire.delivery import DeliveryReason
from graph.lang.languages import language_of
from graph.values import Language

log = logging.getLogger(__name__)

_HOUR_S = 3600
# With the thread's first, in a reply's References.
_LATEST_REFERENCES = 10


class Arrivals:
    def __init__(self, settings: EmailSettings) -> None:
        self._settings = settings
        # The mails that the bot was given in the last hour: when, and from whom.
        self._answered = deque[tuple[float, str]]()

    def of(self, raw: bytes, staff_language: Language, *, is_whole: bool) -> list[Arrival]:
        """Blocks."""
        mail, fault = self._read(raw, is_whole)
        if mail.bounce:
            return [
                SendFailed(id=one, reason=DeliveryReason.BOUNCED, detail=mail.bounce.reason)
                for one in mail.bounce.message_ids
            ]
        if mail.automatic or mail.sender in ("", self._settings.address.lower()):
            log.info("the mail %s is not answered, because of its %s header", mail.message_id, mail.automatic or "From")
            return []
        message = _incoming(mail)
        if not (fault := fault or self._over_the_cap(mail.sender)):
            return [message]
        why = text(staff_language, f"channel.email.note.{fault}")
        note = replace(message, id=f"{message.id} note", refers_to=(message.id,), text=why, files=(), note=True)
        return [replace(message, answer=False), note]

    def _read(self, raw: bytes, is_whole: bool) -> tuple[Mail, str | None]:
        try:
            mail = read_mail(raw, self._settings.trusted_server)
        except Exception:
            # Otherwise it would stand before every later mail for good.
            log.exception("a mail cannot be read")
            return read_mail(headers_of(raw)), "unreadable"
        return (mail, None) if is_whole else (replace(mail, files=()), "too_large")

    def _over_the_cap(self, sender: str) -> str | None:
        """The last defence against a robot that no header gives away."""
        now = time.monotonic()
        while self._answered and self._answered[0][0] < now - _HOUR_S:
            self._answered.popleft()
        if sum(earlier == sender for _, earlier in self._answered) >= self._settings.bot_replies_per_hour:
            return "capped"
        self._answered.append((now, sender))
        return None


def _incoming(mail: Mail) -> Incoming:
    subject, request = plain_subject(mail.subject), request_in(mail.text)
    # A reply's subject was said before.
    if subject == mail.subject and not mail.references and subject not in request and not says_nothing(subject):
        request = f"{subject}\n{request}".strip()
    ids = (*mail.references, mail.message_id)
    is_cut = not set(mail.original.split()) <= set(request.split())
    return Incoming(
        id=mail.message_id,
        thread=f"{mail.sender} {ids[0]}",
        sender=mail.sender,
        verified=mail.verified,
        text=request or ("" if mail.files else subject),
        files=mail.files,
        refers_to=mail.references[::-1],
        context={"subject": mail.subject, "references": " ".join((ids[0], *ids[1:][-_LATEST_REFERENCES:]))},
        fields={"subject": subject} if subject else {},
        contact=f"{mail.name} <{mail.sender}>" if mail.name else mail.sender,
        original=mail.original if is_cut else "",
        language=language_of(request.lower()),
    )
