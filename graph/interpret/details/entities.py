"""Order, tracking and phone numbers, product codes and addresses, as people type them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graph.interpret.details.addresses import address_spans
from graph.reading import Entity, EntityKind
from kb.text import normalise

_CARRIERS = "SF|YT|YD|ZTO?|STO|JT|JD[A-Z]{0,2}|DPK|EMS"
BUILT_IN_PATTERNS: Mapping[str, str] = {
    EntityKind.PHONE: r"1[3-9]\d{9}|\+\d{8,15}",
    EntityKind.TRACKING: rf"(?:{_CARRIERS})\d{{9,18}}|[A-Z]{{2}}\d{{9}}[A-Z]{{2}}|1Z[A-Z\d]{{16}}",
    EntityKind.PRODUCT: r"[A-Z]{1,6}-?\d{1,4}[A-Z]{0,4}",
}

_SHORTEST = 6
_SHORTEST_NAMED = 4
# A group this long is a number by itself, so a space after it starts something else.
_WHOLE = 9

_DASHES = str.maketrans("‐‑–—−\t\n\r", "-----   ", "\u200b\u200c\u200d\u2060\ufeff\u202a\u202c\u202d")
_WORD = re.compile(r"(?:(?<![A-Za-z\d])\+(?=\d))?[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")
_GLUED_NAME = re.compile(r"(?i)(?:order|no|id|tel)(?=\d{6})")
_PREFIX = re.compile(rf"(?i){_CARRIERS}|\+\d{{1,3}}")
_DATE = re.compile(r"(?:19|20)\d\d[- ][01]?\d[- ][0-3]?\d")
_UNIT = re.compile(
    r"(?i) ?(?:[元块万年月日天个件台条双次%]|[.:]\d|(?:dollars?|yuan|rmb|usd|days?|items?|points)\b|积分|毫[安升])"
)
_MEASURE = re.compile(r"(?i)\d+(?:-\d+)?(?:mah|ml|mm|cm|kg|gb|rpm|w|g|k)")
_AMOUNT_BEFORE = re.compile(r"(?:[¥$£€]|\d\.|扣了|花了|付了|转了|骗了)$")
_LINK = r"(?:[号码]|编号|\b(?:number|num|no|id|ref|is|was|it's|should be)\b|应该|就|改[成为]|[是为的 :#.,(\[\"“【])*$"
_NAMED = [
    (kind, re.compile(f"(?:{names}){_LINK}"))
    for kind, names in (
        (None, r"验证码|密码|卡号|qq|微信|税号|身份证|邮编|工号|[账帐]号|\b(?:card|postcode|zip|pin|password)"),
        (EntityKind.NUMBER, r"尾号|后[四4]位|\b(?:last (?:four|4)(?: digits)?(?: are)?|end(?:s|ing) (?:in|with))"),
        (EntityKind.TRACKING, r"(?:快递|物流)单?号|快递单|运单|\b(?:tracking|waybill)"),
        (EntityKind.ORDER, r"[订定]单|\border"),
        (EntityKind.PHONE, r"手机号|电话|联系方式|\b(?:phone|mobile|tel|cell|call me (?:on|at))"),
        (EntityKind.PRODUCT, r"型号|货号|商品编[号码]|\b(?:model|sku)"),
    )
]
_ORDER_AFTER = re.compile(r" ?(?:[这那]一?[个笔]?订?单|的?订单(?!号|[ :]?\d))")
_LISTED = re.compile(r"[ ,、/和与跟及&]+|,? ?(?:and|还有|以及) ?")
_DENIED_BEFORE = re.compile(r"(?:(?<!是)不是|\bnot|\binstead of)(?:订单号?|单号|order| )*$")
_DENIED_AFTER = re.compile(r" ?(?:是错的|不对|[说打写输]错|is wrong|was wrong|should be|应该是|改[成为])")


class Found(NamedTuple):
    start: int
    end: int
    entity: Entity


def half_width(text: str) -> str:
    """The text that entities are found in. Letter case and script stay, since values go on to the shop."""
    return unicodedata.normalize("NFKC", text.encode(errors="ignore").decode()).translate(_DASHES).strip()


class EntityFinder:
    def __init__(self, patterns: Mapping[str, str]) -> None:
        flags = re.IGNORECASE | re.ASCII
        self._own = {
            kind: re.compile(rf"(?<![A-Z\d])(?:{pattern})(?![A-Z\d])", flags) for kind, pattern in patterns.items()
        }
        self._built_in = {
            kind: re.compile(pattern, flags) for kind, pattern in BUILT_IN_PATTERNS.items() if kind not in patterns
        }

    def find(self, text: str) -> list[Found]:
        """`text` is half-width. Where finds overlap, a shop's pattern beats an address, which beats a number."""
        own = [
            Found(*match.span(), Entity(kind=kind, value=match[0]))
            for kind, pattern in self._own.items()
            for match in pattern.finditer(text)
            if match[0]
        ]
        addresses = [
            Found(start, end, Entity(kind=EntityKind.ADDRESS.value, value=text[start:end].strip()))
            for start, end in address_spans(text)
        ]
        kept: list[Found] = []
        for found in (*own, *addresses, *self._numbers(text)):
            if all(found.end <= other.start or other.end <= found.start for other in kept):
                kept.append(found)
        return sorted(kept, key=lambda found: found.start)

    def _numbers(self, text: str) -> Iterator[Found]:
        last: Found | None = None
        for start, end in _candidates(text):
            typed = text[start:end].upper()
            before = normalise(text[max(0, start - 30) : start])
            named = [kind for kind, pattern in _NAMED if pattern.search(before)]
            if None in named or _DATE.fullmatch(typed) or _MEASURE.fullmatch(typed) or _AMOUNT_BEFORE.search(before):
                continue
            if not named and _ORDER_AFTER.match(text, end):
                named = [EntityKind.ORDER]
            if _UNIT.match(text, end) and typed.isdigit() and len(typed) < _WHOLE:
                continue
            listed = last.entity.kind if last and _LISTED.fullmatch(text, last.end, start) else None
            if entity := self._entity(typed, named[0] if named else None, listed, alone=end - start == len(text)):
                last = Found(start, end, entity)
                yield last

    def _entity(self, typed: str, named: str | None, listed: str | None, *, alone: bool) -> Entity | None:
        compact = re.sub("[ -]", "", typed)
        digits = sum(character.isdigit() for character in compact)
        national = re.sub(r"^(?:\+|00)?86(?=1[3-9]\d{9}$)", "", compact)
        for kind, pattern in self._own.items():
            if pattern.fullmatch(compact):
                return Entity(kind=kind, value=compact)
        # Dashes between digits are the typist's; beside letters they are part of the code.
        value = typed.replace(" ", "") if re.search("[A-Z]", typed) else compact
        if named != EntityKind.ORDER or digits < _SHORTEST_NAMED:
            for kind, spelling in (
                (EntityKind.PHONE, national),
                (EntityKind.TRACKING, compact),
                (EntityKind.PRODUCT, value),
            ):
                if kind in self._built_in and self._built_in[kind].fullmatch(spelling):
                    return Entity(kind=kind.value, value=spelling)
        if digits < (_SHORTEST_NAMED if named or alone else _SHORTEST):
            return None
        kind = named or (listed if listed in (EntityKind.ORDER, EntityKind.TRACKING) else EntityKind.NUMBER)
        return Entity(kind=str(kind), value=value)


def taken_back(text: str, found: list[Found]) -> list[Found]:
    """The values that the customer denies while giving another: the A of "not A but B" and "A is wrong, it is B"."""
    denied = [
        one
        for one in found
        if _DENIED_BEFORE.search(text[max(0, one.start - 20) : one.start].lower())
        or (_DENIED_AFTER.match(text, one.end) and any(_could_replace(one, later) for later in found))
    ]
    return denied if len(denied) < len(found) else []


def _could_replace(old: Found, new: Found) -> bool:
    kinds = {old.entity.kind, new.entity.kind}
    return new.start > old.start and (len(kinds) == 1 or kinds == {EntityKind.ORDER, EntityKind.NUMBER})


def _candidates(text: str) -> Iterator[tuple[int, int]]:
    """Runs of letters and digits that hold a digit, with groups that only a space parts joined up."""
    runs: list[list[re.Match[str]]] = []
    for word in _WORD.finditer(text):
        if runs and _continues(text, runs[-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        name = _GLUED_NAME.match(text, run[0].start())
        start, end = name.end() if name else run[0].start(), run[-1].end()
        if any(character.isdigit() for character in text[start:end]):
            yield start, end


def _continues(text: str, run: list[re.Match[str]], word: re.Match[str]) -> bool:
    previous, group = run[-1][0], word[0].replace("-", "")
    if text[run[-1].end() : word.start()] not in (" ", "  ", " - ") or not group.isdigit():
        return False
    if _PREFIX.fullmatch(previous) or re.fullmatch(r"[A-Z]{2,4} \d{2,4}", f"{previous} {group}"):
        return True
    if _UNIT.match(text, word.end()) or not re.fullmatch(rf"(?i)(?:{_CARRIERS})?\d+", previous):
        return False
    if len(run) == 3 and re.fullmatch(r"1[3-9]\d \d{4} \d{4}", text[run[0].start() : run[-1].end()]):
        return False
    return max(len(previous), len(group)) < _WHOLE and min(len(previous), len(group)) < 8
