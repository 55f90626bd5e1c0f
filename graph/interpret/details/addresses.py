"""Street addresses inside a message."""

import re
from collections.abc import Iterator

from kb.text import HAN

_NUMERAL = r"[\dA-Za-z一二三四五六七八九十]"
_AREA = rf"(?<=[{HAN}])(?:省|(?<![超上])市|(?<![小园社校地])[区區]|[县縣镇鎮乡鄉])"
_STREET = (
    rf"(?<=[{HAN}\d])(?:(?<![走线网套思电])路(?![上由线过])|街道?|大道|巷|胡同|村|小[区區]|[园社校]区|大[厦廈]|广场"
    rf"|公寓"
    r"|花园|家园|苑|大学|学院|中学|小学|酒店|医院|写字楼|工业园|科技园|产业园|中心)"
)
_DOOR = rf"{_NUMERAL}{{1,6}} ?(?:[号號][楼樓院]?(?![柜码線线])|[栋棟幢座弄室层楼樓组]|单元)"
_MARK = re.compile(f"(?P<area>{_AREA})|(?P<street>{_STREET})|(?P<door>{_DOOR})")
_LEAD_IN = re.compile(
    r".*(?:[改换換寄送发發搬][到成为為至往去]|地址(?:应该)?[是为為]?|应该是|错了 ?是?|[住家]在|就是|我在"
    r"|[,:;!?。、]|\d{8,}|^是|^[寄送改])[ :]*"
)
_TAIL = re.compile(
    rf" ?(?:\d{{1,4}}(?![\d个件])(?:-\d{{1,4}})*|[{HAN}]{{0,6}}(?:驿站|前台|门卫室?|快递柜|宿舍|[东南西北]门))"
)
_BREAK = re.compile(r"[;!?。]|[改换寄送][到成为]|不是|应该是|,是")
_LONGEST_GAP = 12
_LONGEST_NAME = 14

_WESTERN = re.compile(
    r"""
    (?:(?i:flat|apt|apartment|unit|suite)\.?\ \w{1,5},?\ )?
    (?<![\w-])\d{1,5}[A-Za-z]?,?\ (?:(?!(?i:days?|weeks?|hours?|the|to|on|in|my|is|for)\ )[A-Za-z0-9.']{1,20}\ ){1,4}
    (?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|square|terrace|crescent|close
      |highway|parkway|gardens)\b
    (?:,?\ (?:(?i:apt|apartment|flat|unit|suite)\.?\ \w{1,5}|(?!I\b|Thank|Please)[A-Z][A-Za-z0-9]*|\d[A-Z]{2}|\d{4,6})\b
      |,\ (?!thank|please|pls|instead|not\b|ok)[a-z]+(?:\ [a-z]+)?(?=[,.]|$))*
    """,
    re.VERBOSE,
)


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    """`text` is half-width. A Chinese address names a street or an estate, and one more level."""
    for match in _WESTERN.finditer(text):
        yield match.span()
    floor = 0
    for marks in _runs(text):
        levels = [mark.lastgroup for mark in marks]
        tail = _TAIL.match(text, marks[-1].end())
        if ("street" in levels and (len(set(levels)) > 1 or tail)) or levels.count("area") >= 2 <= len(set(levels)):
            opening = max(floor, marks[0].start() - _LONGEST_NAME)
            lead_in = _LEAD_IN.match(text, floor, marks[0].start())
            floor = tail.end() if tail else marks[-1].end()
            yield max(opening, lead_in.end() if lead_in else 0), floor


def _runs(text: str) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = []
    for mark in _MARK.finditer(text):
        gap = text[runs[-1][-1].end() : mark.start()] if runs else None
        if gap is None or len(gap) > _LONGEST_GAP or _BREAK.search(gap):
            runs.append([])
        runs[-1].append(mark)
    return runs
