"""Cutting off the earlier mail that a client puts under a reply."""

import re

_LINE_CHARS = 400
_DIVIDER = re.compile(
    r"[-_—=]{2,}\s*(original( message| mail)?|forwarded message|replied message|(回复的|转发的)?原始?邮件(信息)?"
    r"|原始郵件|转发的?邮件(信息|内容)?)\s*[-_—=]{2,}$|原始邮件$|begin forwarded message:$|下面是被转发的邮件[:：]$",
    re.I,
)
_FROM = re.compile(r"[*|\s]*(from|发件人|寄件者|寄件人)[*\s]*[:：|]", re.I)
_FIELD = re.compile(
    r"[*|\s]*(sent|date|to|cc|subject|发送时间|发件时间|发送日期|日期|时间|收件人|抄送|主\s*题|寄件日期|收件者|主旨)[*\s]*[:：|]",
    re.I,
)
# A customer who types a parcel's label gives 寄件人 and 收件人 too, but no subject and no mail address.
_OF_A_MAIL = re.compile(r"@|subject|主\s*题|主旨", re.I)
_WROTE = re.compile(r"(wrote|写道|寫道|\d:\d\d.{0,80}@[\w.-]{1,80}>.{0,20})\s*[:：]$", re.I)
_OPENS_ATTRIBUTION = re.compile(r"(On|At) |[在於]\s*\d|.*(<\S+@|[于於]\s*\d{4})")
_WHEN_OR_WHO = re.compile(r"\d[:：]\d\d|\S@\S")
_RULE = re.compile(r"[-_—=|\s]*$")


def without_quotes(text: str) -> str:
    """What the sender wrote this time, including answers under or between quoted lines."""
    lines = text.split("\n")
    bare = [line.lstrip("> \t\u3000\xa0").rstrip()[:_LINE_CHARS] for line in lines]
    quoted = [line.lstrip().startswith(">") for line in lines]
    kept = list(range(len(lines)))
    for at in range(len(lines)):
        end = _attribution_end(bare, at)
        if end is None and not (_DIVIDER.match(bare[at]) or _opens_header_block(bare, at)):
            continue
        rest = [index for index in range(end or at, len(lines)) if bare[index]]
        is_marked = end is not None and rest and quoted[rest[0]]
        kept = [*range(at), *(index for index in rest if is_marked and not quoted[index])]
        break
    while kept and (quoted[kept[-1]] or _RULE.match(bare[kept[-1]])):
        kept.pop()
    return "\n".join(lines[index] for index in kept).strip()


def _attribution_end(lines: list[str], at: int) -> int | None:
    """The line after an "On …, X wrote:" that starts here, which a client may have wrapped."""
    for end in range(at + 1, at + 4 if _OPENS_ATTRIBUTION.match(lines[at]) else at + 2):
        joined = "".join(lines[at:end])
        if _WROTE.search(joined) and _WHEN_OR_WHO.search(joined):
            starts_later = any(line.startswith(("On ", "At ")) for line in lines[at + 1 : end])
            return end if all(lines[at:end]) and not starts_later else None
    return None


def _opens_header_block(lines: list[str], at: int) -> bool:
    if not _FROM.match(lines[at]):
        return False
    fields = [line for line in lines[at + 1 : at + 9] if _FIELD.match(line)]
    return len(fields) >= 2 and any(_OF_A_MAIL.search(line) for line in (lines[at], *fields))
