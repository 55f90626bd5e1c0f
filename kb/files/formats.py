"""A value as a spreadsheet's format code shows it. A code that cannot be followed raises `ValueError`."""

import calendar
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

EPOCH = datetime.fromisoformat("1899-12-30")
# Where the reader's own system decides how a date looks.
_DATE, _DATE_TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm"
# Files name these by number only. From 27 on, they are as Chinese editions show them.
BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", _DATE, "d-mmm-yy", "d-mmm", "mmm-yy"], 9)),
    **dict(enumerate(["h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", _DATE_TIME], 18)),
    **dict.fromkeys((27, 36, 50, 52, 57), "yyyy年m月"),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), "m月d日"),
    **dict(enumerate([_DATE, "yyyy年m月d日", "h时mm分", "h时mm分ss秒"], 30)),
    **dict.fromkeys((34, 55), "上午/下午h时mm分"),
    **dict.fromkeys((35, 56), "上午/下午h时mm分ss秒"),
    **dict.fromkeys((37, 38, 41), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43), "#,##0.00;(#,##0.00)"),
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
}
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|[\\!](?P<escaped>.)|[_*].|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[(?P<test>[<>=]+)(?P<bound>-?[\d.]+)\]|\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+|.色)\]"
    r"|(?P<code>general|G/通用格式|am/pm|上午/下午|\[[^\]]*\]|e[+-]|y+|m+|d+|h+|s+|a{3,4}|[0#?.,%@;/])|(?P<plain>.)",
    re.IGNORECASE | re.DOTALL,
)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_GENERAL = ("general", "g/通用格式", "@")
_HALF_DAYS = {"am/pm": ("AM", "PM"), "上午/下午": ("上午", "下午")}
_CALENDAR = re.compile(r"\[?[ymdhs]+\]?|a{3,4}")


class _Token(NamedTuple):
    # Empty for text that is shown as it stands.
    code: str
    text: str


class _Section(NamedTuple):
    tokens: list[_Token]
    tests: list[tuple[str, float]]

    @property
    def codes(self) -> list[str]:
        return [token.code for token in self.tokens]


def plain_number(value: float) -> str:
    """A spreadsheet keeps fifteen digits. Past them the number is shown as rounded, and is refused where it matters."""
    return f"{value:.5E}" if abs(value) >= 1e15 else format(Decimal(f"{value:.15g}"), "f")


def is_date_format(code: str) -> bool:
    return any(_CALENDAR.fullmatch(each) for each in _sections(code)[0].codes)


def show_text(text: str, code: str) -> str:
    sections = _sections(code)
    if len(sections) < 4 and "@" not in sections[-1].codes:
        return text
    return "".join(text if token.code == "@" else token.text for token in sections[-1].tokens)


def show_number(value: float, code: str) -> str:
    if abs(value) >= 1e15:
        return plain_number(value)
    section, sign = _choose(value, _sections(code)[:3])
    codes = section.codes
    if any(each.startswith(("[", "e")) for each in codes):
        raise ValueError(code)
    if any(each in _GENERAL for each in codes):
        shown = "".join(plain_number(abs(value)) if each in _GENERAL else text for each, text in section.tokens)
    elif re.search(r"[0#?]/[0#?1-9]", "".join(token.text for token in section.tokens)) and "/" in codes:
        shown = _fraction(abs(value), section)
    else:
        shown = _decimal(Decimal(f"{abs(value):.15g}"), section.tokens)
    return (sign if re.search("[1-9]", shown) else "") + shown.strip()


def show_date(moment: datetime, code: str) -> str:
    if re.search(r"\[\$-(f800|x-sysdate)\]", code, re.IGNORECASE):
        code = _DATE
    section = _sections(code)[0]
    moment = (moment + timedelta(milliseconds=500)).replace(microsecond=0)
    parts = [at for at, each in enumerate(section.codes) if _CALENDAR.fullmatch(each)]
    units = "".join(section.codes[at].strip("[")[0] for at in parts)
    # Beside hours or seconds, "m" counts minutes.
    minutes = {parts[found.start()] for found in re.finditer("(?<=h)m|m(?=s)", units)}
    halved = any(each in _HALF_DAYS for each in section.codes)
    return "".join(
        _date_part(moment, token, minutes=at in minutes, halved=halved) for at, token in enumerate(section.tokens)
    )


@lru_cache(maxsize=256)
def _sections(code: str) -> list[_Section]:
    sections = [_Section([], [])]
    for found in _TOKEN.finditer(code):
        if found["code"] == ";":
            sections.append(_Section([], []))
        elif found["test"] in _TESTS:
            sections[-1].tests.append((found["test"], float(found["bound"])))
        elif text := found["code"] or found["quoted"] or found["escaped"] or found["currency"] or found["plain"]:
            sections[-1].tokens.append(_Token((found["code"] or "").lower(), text))
    return sections


def _choose(value: float, sections: list[_Section]) -> tuple[_Section, str]:
    """A section of its own for negative numbers writes their sign itself."""
    sign = "-" * (value < 0)
    if any(section.tests for section in sections):
        for section in sections:
            if all(_TESTS[test](value, bound) for test, bound in section.tests):
                return section, "" if section.tests == [("<", 0)] else sign
        raise ValueError(value)
    if value < 0 and len(sections) > 1 and "@" not in sections[1].codes:
        return sections[1], ""
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


def _decimal(value: Decimal, tokens: list[_Token]) -> str:
    codes = [token.code for token in tokens]
    point = codes.index(".") if "." in codes else len(codes)
    places = [at for at, code in enumerate(codes) if code in _DIGITS]
    before, after = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, code in enumerate(codes) if code == "," and places and at > places[0]]
    grouped = bool(before) and any(at < before[-1] for at in commas)
    # A comma straight after the last digit divides by a thousand.
    thousands = [at for at in commas if not before or at > before[-1] if codes[at - 1] in (*_DIGITS, ",")]
    value = value.scaleb(2 * codes.count("%") - 3 * len(thousands))
    rounded = value.quantize(Decimal(1).scaleb(-len(after)), context=Context(prec=999, rounding=ROUND_HALF_UP))
    whole, _, decimals = format(rounded, "f").partition(".")
    whole = whole.lstrip("0").zfill(sum(codes[at] == "0" for at in before))
    digits = [digit + "," * (grouped and at > 0 and at % 3 == 0) for at, digit in enumerate(reversed(whole))]
    shown = [token.text for token in tokens]
    for at in (*places, *thousands, *(at for at in commas if grouped and at < before[-1])):
        shown[at] = ""
    for at, digit in zip(reversed(before), digits, strict=False):
        shown[at] = digit
    if places:
        first = min(places[0], point)
        shown[first] = "".join(reversed(digits[len(before) :])) + shown[first]
    decimals = decimals.rstrip("0").ljust(sum(codes[at] == "0" for at in after), "0")
    for at, digit in zip(after, decimals, strict=False):
        shown[at] = digit
    return "".join(shown)


def _fraction(value: float, section: _Section) -> str:
    layout = "".join(token.text for token in section.tokens)
    if not (found := re.fullmatch(r"([^0#?]*)([0#?]+ )?[0#?]+/(\?+|[1-9]\d*)(\D*)", layout)):
        raise ValueError(layout)
    if found[3].isdigit():
        over, under = round(value * int(found[3])), int(found[3])
    else:
        over, under = Fraction(value).limit_denominator(10 ** len(found[3]) - 1).as_integer_ratio()
    whole, over = divmod(over, under) if found[2] else (0, over)
    number = f"{whole or ''} {over}/{under}".strip() if over else str(whole)
    return f"{found[1]}{number}{found[4]}"


def _date_part(moment: datetime, token: _Token, *, minutes: bool, halved: bool) -> str:
    code = token.code
    if code in _HALF_DAYS:
        return _HALF_DAYS[code][moment.hour >= 12]
    if not _CALENDAR.fullmatch(code):
        if code.startswith("["):
            raise ValueError(code)
        return token.text
    unit, size = code.strip("[")[0], len(code.strip("[]"))
    if code.startswith("["):
        return f"{int((moment - EPOCH).total_seconds()) // {'h': 3600, 'm': 60}.get(unit, 1):0{size}}"
    if unit == "y":
        return str(moment.year)[-2 if size < 3 else 0 :]
    if unit == "a":
        return "星期" * (size > 3) + "一二三四五六日"[moment.weekday()]
    if size > 2:
        name = calendar.month_name[moment.month] if unit == "m" else calendar.day_name[moment.weekday()]
        return name if size > 3 else name[:3]
    hour = (moment.hour % 12 or 12) if halved else moment.hour
    number = {"m": moment.minute if minutes else moment.month, "d": moment.day, "h": hour, "s": moment.second}[unit]
    return f"{number:0{size}}"
