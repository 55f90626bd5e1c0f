"""Addresses written from the province down to the door, as in Chinese.

Marks such as a street's or a door's only show that there is an address. From there it runs on until something else
begins, so a part that no pattern knows is kept.
"""

import re
from collections.abc import Iterator

from graph.interpret.details.spans import WORDS, Span, after_last, ends_with
from graph.reading import EntityKind

_LONGEST_GAP = 14
_LONGEST_NAME = 16
_LONGEST_TAIL = 80

_MARK = WORDS.compile(r"(?P<region><<region>>)|(?P<area><<area>>)|(?P<street><<street>>)|(?P<door><<door>>)")
_LONG_NUMBER = r"\d{7}|\+\d|\b[A-Z]{1,4}\d{6}|\d{3,4}[\ -]\d{4}[\ -]\d{4}|\b\d{3,6}-\d{7}"
_OTHER = rf"[;!?。~\#\ue000-\ue002](?<!\d\#)|\.(?!\d)|{_LONG_NUMBER}"
_BREAK = WORDS.compile(rf"{_OTHER}|<<opener>>|<<sent_to>>|[,\ ]<<speech>>|<<speech>>[,\ ]")
_LEAD_IN = WORDS.compile(r"<<address_lead_in>>|[,:;!?。、\"“【\]】\ue000-\ue002]|\d{7,}|<<titled_person>>|[a-z]{2}\ ")
_NAMED = WORDS.compile(r"<<sent_to>>[\ :]*$")
_COMPANY = WORDS.compile(r"(?:<<company_form>>|<<loose_company_form>>)<<company_branch>>?$")
_COUNTRY = WORDS.compile(r"(?:<<country>>\ ?|\b\d{3,6}\ ?)$")
_HOUSE = WORDS.compile(r"\ ?[A-Z]?\d{1,4}(?!\d|<<unit>>)")
_PERSON_NEXT = r"<<person>>(?:<<receives>>|[\ ,:(]{0,3}(?:\+?\d{7}|1\d\d[\ -]\d{4}|\ue002|<<phone_name>>))"
_END = WORDS.compile(
    rf"""{_OTHER}|(?P<opener><<opener>>)|<<titled_person>>|<<postcode_name>>
    |(?P<speech><<speech>>)|(?P<pause>[\ ,、]+|$)
    |(?<![^\d\ ,、()]){_PERSON_NEXT}|(?<![^\ ,、(])<<person>>(?!<<hanzi>>|\w)"""
)
_PERSON_AT_DOOR = WORDS.compile(_PERSON_NEXT)
_PERSON_AT_ROOM = WORDS.compile(r"(?:\d|<<room_unit>>)(?P<name><<person>>)$")
_POSTCODE = WORDS.compile(r"[\ ,(]*<<postcode_name>>[\ :]*\d{3,6}(?!\d)\)?")
_LOOSE_END = WORDS.compile(r"(?:[\ ,、:(\"”】\[-]|<<linking>>(?<!<<house_unit>>))+$")


def address_spans(text: str) -> Iterator[Span]:
    floor = 0
    for marks in _runs(text):
        if not (marks := [mark for mark in marks if mark.start() >= floor]):
            continue
        start, end = _start(text, marks, floor), _end(text, marks[-1].end())
        if _is_address(text, marks, start, end):
            floor = end
            yield Span(start, end, EntityKind.ADDRESS)


def without_labels(address: str) -> str:
    """A pasted address may have a label between its district and its street."""
    return " ".join(WORDS["inner_label"].sub(" ", address).split())


def _runs(text: str) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = []
    for mark in _MARK.finditer(text):
        if not runs or not _adjoins(text, runs[-1][-1], mark):
            runs.append([])
        runs[-1].append(mark)
    # A region's name at the end may as well begin a remark, and is left to `_end`.
    for run in runs:
        while run and run[-1].lastgroup == "region":
            run.pop()
    return runs


def _adjoins(text: str, last: re.Match[str], mark: re.Match[str]) -> bool:
    gap = WORDS["inner_label"].sub("", text[last.end() : mark.start()])
    if len(gap) > _LONGEST_GAP or (last.lastgroup == "door" and WORDS["no_door"].match(text, mark.start())):
        return False
    # With the mark's first character, since some words end a run only when no mark follows.
    stop = _BREAK.search(gap + mark[0][0])
    return stop is None or stop.start() >= len(gap)


def _is_address(text: str, marks: list[re.Match[str]], start: int, end: int) -> bool:
    """A street or an estate and one more level, or so many levels that it is no mere place name."""
    levels = [mark.lastgroup for mark in marks]
    areas, goes_on = levels.count("area"), end > marks[-1].end()
    named = ends_with(_NAMED, text, start)
    if "street" not in levels:
        placed = areas + ("region" in levels)
        return (placed >= 2 and "door" in levels) or placed + goes_on >= 4 or (named and areas >= 2 and goes_on)
    numbered = "door" in levels or _HOUSE.match(text, marks[-1].end(), end) is not None
    if numbered or (named and (len(levels) > 1 or (goes_on and marks[0].start() > start))):
        return True
    return areas > 0 and not ends_with(_COMPANY, text, end)


def _start(text: str, marks: list[re.Match[str]], floor: int) -> int:
    first = marks[0].start()
    start = after_last(_LEAD_IN, text, max(floor, first - _LONGEST_NAME), first)
    if marks[0].lastgroup == "region" and (text[first - 1 : first] == " " or marks[1].lastgroup == "area"):
        prefix = _COUNTRY.search(text, start, first)
        return prefix.start() if prefix else first
    if marks[0].lastgroup == "area":
        # A city's name has no space in it.
        start = max(start, text.rfind(" ", start, first) + 1)
    person = WORDS["person"].match(text, start + (text[start] == " "), first)
    start = person.end() if person and text[person.end()] == " " else start
    return first - len(text[start:first].lstrip())


def _end(text: str, at: int) -> int:
    """Takes piece after piece, as spaces and commas part them, while each can belong to an address."""
    end, pause, limit = at, "", min(len(text), at + _LONGEST_TAIL)
    while not _PERSON_AT_DOOR.match(text, at) and (stop := _END.search(text, at, limit)):
        piece = text[at : stop.start()]
        places = [place.end() for place in WORDS["place"].finditer(piece)]
        if stop["speech"]:
            # The sentence began somewhere in this piece, so only what is plainly a place is kept.
            sure = places and (not pause or piece[0].isdigit()) and not (pause and WORDS["no_door"].match(text, at))
            end = at + places[-1] if sure else end
            break
        if piece and pause and not places and stop["opener"] and not WORDS["closing"].match(text, stop.start()):
            break
        if person := _PERSON_AT_ROOM.search(text, at - 1, stop.start()):
            end = max(end, person.start("name"))
            break
        if piece:
            end = at + len(_LOOSE_END.sub("", piece))
        if not (pause := stop["pause"]):
            break
        at = stop.end()
    postcode = _POSTCODE.match(text, end)
    return postcode.end() if postcode else end
