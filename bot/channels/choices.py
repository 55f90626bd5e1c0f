"""What a reply offers to pick from, and which of it a customer's next message picks."""

import re
import unicodedata
from typing import NamedTuple, get_args

from bot.channels.adapter import Option
from bot.texts import text
from bot.wire.agent import StaffMessage
from graph.values import Choice, Kind, Language

SCORES = (5, 4, 3, 2, 1)
_NUMBER = re.compile(r"[(\[【]?(\d{1,2})[)\]】.。、!]?")
_OPTION_ID = re.compile(r"([1-9]\d{0,8})(\d\d)", re.ASCII)


class NumberedChoice(NamedTuple):
    # What the customer types for it.
    number: int
    label: str
    # What picking it says.
    text: str

    def option(self, position: int) -> Option:
        return Option(f"{position}{self.number:02}", self.label)


def picks_of(reply: StaffMessage, language: Language) -> list[NumberedChoice]:
    if reply.kind is Kind.RATING:
        return [NumberedChoice(score, text(language, f"channels.score.{score}"), str(score)) for score in SCORES]
    choices = [Choice(text=text(language, "channels.back_to_bot"))] if reply.kind is Kind.OFFER else reply.choices
    return [NumberedChoice(number, _label(choice), choice.text) for number, choice in enumerate(choices or (), 1)]


def _label(choice: Choice) -> str:
    order = choice.order
    return " · ".join(filter(None, (order.title, order.status, order.amount, order.order_id))) if order else choice.text


def is_way_back(words: str) -> bool:
    """The widget has a button for leaving the queue, so these words work for as long as the customer waits."""
    return any(words.casefold() == text(one, "channels.back_to_bot").casefold() for one in get_args(Language))


def clicked(option_id: str) -> tuple[int, int] | None:
    """The reply's position and the pick's number. None for a menu that is not ours."""
    found = _OPTION_ID.fullmatch(option_id)
    return (int(found[1]), int(found[2])) if found else None


def typed(words: str, picks: list[NumberedChoice]) -> NumberedChoice | None:
    """A choice's own words come before its place, since a choice may itself be a number."""
    words = unicodedata.normalize("NFKC", words).strip()
    number = _NUMBER.fullmatch(words)
    named = (pick for pick in picks if words in (pick.text, pick.label))
    return next(named, None) or next((pick for pick in picks if number and pick.number == int(number[1])), None)
