"""The links, codes, dates and amounts in a text, in a form that can be compared across wordings and languages."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

_NUMBER = r"\d+(?:\.\d+)?"
# Each unit's spellings, and its size in the first unit of its kind.
_UNITS: tuple[tuple[str, str, int | str], ...] = (
    ("workdays", "个?工作日|(?:working|business) days?", 1),
    ("seconds", "秒钟?|seconds?|secs?", 1),
    ("seconds", "分钟|minutes?|mins?", 60),
    ("seconds", "个?多?(?:小时|钟头)|hours?|hrs?|h", 3600),
    ("seconds", "个?(?:自然日|天|日)|(?:calendar )?days?", 86_400),
    ("seconds", "周(?![年岁])|个?(?:星期|礼拜)|weeks?", 604_800),
    ("months", "个多?月|months?", 1),
    ("months", "个?年|years?", 12),
    ("usd", r"美[元金]|dollars?|usd|\$", 1),
    ("eur", "欧元|euros?|eur|€", 1),
    ("gbp", "英镑|gbp|£", 1),
    ("cny", "元|块钱?|yuan|rmb|cny|¥", 1),
    ("cny", "毛|角", "0.1"),
    ("percent", "%|percent|per cent", 1),
    ("percent", "成", 10),
    ("discount", "折", 1),
    ("times", "倍", 1),
    ("points", "个?积分|points?", 1),
    ("ml", "毫升|ml|millilit(?:re|er)s?", 1),
    ("ml", "升|lit(?:re|er)s?|l", 1000),
    ("grams", "公斤|千克|kg|kilo(?:gram)?s?", 1000),
    ("grams", "斤", 500),
    ("grams", "克|grams?|g", 1),
    ("watts", "千瓦|kw", 1000),
    ("watts", "瓦|watts?|w", 1),
    ("degrees", "摄氏度|度|°c?|degrees?", 1),
    ("mm", "毫米|mm", 1),
    ("mm", "厘米|cm", 10),
    ("count", "[个件张次台只套份期]|items?|pieces?|times", 1),
)
_UNIT = f"(?:{'|'.join(spellings for _, spellings, _ in _UNITS)})(?:(?<![a-z])|(?![a-z]))"
_AMOUNT = re.compile(
    rf"(?P<sign>[¥$€£]|rmb|cny|usd)? ?(?P<low>{_NUMBER})"
    rf"(?:(?: ?(?P<first>{_UNIT}))? ?(?:[-~—到至]|to|or) ?[¥$€£]?(?P<high>{_NUMBER}))?[ -]?(?P<unit>{_UNIT})?"
)
_LINK = re.compile(
    r"(?:[a-z][a-z0-9+]*://|www\.|mailto:|javascript:)[!-~]+|[a-z0-9._+-]+@[a-z0-9.-]+"
    r"|(?<![a-z0-9.-])(?:[a-z0-9-]+\.)+[a-z]{2,}(?![a-z0-9])(?:/[!-~]*)?"
)
_CODE = re.compile(
    r"(?<![a-z\d.])(?:\d{3,4}(?:[ -]\d{3,4}){2,}|0\d{2,3}-\d{7,8}|\d{3}\*+\d{2,4}|\d{7,}[a-z\d]*|0\d{2,}"
    r"|(?!(?:rmb|cny|usd)\d)[a-z]+[-_]?[a-z]*\d[a-z\d]*(?:[-_][a-z]*\d[a-z\d]*)*)(?!\d)"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"\b(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?<!\d)(?P<day>\d{1,2})(?:st|nd|rd|th)?(?!\d)"
_DATES = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?<!\d)(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})(?!\d)t?",
        r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d{1,2}) ?月 ?(?P<day>\d{1,2}) ?[日号]?",
        rf"{_DAY} (?:of )?{_MONTH}(?:,? (?P<year>\d{{4}}))?",
        rf"{_MONTH}\.? {_DAY}(?:,? (?P<year>\d{{4}}))?",
    )
)
_CLOCK = re.compile(
    r"(?P<part>[上中下]午|[早晚][上间]?|凌晨)?(?<![\d.])(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)(?::[\d.]+(?:z|[+-]\d\d:\d\d)?)?|点(?P<past>半|\d{1,2})?|(?= ?[ap]m\b))"
    r"(?: ?(?P<half>[ap])m\b)?"
)
_WEEKDAYS = zip("一二三四五六日", ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun"), strict=True)
_NAMED_DAYS = {
    "today": r"今[天日晚]|当[天日]|\btoday|\btonight|\bsame[ -]day",
    "tomorrow": r"明[天日早晚]|次日|隔[天日]|第二天|\btomorrow|\bnext[ -](?:working |business )?day|\bovernight",
    "in two days": r"(?<![之以货款收封单])后天|\bday after tomorrow",
    "this week": r"[本这]个?(?:周|星期)|\bthis week",
    "next week": r"下个?(?:周|星期)|\bnext week",
    "this month": r"[本这]个?月|月底|\bthis month|\bend of the month",
    "next month": r"下个?月|\bnext month",
    "weekend": r"周末|双休|\bweekend",
} | {day: rf"(?:周|星期|礼拜){number}|\b{day}day" for number, day in _WEEKDAYS}
_NAMED_DAY = re.compile("|".join(f"({pattern})" for pattern in _NAMED_DAYS.values()))


@dataclass(frozen=True, slots=True)
class Figure:
    # link, code, date, clock, a unit's kind, or "" for a bare number.
    kind: str
    written: str
    start: int
    # Exact for a link, a code, a date or a time.
    value: str = ""
    low: Decimal = Decimal(0)
    high: Decimal = Decimal(0)
    # The size of the unit as written, to compare with a bare number.
    size: Decimal = Decimal(1)

    def follows_from(self, source: "Figure", *, labelled: bool = True) -> bool:
        """A range may be given whole or by its upper end. `labelled` is false for data, whose numbers have no units."""
        if self.value or source.value:
            same = self.value == source.value or (self.kind == "date" and source.value.endswith(f"-{self.value}"))
            return self.kind == source.kind and same
        if self.kind == source.kind:
            low, high = source.low * source.size / self.size, source.high * source.size / self.size
        elif not self.kind or (not source.kind and (not labelled or self.kind in ("cny", "count"))):
            low, high = source.low, source.high
        else:
            return False
        return self.high == high and self.low in (low, high)


def find_figures(text: str) -> list[Figure]:
    """Takes normalised text, with its numerals in digits."""
    found: list[Figure] = []
    for pattern, read in _READERS:
        for match in pattern.finditer(text):
            found += read(match)
        text = pattern.sub(lambda match: "\0" * len(match[0]), text)
    return sorted(found, key=lambda figure: figure.start)


def _link(match: re.Match[str]) -> Iterator[Figure]:
    link = match[0].rstrip(".,;:!?)'\"/")
    yield Figure("link", link, match.start(), link.removeprefix("https://").removeprefix("http://"))


def _code(match: re.Match[str]) -> Iterator[Figure]:
    yield Figure("code", match[0], match.start(), re.sub("[ _-]", "", match[0]))


def _date(match: re.Match[str]) -> Iterator[Figure]:
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"][:3]) + 1
    year = f"{match['year']}-" if match["year"] else ""
    yield Figure("date", match[0], match.start(), f"{year}{month}-{int(match['day'])}")


def _named_day(match: re.Match[str]) -> Iterator[Figure]:
    yield Figure("date", match[0], match.start(), list(_NAMED_DAYS)[(match.lastindex or 1) - 1])


def _clock(match: re.Match[str]) -> Iterator[Figure]:
    hour = int(match["hour"])
    if hour < 12 and (match["half"] == "p" or (match["part"] or "").startswith(("下", "晚"))):
        hour += 12
    minute = 30 if match["past"] == "半" else int(match["minute"] or match["past"] or 0)
    yield Figure("clock", match[0], match.start(), f"{hour}:{minute:02}")


def _amount(match: re.Match[str]) -> Iterator[Figure]:
    def figure(low: str, high: str, unit: str | None) -> Figure:
        kind, size = next(((k, s) for k, spellings, s in _UNITS if re.fullmatch(spellings, unit or "")), ("", 1))
        ends = [Decimal(low), Decimal(high)]
        if kind == "discount":
            # 9.5折 and 95折 are both 5% off.
            kind, ends = "percent", [100 - (end * 10 if end < 10 else end) for end in ends]
        return Figure(kind, match[0].strip(" -"), match.start(), "", min(ends), max(ends), Decimal(size))

    low, high, unit = match["low"], match["high"], match["unit"] or match["sign"]
    if high and match["first"] and match["first"] != unit:
        yield figure(low, low, match["first"])
        yield figure(high, high, unit)
    else:
        yield figure(low, high or low, unit)


_READERS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], Iterator[Figure]]], ...] = (
    (_LINK, _link),
    *((pattern, _date) for pattern in _DATES),
    (_NAMED_DAY, _named_day),
    (_CLOCK, _clock),
    (_CODE, _code),
    (_AMOUNT, _amount),
)
