"""A Chinese address that is given in pieces, or corrected by one piece."""

import re

from kb.text import HAN, normalise

_LONGEST_PIECE = 40
_NUMBER = r"[\dA-Za-z一二三四五六七八九十]{1,6}"
_UNIT = r"号楼|号院|单元|号(?![楼院])|(?<!号)楼|[栋幢座弄室层]"
_DOOR = re.compile(f"({_NUMBER})({_UNIT})")
_DOORS = re.compile(rf"(?:{_NUMBER}(?:{_UNIT}))+(?P<room>\d{{1,4}})?")
_AREA = re.compile(f"(?:[{HAN}]{{2,4}}?[省市区县]){{1,3}}")
_AROUND = re.compile(
    rf"不是{_NUMBER}(?:{_UNIT})|不好意思|不对|[说打写填]?错了|[少漏忘]写?了|补充一?下?|应该|改[成为]|门牌号?|还有|[是哦啊哈的]|\W"
)


def revised(address: str, text: str) -> str | None:
    """The address with the door or the city that the text gives, if the text is nothing else."""
    piece = _AROUND.sub("", normalise(text)).upper() if len(text) <= _LONGEST_PIECE else ""
    if _AREA.fullmatch(piece):
        return None if piece[-1] in address else piece + address
    if not (doors := _DOORS.fullmatch(piece)):
        return None
    street, room = re.split(r"(\d{0,4})$", address, maxsplit=1)[:2]
    if room and not _DOOR.search(street):
        # These digits are the house number, typed with no 号.
        street, room = f"{address}号", ""
    for number, unit in _DOOR.findall(piece):
        if held := [door for door in _DOOR.finditer(street) if door[2] == unit]:
            street = street[: held[-1].start()] + number + street[held[-1].end(1) :]
        else:
            street, room = street + number + unit, "" if unit == "室" else room
    return street + (doors["room"] or room)
