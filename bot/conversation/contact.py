"""The phone number or email address that a customer leaves. The widget has the same rule."""

import re
import unicodedata
from enum import StrEnum
from typing import NamedTuple

_EMAIL = re.compile(r"[\w+'-]+(\.[\w+'-]+)*@([a-z\d]+(-+[a-z\d]+)*\.)+[a-z][a-z\d-]+", re.ASCII | re.IGNORECASE)
# A Chinese mobile, a number with its country's code, or any other with its area's.
_PHONE = re.compile(r"(\+?86)?1[3-9]\d{9}|\+(?!861[3-9])[1-9]\d{7,14}|[02-9]\d{7,13}", re.ASCII)


class ContactKind(StrEnum):
    EMAIL = "email"
    PHONE = "phone"


class Contact(NamedTuple):
    kind: ContactKind
    value: str


def parse_contact(typed: str | None) -> Contact | None:
    """In one spelling, so that a search finds it. Nothing shows that it is the customer's own."""
    written = unicodedata.normalize("NFKC", typed or "").replace("。", ".").strip()
    if _EMAIL.fullmatch(written):
        name, _, domain = written.partition("@")
        return Contact(ContactKind.EMAIL, f"{name}@{domain.lower()}")
    digits = re.sub(r"[\s().-]", "", written)
    return Contact(ContactKind.PHONE, digits) if _PHONE.fullmatch(digits) else None
