"""Attributes and opposites: asking about one of a set is not asking about another."""

import re
from collections.abc import Set
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from kb.text import word_list_pattern


class Alternative(NamedTuple):
    group: int
    name: str


def alternatives(text: str) -> frozenset[Alternative]:
    """Those that a normalised text names."""
    pattern, meanings = _table()
    return frozenset(meanings[english or chinese] for english, chinese in pattern.findall(text))


def other_alternative(asked: Set[Alternative], in_question: Set[Alternative], anywhere: Set[Alternative]) -> bool:
    """Whether the customer asks about one that the entry never mentions, in place of the one that it asks about."""
    return bool({each.group for each in asked - anywhere} & {each.group for each in in_question - asked})


@cache
def _table() -> tuple[re.Pattern[str], dict[str, Alternative]]:
    groups = files(__package__).joinpath("alternatives.txt").read_text(encoding="utf-8").split("\n\n")
    meanings = {
        word: Alternative(number, line.partition(",")[0])
        for number, group in enumerate(groups)
        for line in group.splitlines()
        if not line.startswith("#")
        for word in line.split(", ")
    }
    return word_list_pattern(meanings), meanings
