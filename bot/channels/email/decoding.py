"""From a mail's bytes to text. The standard library believes a charset's label, and Chinese clients mislabel."""

import binascii
import re
from email import message_from_bytes
from email.message import Message
from email.policy import Compat32

# Clients write the name of a charset and use its superset.
_SUPERSETS = {
    **dict.fromkeys(("gb2312", "gb_2312-80", "gbk", "x-gbk", "cp936", "euc-cn"), "gb18030"),
    **dict.fromkeys(("big5", "x-x-big5"), "big5hkscs"),
    **dict.fromkeys(("iso-8859-1", "latin1"), "cp1252"),
    "ks_c_5601-1987": "cp949",
}
# Codecs of Python's that are not charsets. Punycode takes minutes over a long text.
_NO_CHARSET = re.compile("punycode|idna|escape")
_ENCODED_WORD = re.compile(r"=\?([\w.:-]+)(?:\*[\w-]+)?\?([bq])\?([^?]*)\?=", re.I)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# The library reads a header's parameters in quadratic time.
_HEADER_CHARS, _CONTENT_HEADER_CHARS = 20_000, 2000


def decode(content: bytes, label: str | None) -> str:
    label = (label or "utf-8").strip().lower()
    charset = "utf-8" if _NO_CHARSET.search(label) else _SUPERSETS.get(label, label)
    # Text in another charset is hardly ever valid UTF-8, unless it is all ASCII as ISO-2022-JP is.
    guesses = (charset, "utf-8") if content.isascii() else ("utf-8", charset, "gb18030")
    for guess, errors in (*((guess, "strict") for guess in guesses), (charset, "replace")):
        try:
            return _UNSTORABLE.sub("", content.decode(guess, errors)).lstrip("\ufeff")
        except (LookupError, ValueError):
            continue
    return content.decode("utf-8", "replace").replace("\0", "")


class _Lenient(Compat32):
    """Headers as unfolded text. The newer policies raise on malformed ones, which customers' clients do send."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        most = _CONTENT_HEADER_CHARS if name.lower().startswith("content-") else _HEADER_CHARS
        unfolded = re.sub(r"[\r\n]", "", value[:most])
        return decode(unfolded.encode("utf-8", "surrogateescape"), None).strip()


def parse(raw: bytes) -> Message:
    return message_from_bytes(raw, policy=_Lenient())


def header_text(value: str) -> str:
    """One line. Neighbouring encoded words are decoded together, since clients split a character between two."""
    pieces: list[tuple[str, bytes]] = []
    end = 0
    for word in _ENCODED_WORD.finditer(value):
        between, charset, content = value[end : word.start()], word[1].lower(), _word_bytes(word[2], word[3])
        if between.strip():
            pieces.append(("utf-8", between.encode()))
        elif pieces and pieces[-1][0] == charset:
            content = pieces.pop()[1] + content
        pieces.append((charset, content))
        end = word.end()
    return " ".join(("".join(decode(content, charset) for charset, content in pieces) + value[end:]).split())


def _word_bytes(encoding: str, text: str) -> bytes:
    try:
        if encoding in "bB":
            return binascii.a2b_base64(text.encode() + b"==")
        return binascii.a2b_qp(text.encode(), header=True)
    except binascii.Error:
        return text.encode()


def content_of(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def text_of(part: Message) -> str:
    return "\n".join(decode(content_of(part), part.get_content_charset()).splitlines())


def file_name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    if isinstance(name, tuple):
        name = decode(name[2].encode("raw-unicode-escape"), name[0])
    return header_text(name)


def headers_of(raw: bytes) -> bytes:
    """The mail with no body, and no header that describes one."""
    headers = re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[0]
    return re.sub(rb"(?im)^content-", b"X-Content-", headers) + b"\r\n\r\n"
