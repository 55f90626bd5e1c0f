"""An address that is given in pieces, or corrected by one piece."""

import re

from graph.interpret.details.entities import half_width
from graph.interpret.details.numbers import FLAT
from graph.interpret.details.spans import WORDS
from kb.text import normalise

_LONGEST_PIECE = 40
_DOOR = WORDS.compile(r"(<<numeral>>{1,6})(<<door_unit>>)")
_DOORS = WORDS.compile(r"(?:<<numeral>>{1,6}<<door_unit>>)+(?P<room>\d{1,4})?")
_FLAT = WORDS.compile(rf"(?:{FLAT})<<room_unit>>?")
# The building, stair and room that end an address, which a flat such as 2-1-1502 stands for.
_HELD_FLAT = WORDS.compile(
    rf"""\ ?(?:(?<![\d-])(?:{FLAT})<<room_unit>>?
    |(?:<<numeral>>{{1,6}}(?!<<house_unit>>(?!<<building_unit>>))<<door_unit>>){{1,5}}\d{{0,4}})$"""
)
_HOUSE_UNIT = WORDS["house_unit"].pattern.removeprefix("(?:").removesuffix(")")
_ROOM = re.compile(r"\d{3,4}")
_HELD_ROOM = WORDS.compile(r"(?<!\d)\d{3,4}(?=<<room_unit>>?$)")
_MARKS = re.compile(r"[^\w-]|(?<!\d)-|-(?!\d)")


def revised(address: str, text: str) -> str | None:
    """The address with the door, the flat or the city that the text gives, if the text is nothing else."""
    if len(text) > _LONGEST_PIECE:
        return None
    if flat := WORDS["flat"].fullmatch(WORDS["around_piece"].sub("", half_width(text)).strip(" ,.!")):
        return _with_western_flat(address, flat[0])
    piece = _MARKS.sub("", WORDS["around_piece"].sub("", normalise(half_width(text)))).upper()
    if WORDS["area_piece"].fullmatch(piece):
        return None if piece[-1] in address else piece + address
    if _FLAT.fullmatch(piece):
        return f"{_HELD_FLAT.sub('', address)} {piece}"
    if _ROOM.fullmatch(piece) and piece != text.strip() and (held := _HELD_ROOM.search(address)):
        return address[: held.start()] + piece + address[held.end() :]
    doors = _DOORS.fullmatch(piece)
    return _with_doors(address, piece, doors["room"]) if doors else None


def _with_western_flat(address: str, flat: str) -> str:
    """In place of its like, or else after the street."""
    word = flat.split()[0].casefold()
    if held := next((old for old in WORDS["flat"].finditer(address) if old[0].casefold().startswith(word)), None):
        return address[: held.start()] + flat + address[held.end() :]
    street, comma, rest = address.partition(",")
    return f"{street}, {flat}{comma}{rest}"


def _with_doors(address: str, piece: str, new_room: str | None) -> str:
    street, room = re.split(r"( ?[\d-]{0,12})$", address, maxsplit=1)[:2]
    if room.strip().isdigit() and not _DOOR.search(street):
        # These digits are the house number, typed without its word.
        street, room = address + _HOUSE_UNIT, ""
    for number, unit in _DOOR.findall(piece):
        if held := [door for door in _DOOR.finditer(street) if door[2] == unit]:
            street = street[: held[-1].start()] + number + street[held[-1].end(1) :]
        else:
            street, room = street + number + unit, "" if WORDS["room_unit"].fullmatch(unit) else room
    return street + (new_room or room)
