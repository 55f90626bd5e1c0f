"""A callback's body, in XML or JSON, as flat fields of text."""

import json
import re
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring

from bot.channels.wechat.errors import bad_callback

# WeChat passes on whatever a user pastes, even what XML forbids.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def fields_of(body: bytes) -> dict[str, str]:
    """Numbers stay text, as `MsgId` has 64 bits. What is nested is left out."""
    text = _NOT_XML.sub("", body.decode("utf-8-sig", errors="replace")).strip()
    try:
        if text.startswith("{"):
            found = json.loads(text, parse_int=str, parse_float=str, strict=False)
            return {name: value for name, value in found.items() if isinstance(value, str)}
        return {child.tag: child.text or "" for child in fromstring(text, forbid_dtd=True) if not len(child)}
    except (ValueError, ParseError, RecursionError):
        raise bad_callback("channel.wechat.unreadable") from None
