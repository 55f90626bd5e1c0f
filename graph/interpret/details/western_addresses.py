"""Addresses written from the house up to the country, as in English. They too run on until something else begins."""

from collections.abc import Iterator

from graph.interpret.details.spans import WORDS, Span
from graph.reading import EntityKind

_MOST_PARTS = 8

_RECOGNISED = WORDS.compile(
    r"""(?<![\w$£€\#.-])(?:
        (?:<<flat>>,?\ (?:<<proper>>(?:\ <<proper>>){0,3},\ )?|<<building>>,?\ ){0,4}<<house_and_street>>
        |(?:<<flat>>,?\ ){2,4}(?=<<proper>>)
        |(?:<<flat>>,?\ )?(?:\d{1,5}[A-Z]?\ <<proper>>|<<building>>|<<flat>>|(?:<<proper>>\ ){1,3}<<street_type>>)
            (?=(?:,?\ (?:<<proper>>|\d{1,4}\b)){1,9}?,?\ <<postcode>>)
    )"""
)
_PHONE = r"\d{7}|\d{3}[\ .-]\d{3,4}[\ .-]\d{4}|0\d{3,4}\ \d{3}"
_WORD = rf"(?!<<english_opener>>|<<speech>>|<<preposition>>|{_PHONE})[\wÀ-ÿ][\wÀ-ÿ'’/-]{{0,24}}"
_PAUSE = r"(?:\.(?=,)|(?P<stop>\.))?(?:,\ ?|\ |(?<=\ ))"
_PART = WORDS.compile(
    rf"""{_PAUSE}(?:(?P<postcode>(?:<<postcode_name>>[\ :]+)?(?:<<postcode>>|\d{{5,6}}(?:-\d{{4}})?\b(?!\ \d)))
    |(?P<known><<flat>>|<<country>>|(?-i:OR|IN|OK|HI|ON)\b|\((?:(?!<<english_opener>>)[a-z\d\ ]){{1,30}}\))
    |(?P<words>(?:(?-i:The)\ )?{_WORD}
        (?:\ (?:<<inside_name>>\ (?=<<proper>>))?(?!<<postcode>>|<<flat>>){_WORD}){{0,4}}))"""
)
_ABBREVIATION = WORDS.compile(r"<<abbreviation>>$")
_SENTENCE_GOES_ON = WORDS.compile(r"\ (?:<<speech>>|(?:<<preposition>>)(?!\ (?:<<english_day>>|\d)))")
_NAMES = WORDS.compile(r"(?:(?:<<capital>>|\d[\w/-]*|<<inside_name>>(?=\ <<capital>>))(?:\ |$))+")


def western_address_spans(text: str) -> Iterator[Span]:
    at = 0
    while match := _RECOGNISED.search(text, at):
        at = _end(text, match.start() + len(match[0].rstrip(", ")))
        yield Span(match.start(), at, EntityKind.ADDRESS)


def _end(text: str, end: int) -> int:
    """After the postcode only a flat or a country can follow."""
    closed = False
    for _ in range(_MOST_PARTS):
        part = _PART.match(text, end)
        if not part or (part["stop"] and not _ABBREVIATION.search(text, max(0, end - 6), end)):
            break
        if words := part["words"]:
            names = _NAMES.match(words)
            if closed or (not names and (part["stop"] or _SENTENCE_GOES_ON.match(text, part.end()))):
                break
            if names and names.end() < len(words):
                return part.start("words") + len(names[0].rstrip())
        end, closed = part.end(), closed or bool(part["postcode"])
    return end
