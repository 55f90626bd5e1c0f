"""A link's address, kept with its words as Markdown writes it."""

import re

from kb.files.notes import FileNote

UNREACHABLE = FileNote("local_link")
WORKED_OUT = FileNote("worked_out_link")

_TEXT = r'"((?:[^"]|"")*+)"'
_FORMULA = re.compile(rf"=?\s*HYPERLINK\(\s*{_TEXT}\s*(?:[,;]\s*(?:{_TEXT}|(.+?))\s*)?\)\s*", re.IGNORECASE | re.DOTALL)
_REACHABLE = re.compile(r"(?!file:)[a-z][a-z\d+.-]+://|mailto:|tel:|www\.", re.IGNORECASE)
# What the chat window shows as a link's words.
_LABEL = re.compile(r"[^\[\]\n]{1,200}")
_ESCAPES = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})


def is_reachable(address: str) -> bool:
    return bool(_REACHABLE.match(address.strip()))


def linked(words: str, address: str) -> str:
    """Words that already spell the address out stay as they are."""
    label, address = words.strip(), address.strip()
    if re.sub(r"(?i)^(https?://|mailto:|tel:)", "", address).rstrip("/").lower() in label.lower():
        return words
    address = re.sub(r"(?i)^www\.", "http://www.", address).translate(_ESCAPES)
    if not label:
        return words + address
    return words.replace(label, f"[{label}]({address})" if _LABEL.fullmatch(label) else f"{label} {address} ", 1)


def hyperlink_formula(formula: str) -> tuple[str, str | None] | None:
    """The address and the words of HYPERLINK("address", "words"). Words that are worked out are None."""
    if not (found := _FORMULA.fullmatch(formula)):
        return None
    address = found[1].replace('""', '"')
    return address, None if found[3] else (found[2] or address).replace('""', '"')
