"""Order, tracking, phone and tax numbers and product codes, as people type them."""

import re
from collections.abc import Iterator, Mapping

from graph.interpret.details.spans import WORDS, Span, ends_with
from graph.reading import EntityKind

_CARRIERS = "SF|YT|YD|ZTO?|STO|JT|JD[A-Z]{0,2}|DPK|EMS"
BUILT_IN_PATTERNS: Mapping[str, str] = {
    EntityKind.PHONE: r"1[3-9]\d{9}|\+\d{8,15}",
    EntityKind.TRACKING: rf"(?:{_CARRIERS})\d{{9,18}}|[A-Z]{{2}}\d{{9}}[A-Z]{{2}}|1Z[A-Z\d]{{16}}",
    EntityKind.PRODUCT: r"[A-Z]{1,6}-?\d{1,4}[A-Z]{0,4}",
}
FLAT = r"[A-Z]?\d{1,3}(?:-\d{1,2}){1,2}-\d{3,4}|\d{1,2}-\d{3,4}"

_SHORTEST = 6
_SHORTEST_NAMED = 4
# A group this long is a number by itself, so a space after it starts something else.
_WHOLE = 9

_WORD = re.compile(r"(?:(?<![A-Za-z\d])\+(?=\d)|\(\d{3,4}\) ?(?=\d{3}))?[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*", re.ASCII)
_GLUED_NAME = WORDS.compile(r"<<glued_name>>(?=\d{6})")
_PREFIX = re.compile(rf"(?i){_CARRIERS}|\+\d{{1,3}}")
_DATE = re.compile(r"(?:19|20)\d\d[- ][01]?\d[- ][0-3]?\d")
_FLAT = re.compile(FLAT)
_GROUPED_PHONE = re.compile(r"0\d{2,3}-\d{7,8}|\(\d{3,4}\) ?[\d -]{7,9}|[2-9]\d\d-\d{3}-\d{4}|07\d{3} \d{6}")
_UNIT = WORDS.compile(r"\ ?(?:%|[.:]\d|<<unit>>)")
_MEASURE = re.compile(r"(?i)\d+(?:-\d+)?(?:mah|ml|mm|cm|kg|gb|rpm|w|g|k)")
_AMOUNT_BEFORE = WORDS.compile(r"(?:<<currency_before>>|\d\.|<<paid_before>>)\ ?$")
_LINK = r"""(?:<<linking>>|[\ :\#.,(\["]){0,10}"""
_SECRET = WORDS.compile(rf"<<secret_name>>{_LINK}$")
_NOT_AN_ORDER = WORDS.compile(rf"<<ticket_name>>{_LINK}$")
_NAMED = {
    kind: WORDS.compile(rf"<<{kind}_name>>{_LINK}$")
    for kind in (EntityKind.NUMBER, EntityKind.TRACKING, EntityKind.ORDER, EntityKind.PHONE, EntityKind.PRODUCT)
}
_ORDER_AFTER = WORDS.compile(r"\ ?<<order_after>>")
_LISTED = WORDS.compile(r"(?:[\ ,/&\#]|<<and>>){1,6}")

_TAX_ID = "|".join(rf"[\dA-Z](?:[\ -]?[\dA-Z]){{{length - 1}}}" for length in (18, 20, 15))
_NAMED_TAX_ID = WORDS.compile(
    rf"""<<tax_name>>{_LINK}(?P<id>(?=[A-Z]?\d)(?:{_TAX_ID}))(?![\dA-Z])
    |<<local_tax_name>>{_LINK}(?P<local>[A-Z]{{0,3}}\d(?:[\ -]?\d){{7,11}})(?![\dA-Z])"""
)
# With a letter in it, since digits alone may be an order's. A citizen's id, which holds a birthday, is not one.
_TAX_ID_FORMAT = WORDS.compile(
    r"""\b(?=\d*[A-Z])(?!\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}X\b)
    (?:[159Y][1-9]\d{6}[\dA-Z]{10}|\d{14}X|\d{6}MA[\dA-Z]{7}|\d{17}X\d\d)\b"""
)
_AFTER_COMPANY = WORDS.compile(r"[\ ,;:、/]{0,3}(?P<id>\d{6}(?:[\dA-Z]{14}|[\dA-Z]{12}|[\dA-Z]{9}))(?![\w-])")


def tax_id_spans(text: str, company_ends: list[int]) -> Iterator[Span]:
    spans = [match.span("id" if match["id"] else "local") for match in _NAMED_TAX_ID.finditer(text)]
    spans += [match.span() for match in _TAX_ID_FORMAT.finditer(text)]
    spans += [match.span("id") for end in company_ends if (match := _AFTER_COMPANY.match(text, end))]
    for start, end in spans:
        yield Span(start, end, EntityKind.TAX_ID, text[start:end].replace(" ", "").upper())


class NumberFinder:
    def __init__(self, own: Mapping[str, re.Pattern[str]]) -> None:
        self._own = own
        self._built_in = {kind: re.compile(pattern) for kind, pattern in BUILT_IN_PATTERNS.items() if kind not in own}

    def spans(self, text: str) -> Iterator[Span]:
        last: Span | None = None
        for start, end in _candidates(text):
            typed = text[start:end].upper()
            if _DATE.fullmatch(typed) or _MEASURE.fullmatch(typed):
                continue
            if _UNIT.match(text, end) and typed.isdigit() and len(typed) < _WHOLE:
                continue
            if ends_with(_SECRET, text, start) or ends_with(_AMOUNT_BEFORE, text, start):
                continue
            named = _name(text, start, end)
            listed = last.kind if last and _LISTED.fullmatch(text, last.end, start) else None
            if found := self._kind_and_value(typed, named, listed, alone=end - start == len(text)):
                last = Span(start - (text[start - 1 : start] == "#"), end, *found)
                yield last

    def _kind_and_value(
        self, typed: str, named: str | None, listed: str | None, *, alone: bool
    ) -> tuple[str, str] | None:
        spaceless, compact = re.sub("[ ()]", "", typed), re.sub("[ ()-]", "", typed)
        digits = sum(character.isdigit() for character in compact)
        national = re.sub(r"^(?:\+|00)?86(?=1[3-9]\d{9}$)", "", compact)
        for kind, pattern in self._own.items():
            if pattern.fullmatch(compact):
                return kind, compact
        if not named and _FLAT.fullmatch(typed):
            return None
        if not named and _GROUPED_PHONE.fullmatch(typed):
            return EntityKind.PHONE, compact
        if named != EntityKind.ORDER or digits < _SHORTEST_NAMED:
            for kind, spelling in (
                (EntityKind.PHONE, national),
                (EntityKind.TRACKING, compact),
                (EntityKind.PRODUCT, spaceless),
            ):
                if kind in self._built_in and self._built_in[kind].fullmatch(spelling):
                    return kind, spelling
        if digits < (_SHORTEST_NAMED if named or alone else _SHORTEST):
            return None
        kind = named or (listed if listed in (EntityKind.ORDER, EntityKind.TRACKING) else EntityKind.NUMBER)
        # A shop's order numbers may have dashes. In a phone's or a parcel's digits they are the typist's.
        return kind, compact if kind in (EntityKind.PHONE, EntityKind.TRACKING) else spaceless


def _name(text: str, start: int, end: int) -> str | None:
    """The kind that the words beside a number give it."""
    if named := next((kind for kind, pattern in _NAMED.items() if ends_with(pattern, text, start)), None):
        return named
    hashed = text[start - 1 : start] == "#" and not ends_with(_NOT_AN_ORDER, text, start)
    return EntityKind.ORDER if hashed or _ORDER_AFTER.match(text, end) else None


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
