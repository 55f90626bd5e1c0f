"""A received mail, taken apart."""

import hashlib
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from email.utils import getaddresses
from itertools import islice

from bot.channels.adapter import IncomingFile
from bot.channels.email.automatic import MARKER, Bounce, automatic_sign, bounce_in
from bot.channels.email.decoding import content_of, file_name, header_text, parse, text_of
from bot.channels.email.html_text import html_text
from bot.channels.email.quotes import without_quotes
from bot.channels.email.settings import ADDRESS
from bot.channels.email.verification import is_verified

TEXT_CHARS = 50_000
SUBJECT_CHARS = 200
_HTML_CHARS = 2_000_000
_REFERENCES = 50
_FILES = 50
# The parser of addresses recurses.
_FROM_CHARS = 400
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_PICTURE = re.compile(r"\[(?:cid:|image: )([^\]\n]{1,250})\]|\ufffc")
_REPLY = re.compile(r"(re|回复|答复|回覆)\s*[:：]", re.I)
# A signature of the mail itself, which says nothing to an agent.
_SEALS = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")


@dataclass(frozen=True, slots=True)
class Mail:
    message_id: str
    # The mails before it in its thread, oldest first.
    references: tuple[str, ...]
    # Empty unless From holds a usable address.
    sender: str
    name: str
    verified: bool
    subject: str
    # Without the quoted mail, and with it.
    text: str
    original: str
    files: tuple[IncomingFile, ...]
    # The header which shows that no person wrote it.
    automatic: str | None
    bounce: Bounce | None


def read_mail(raw: bytes, trusted_server: str | None = None) -> Mail:
    """Blocks."""
    message = parse(raw)
    written = ", ".join(message.get_all("From", []))
    named = getaddresses([written[:_FROM_CHARS]])
    authors = [pair for pair in named if re.fullmatch(ADDRESS, pair[1])]
    name, sender = (header_text(authors[0][0]), authors[0][1].lower()) if authors else ("", "")
    one_author = len(authors) == sum("@" in address for _, address in named) == 1 and len(written) <= _FROM_CHARS
    subject = header_text(message.get("Subject", ""))[:SUBJECT_CHARS]
    original = _tidy(_PICTURE.sub("", _body(message)[:TEXT_CHARS]))
    own_id = (
        _ids(message, MARKER) or _ids(message, "Message-ID") or [f"<{hashlib.sha256(raw).hexdigest()}@kefu.invalid>"]
    )
    parents = _ids(message, "In-Reply-To")
    references = [*(earlier for earlier in _ids(message, "References") if earlier not in parents), *parents]
    automatic = automatic_sign(message, sender, subject)
    files = tuple(islice(_files(message), _FILES))
    return Mail(
        message_id=own_id[0],
        references=tuple(references[-_REFERENCES:]),
        sender=sender,
        name=name[:100],
        verified=one_author and is_verified(message, sender, trusted_server),
        subject=subject,
        text=without_quotes(original) or ("" if files else original),
        original=original,
        files=files,
        automatic=automatic,
        bounce=bounce_in(message, sender, subject) if automatic else None,
    )


def _ids(message: Message, header: str) -> list[str]:
    return _MESSAGE_ID.findall(header_text(message.get(header, "")))


def _children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)] if part.is_multipart() else []


def _is_body(part: Message) -> bool:
    # A multipart whose boundary is missing has no children, and its text is all there is.
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and part.get_content_disposition() != "attachment" and not file_name(part)


def _body(part: Message, *, richest: bool = False) -> str:
    if children := _children(part):
        is_choice = part.get_content_subtype() == "alternative"
        ordered = reversed(children) if is_choice and richest else children
        texts = filter(str.strip, (_body(child, richest=richest) for child in ordered))
        if part.get_content_type() == "message/rfc822":
            return "\n".join(["---- Forwarded message ----", *texts])
        # Alternatives run from the plainest. Apple Mail splits one text around its pictures.
        return next(texts, "") if is_choice else "\n".join(texts)
    if not _is_body(part):
        return ""
    return html_text(text_of(part)[:_HTML_CHARS]) if part.get_content_subtype() == "html" else text_of(part)


def _tidy(text: str) -> str:
    # QQ Mail leaves these entities in its plain text.
    for entity, character in (("&nbsp;", " "), ("&gt;", ">"), ("&lt;", "<"), ("&amp;", "&"), ("\xa0", " ")):
        text = text.replace(entity, character)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip()


def _incidental_pictures(message: Message) -> set[str]:
    """The logo in a signature, and what a reply quotes from earlier mail. A forward's pictures are its point."""
    whole = _body(message, richest=True)[:TEXT_CHARS]
    is_reply = _REPLY.match(header_text(message.get("Subject", "")))
    written = (without_quotes(whole) if is_reply else whole).partition("\n--\n")[0]
    return set(_PICTURE.findall(whole)) - set(_PICTURE.findall(written))


def _files(message: Message) -> Iterator[IncomingFile]:
    incidental = _incidental_pictures(message) - {""}
    for part in message.walk():
        media_type = part.get_content_type()
        is_wanted = media_type not in _SEALS and part.get("Content-ID", "").strip("<>") not in incidental
        if is_wanted and not _is_body(part) and (content := content_of(part)):
            name = file_name(part) or part.get_content_maintype() + (mimetypes.guess_extension(media_type) or "")
            yield IncomingFile(name, content)
