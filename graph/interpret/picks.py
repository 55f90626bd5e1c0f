"""Which of the choices, or of their own orders, a customer means when they type instead of tapping."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from graph.interpret.acts import is_thumbs_up
from graph.interpret.courtesy import core_of
from graph.interpret.message import ParsedMessage
from graph.interpret.phrases import PHRASES
from graph.reading import Act
from kb.text import HAN, has_chinese, normalise, phrasing_key

_PLACES = 5
_BY_PLACE = PHRASES.compile(
    "<<around_place>>*(?:" + "|".join(f"(<<place_{n}>>)" for n in range(1, _PLACES + 1)) + ")<<around_place>>*"
)
_AGREEMENT = PHRASES.compile("(?:<<agreement>>|<<around_agreement>>)+")
_LONGEST_AGREEMENT = 30
_WORD = re.compile(rf"[{HAN}]|[a-z\d']+")
_LATIN_NAME = re.compile(r"[a-z][a-z\d-]{2,}[a-rt-z\d]|[a-z]{3,}(?=s\b)|[a-z]+\d+")


def agrees(message: ParsedMessage) -> bool:
    if message.only_courtesy:
        return is_thumbs_up(message.text) and message.reading.act is not Act.FAILED
    return is_agreement(message.text)


def is_agreement(text: str) -> bool:
    key = phrasing_key(text)
    if text.endswith(("?", "？")) or len(key) > _LONGEST_AGREEMENT:
        return False
    return bool(_AGREEMENT.fullmatch(key) and PHRASES["agreement"].search(key))


def echoes(message: ParsedMessage, offer: str) -> bool:
    """Whether it takes an offer up in the offer's own words, as "then return it" does "I want to return an item"."""
    words = set(_WORD.findall(PHRASES["around_echo"].sub(" ", message.short)))
    if message.only_courtesy or not words or message.reading.question or message.reading.act is Act.FAILED:
        return False
    return words <= set(_WORD.findall(normalise(offer)))


def by_text(text: str, choices: Sequence[str]) -> int | None:
    key = phrasing_key(text) if choices else ""
    return next((index for index, choice in enumerate(choices) if phrasing_key(core_of(choice).text) == key), None)


def by_place(text: str, count: int) -> int | None:
    found = _BY_PLACE.fullmatch(phrasing_key(text)) if count and len(text) <= _LONGEST_AGREEMENT else None
    return found.lastindex - 1 if found and found.lastindex and found.lastindex <= count else None


def by_goods(text: str, titles: Mapping[str, str]) -> str | None:
    """The one order whose goods the text names best. `titles` is by order, newest first."""
    if titles and PHRASES["latest"].fullmatch(phrasing_key(text)):
        return next(iter(titles))
    text = PHRASES["no_goods"].sub(" ", PHRASES["ruled_out"].sub(" ", normalise(text)[:400]))
    scores = {order: _likeness(text, normalise(title)) for order, title in titles.items()}
    best = [order for order, score in scores.items() if score and score == max(scores.values())]
    return best[0] if len(best) == 1 else None


def shared_name(text: str, title: str) -> str:
    """What the text calls the goods by, if anything. A Chinese name's last character says what the thing is."""
    block = SequenceMatcher(None, text, title, autojunk=False).find_longest_match()
    chinese = "".join(filter(has_chinese, text[block.a : block.a + block.size]))
    names = [
        *(word for word in _LATIN_NAME.findall(title) if word in _LATIN_NAME.findall(text)),
        *(last for last in PHRASES["kind_of_goods"].findall(title) if last in text),
        chinese if len(chinese) > 1 else "",
    ]
    return max(names, key=len)


def _likeness(text: str, title: str) -> int:
    words = set(_LATIN_NAME.findall(title)) & set(_LATIN_NAME.findall(text))
    return 2 * len(words) + sum(map(has_chinese, shared_name(text, _LATIN_NAME.sub(" ", title))))
