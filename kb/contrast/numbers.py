"""The numbers in a question, with their signs and units."""

import re
from collections.abc import Set
from typing import NamedTuple

from kb.prefilter import prefiltered

_DIMENSIONS: dict[str, dict[str, float]] = {
    "volume": {"毫升 ml": 1, "升 l litre liter": 1000},
    "mass": {"克 g": 1, "斤": 500, "千克 公斤 kg kilo": 1000},
    "length": {"毫米 mm": 1, "厘米 公分 cm": 10, "寸 英寸 inch": 25.4, "米 m": 1000, "公里 km": 1e6},
    "time": {
        "分钟 minute": 1,
        "小时 个小时 hour": 60,
        "天 day": 1440,
        "周 星期 个星期 week": 10080,
        "个月 month": 43200,
        "年 year": 518400,
    },
    "temperature": {"度 °c ° 摄氏度 degree": 1},
    "money": {"元 块 yuan dollar": 1},
    "power": {"瓦 w watt": 1},
    "voltage": {"伏 v volt": 1},
    "age": {"岁 周岁": 1},
    "count": {"个 件 台 只 张 人 个人": 1},
    "times": {"次": 1},
    "instalments": {"期": 1},
    "generation": {"代": 1},
}
# A unit's dimension, and its size in that dimension.
_UNITS = {
    unit: (dimension, size)
    for dimension, sizes in _DIMENSIONS.items()
    for units, size in sizes.items()
    for unit in units.split()
}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_DIGITS = dict(zip("一二三四五六七八九两", (*range(1, 10), 2), strict=True))
_NUMBER = prefiltered(
    r"(?:(?P<below>[<≤≦]=?|[小低少]于|不[到足满]|未满|不超过?|under|below|less than)"
    r"|(?P<above>[>≥≧]=?|[大高多]于|超过|over|above|more than))? ?"
    r"(?P<minus>(?<![a-z\d])-|零下|负|minus )?"
    # More than five digits make an order or a parcel number, and digits after a letter a model code.
    r"(?:(?<![a-z\d.])(?<![a-z]-)(?P<digits>\d{1,5}(?:\.\d+)?)(?!\d)"
    # 一个 and 一次 mostly count nothing.
    rf"|(?P<words>[二三四五六七八九]?十[一二三四五六七八九]?|[二三四五六七八九两]|一(?![个件台只张人次块]))(?={_UNIT}))"
    rf" ?(?:(?P<unit>{_UNIT})s?(?![a-z]))?(?:(?P<under>以下|以内)|(?P<over>以上))?"
)


class Number(NamedTuple):
    # "<", ">" or nothing.
    bound: str
    written: float
    dimension: str
    size: float

    def equals(self, other: "Number") -> bool:
        if self.dimension and other.dimension:
            return (self.bound, self.dimension, self.size) == (other.bound, other.dimension, other.size)
        return (self.bound, self.written) == (other.bound, other.written)

    def is_like(self, other: "Number") -> bool:
        """Whether one could stand in the other's place."""
        return self.dimension == other.dimension or not (self.dimension and other.dimension)

    @property
    def is_code(self) -> bool:
        """As 429 and 40001 are."""
        return not self.dimension and not self.bound and self.written >= 400 and self.written % 50 != 0


def numbers(text: str) -> frozenset[Number]:
    """Of a normalised text."""
    return frozenset(map(_number, _NUMBER.finditer(text)))


def without_numbers(text: str) -> str:
    return _NUMBER.sub(" ", text)


def other_number(asked: Set[Number], in_question: Set[Number], in_phrasings: Set[Number]) -> bool:
    """Whether the customer left out a number of the entry's question, and put one that it lacks in its place."""
    new = [number for number in asked if not any(map(number.equals, in_phrasings))]
    left_out = [number for number in in_question if not any(map(number.equals, asked))]
    return any(number.is_like(other) for number in new for other in left_out)


def _number(found: re.Match[str]) -> Number:
    tens, ten, ones = (found["words"] or "").rpartition("十")
    value = float(found["digits"] or (10 * _DIGITS.get(tens, 1) if ten else 0) + _DIGITS.get(ones, 0))
    value *= -1 if found["minus"] else 1
    dimension, size = _UNITS.get(found["unit"], ("", 1))
    bound = "<" if found["below"] or found["under"] else ">" if found["above"] or found["over"] else ""
    return Number(bound, value, dimension, round(value * size, 6))
