"""Amounts with their units, in a form that compares: 600ml is less than 1.5L, and 两万毫安 is 20000mAh."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from math import inf
from typing import Literal, NamedTuple

Bound = Literal["", "at_most", "at_least", "about"]

MONEY, PEOPLE, MASS, DATA = "money", "people", "mass", "data"
_ABOUT = 0.2


def _read_units() -> dict[str, tuple[str, float]]:
    written = tomllib.loads(files(__package__).joinpath("units.toml").read_text(encoding="utf-8"))
    counters = {counter: (counter, 1.0) for counter in written.pop("counters").split()}
    return counters | {
        unit: (dimension, size)
        for dimension, sizes in written.items()
        for units, size in sizes.items()
        for unit in units.split()
    }


_UNITS = _read_units()
_UNIT = "(?:{})(?:(?<![a-z])|s?(?![a-z]))".format("|".join(sorted(_UNITS, key=len, reverse=True)))
_DIGITS = dict(zip("零一二三四五六七八九两俩仨", (*range(10), 2, 2, 3), strict=True))
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "亿": 100_000_000}
_ENGLISH = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {word: number for number, word in enumerate(_ENGLISH, 1)}
_SCALE = "[十百万亿]|千(?![克瓦米帕卡焦])"
_NUMBER = (
    rf"(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d{{1,9}}(?!\d))(?:\.\d+)?(?:(?:{_SCALE})\d?(?!\d)|k(?![a-z]))?"
    rf"|[一二三四五六七八九两十百千](?:[零一二三四五六七八九]|(?<=[一千万零])两(?![的装重])|{_SCALE}){{0,8}}"
    "(?:点[零一二三四五六七八九]+)?"
    rf"|[半俩仨]|\b(?:{'|'.join(_WORDS)})\b"
)
_QUANTITY = re.compile(
    rf"""(?:(?P<at_most>[<≤≦]=?|[小低少]于|不[到足满]|不要?能?(?:超过?|高于|大于)|别超过?|最多
        |预算(?:只有|就|是|在|有|大概)?
        |\b(?:under|below|within|less\ than|up\ to|at\ most|no\ more\ than|budget(?:\ is|\ of)?))
      |(?P<at_least>[>≥≧]=?|[大高多]于|超过|至少|起码|最少|不[低少小]于|\b(?:over|above|more\ than|at\ least))
      |(?P<about>大[约概]|约|\b(?:about|around)))?\ ?
    (?P<minus>(?<![a-z\d%])-(?=\d+\ ?[°度])|^-(?=\d)|零下)?(?P<sign>[¥$€£]\ ?)?
    (?:(?<=[\dm]x)|(?<![a-z\d.第])(?<![a-z]-)|(?<!第)(?=[^\x00-\x7f]))(?P<low>{_NUMBER})
    (?:\ ?(?P<first>{_UNIT})?\ ?(?:[-~—到至]|to)\ ?[¥$€£]?(?P<high>{_NUMBER}))?
    (?P<odd>[多来几](?![少钱大重久长高宽厚岁]))?(?:[\ -]?(?P<unit>{_UNIT}))?
    (?P<tail>半|(?<=米)[\d一二三四五六七八九]{{1,2}}(?![\d米]))?
    (?:\ ?(?:(?P<under>及?以[下内]|之内|内(?![胆存置衣裤])|封顶|or\ less|or\ under)|(?P<over>及?以上|往上|起步|or\ more)
      |(?P<near>左右|上下|出头))|之间)?""",
    re.VERBOSE,
)
_STARTS = re.compile(rf"[\d一二三四五六七八九两十百千半俩仨]|\b(?:{'|'.join(_WORDS)})\b")
# So many people, with no number.
_HOUSEHOLDS = {"大家庭": (5, 10), "全家": (3, 6), "小家庭": (2, 3), "单人": (1, 1), "独居": (1, 1), "单身": (1, 1)}
_HOUSEHOLDS |= {"双人": (2, 2), "情侣": (2, 2), "人多": (5, 10), "一大家": (5, 10)}
_HOUSEHOLD = re.compile(rf"{'|'.join(_HOUSEHOLDS)}|(?:一家|family of )({_NUMBER})(?:口人?|个?人)?")
_WITH_A_UNIT = re.compile(
    rf"(?:[\d一二三四五六七八九两十百千万半多]|\b(?:{'|'.join(_WORDS)}))[ -]?{_UNIT}|{_HOUSEHOLD.pattern}"
)
_IN_HEADING = re.compile(rf"[(\[/](?:单位:?)? ?({_UNIT}) ?[)\]]?$")
_COUNTED = re.compile("([键档页层片抽粒门孔格座])数量?$")
_OF_DATA = re.compile("内存|存储|储存|运存|硬盘|显存|闪存|storage|memory|ram|rom")
_OF_PEOPLE = re.compile("人数|people|persons|serves")


class Quantity(NamedTuple):
    # Empty for a bare number.
    dimension: str
    low: float
    high: float
    bound: Bound = ""
    start: int = 0
    end: int = 0
    # The size of the unit that it was written in.
    size: float = 1

    @property
    def limits(self) -> tuple[float, float]:
        """All that it allows."""
        slack = _ABOUT if self.bound == "about" else 0
        low = -inf if self.bound == "at_most" else self.low - abs(self.low) * slack
        return low, inf if self.bound == "at_least" else self.high + abs(self.high) * slack


def quantities(text: str, heading: str = "") -> list[Quantity]:
    """Both are normalised. A number with no unit takes the heading's, or that of the last side in 120x60cm."""
    found = list(_households(text))
    if _STARTS.search(text):
        taken = {at for each in found for at in range(each.start, each.end)}
        matches = (each for each in _QUANTITY.finditer(text) if each.start("low") not in taken)
        found += filter(None, map(_quantity, matches))
    for place in reversed(range(len(found) - 1)):
        this, after = found[place], found[place + 1]
        if not this.dimension and after.dimension == "length" and text[this.end : after.start].strip() in tuple("x×*"):
            found[place] = in_unit(this, after.dimension, after.size)
    return [_under(heading, each) for each in found] if heading else found


def may_state_an_amount(text: str) -> bool:
    """A quick look for one with a unit."""
    return _WITH_A_UNIT.search(text) is not None


def _under(heading: str, quantity: Quantity) -> Quantity:
    if quantity.dimension == MASS and quantity.size == 1 and _OF_DATA.search(heading):
        return quantity._replace(dimension=DATA)
    if quantity.dimension:
        return quantity
    if unit := _IN_HEADING.search(heading) or _COUNTED.search(heading):
        return _under(heading, in_unit(quantity, *_unit(unit[1])))
    return quantity._replace(dimension=PEOPLE) if _OF_PEOPLE.search(heading) else quantity


def in_unit(bare: Quantity, dimension: str, size: float) -> Quantity:
    return bare._replace(dimension=dimension, low=_exact(bare.low * size), high=_exact(bare.high * size), size=size)


def _households(text: str) -> Iterator[Quantity]:
    for found in _HOUSEHOLD.finditer(text):
        low, high = _value(found[1]) if found[1] else _HOUSEHOLDS[found[0]]
        yield Quantity(PEOPLE, low, high, "", *found.span())


def _quantity(found: re.Match[str]) -> Quantity | None:
    written, unit = found["low"], found["unit"] or found["first"]
    if not unit and not written[0].isdigit() and not (len(written) > 1 and _SCALES.keys() & set(written)):
        # 一下, 十分 and "this one" count nothing.
        return None
    if written.endswith("k") and not any(map(found.group, ("at_most", "at_least", "sign", "under", "over", "near"))):
        # 3k is a budget only with a bound. Otherwise it is a screen's or a lamp's.
        return None
    dimension, size = _unit(unit) if unit else (MONEY if found["sign"] else "", 1)
    low, high = _value(written)
    if found["high"]:
        high = _value(found["high"])[1]
        if not written[0].isdigit() and low < 10 and high >= 100:
            # 两到三百
            low *= 10 ** (len(str(int(high))) - 1)
    elif found["odd"] and low >= 10:
        whole = str(int(low))
        high = low + 10 ** (len(whole) - len(whole.rstrip("0"))) - 1
    if tail := found["tail"]:
        fraction = "5" if tail == "半" else "".join(str(_DIGITS.get(digit, digit)) for digit in tail)
        low = high = low + float(f"0.{fraction}")
    low *= (_unit(found["first"])[1] if found["first"] else size) * (-1 if found["minus"] else 1)
    high = high * size if found["high"] or not found["minus"] else low
    bound: Bound = ""
    if found["near"] or (found["about"] and not (found["under"] or found["over"])):
        bound = "about"
    elif found["at_least"] or found["over"]:
        bound = "at_least"
    elif (found["at_most"] or found["under"]) and not found["high"]:
        bound = "at_most"
    start = found.start() + found[0].startswith(" ")
    return Quantity(dimension, _exact(min(low, high)), _exact(max(low, high)), bound, start, found.end(), size)


def _unit(written: str) -> tuple[str, float]:
    return _UNITS.get(written) or _UNITS[written[:-1]]


def _exact(number: float) -> float:
    """So that 1.1kg equals 1100g, and 60 minutes an hour."""
    if not number % 1:
        return number
    return float(f"{number:.5g}") if abs(number) < 1000 else round(number, 2)


def _value(written: str) -> tuple[float, float]:
    """Both ends, since 三四百 is a range."""
    if written.isdecimal():
        return (float(written),) * 2
    if written in _WORDS or written == "半":
        return (_WORDS.get(written, 0.5),) * 2
    if digits := re.match(r"([\d,.]+)(\D?)(\d?)", written):
        scale = _SCALES.get(digits[2], 1000 if digits[2] else 1)
        return ((float(digits[1].replace(",", "")) + int(digits[3] or 0) / 10) * scale,) * 2
    if pair := re.search("[一二三四五六七八两][两二三四五六七八九]", written.partition("点")[0]):
        low, high = (written[: pair.start()] + digit + written[pair.end() :] for digit in pair[0])
        return _chinese(low), _chinese(high)
    return (_chinese(written),) * 2


def _chinese(written: str) -> float:
    whole, _, fraction = written.partition("点")
    total = section = digit = 0
    for character in whole:
        if (scale := _SCALES.get(character)) is None:
            digit = _DIGITS[character]
        elif scale >= 10_000:
            total, section, digit = total + (section + digit or 1) * scale, 0, 0
        else:
            section, digit = section + (digit or 1) * scale, 0
    if digit and len(whole) > 1 and whole[-2] in _SCALES:
        # 一百五 is 150.
        digit *= _SCALES[whole[-2]] // 10
    return total + section + digit + float("0." + "".join(str(_DIGITS[each]) for each in fraction))
