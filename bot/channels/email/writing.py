"""A reply as a mail: a letter, in its thread, marked so that no machine answers it."""

import re
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid

from bot.channels.adapter import Outgoing
from bot.channels.email.automatic import MARKER
from bot.channels.email.letter import plain_subject
from bot.channels.email.settings import EmailSettings
from bot.texts import text

# Headers that are set raw stay as they are. Refolding turns a long id into encoded words, which no client threads.
_POLICY = SMTP.clone(refold_source="none", cte_type="7bit")
_OWN_GREETING = re.compile(r"(您好|你好|hello|hi)[,，!！.。]\s*", re.I)


def message_id(settings: EmailSettings, outgoing: Outgoing) -> str:
    return f"<{outgoing.key}@{settings.domain}>"


def write_mail(settings: EmailSettings, outgoing: Outgoing) -> bytes:
    """Blocks."""
    mail = EmailMessage(_POLICY)
    name = settings.name or text(outgoing.language, "channel.email.name")
    mail["From"] = Address(name, *settings.address.split("@"))
    mail["To"] = outgoing.recipient
    mail["Subject"] = _subject(outgoing, name)
    mail["Date"] = formatdate(localtime=True)
    for header in ("Message-ID", MARKER):
        mail.set_raw(header, message_id(settings, outgoing))
    if references := outgoing.context.get("references", "").split():
        mail.set_raw("In-Reply-To", references[-1])
        mail.set_raw("References", "\n ".join(references))
    if outgoing.automatic:
        mail["Auto-Submitted"] = "auto-replied"
    mail["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    mail.set_content(_letter(outgoing, name), cte="base64")
    for file in outgoing.files:
        maintype, subtype = file.media_type.split("/")
        mail.add_attachment(file.content, maintype=maintype, subtype=subtype, filename=file.name)
    return mail.as_bytes()


def write_notice(settings: EmailSettings, address: str, subject: str, body: str) -> bytes:
    mail = EmailMessage(_POLICY)
    mail["From"], mail["To"] = Address("Kefu", *settings.address.split("@")), address
    mail["Subject"], mail["Date"] = subject.replace("=?", "= ?"), formatdate(localtime=True)
    mail.set_raw("Message-ID", make_msgid(domain=settings.domain))
    mail["Auto-Submitted"], mail["X-Auto-Response-Suppress"] = "auto-generated", "OOF, AutoReply"
    mail.set_content(body, cte="base64")
    return mail.as_bytes()


def _subject(outgoing: Outgoing, name: str) -> str:
    if "subject" not in outgoing.context:
        return text(outgoing.language, "channel.email.left_message_subject", name=name)
    # The library would decode an encoded word in it, line breaks included.
    subject = plain_subject(outgoing.context["subject"]).replace("=?", "= ?")
    return f"Re: {subject or text(outgoing.language, 'channel.email.no_subject')}"


def _letter(outgoing: Outgoing, name: str) -> str:
    """An agent writes their own greeting."""
    language, words = outgoing.language, outgoing.text or text(outgoing.language, "channel.email.see_files")
    if not outgoing.automatic:
        return text(language, "channel.email.from_agent", text=words, name=name)
    if greeting := _OWN_GREETING.match(words):
        words = words[greeting.end() :]
    return text(language, "channel.email.from_bot", text=words[:1].upper() + words[1:], name=name)
