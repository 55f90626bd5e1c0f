"""The texts that speak for an entry in the vote."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from kb.entry import Entry
from kb.text import has_chinese, normalise
from kb.topics import library
from kb.words import Thesaurus

HEADING_MARK = " › "
_SENTENCE_END = re.compile(r"(?<=[。！？；])|(?<=[.!?;])\s+|\n+")
_ADDRESS = re.compile(r"https?://[!-~]+")
# Further into an answer come details, which would blur what it is about.
_ANSWER_CHARACTERS = 400
_ANSWER_WEIGHT = 0.4
_LENT = 3


def voters(entry: Entry, thesaurus: Thesaurus) -> dict[str, float]:
    """An FAQ entry's phrasings, keywords and answers; a passage's headings, and each sentence under its heading.

    With each text goes how much it says of the entry's topic.
    """
    if entry.is_passage:
        heading = entry.question.rpartition(HEADING_MARK)[2]
        asked = [*entry.phrasings, heading, *entry.keywords]
        said = [f"{heading} {sentence}" for sentence in sentences(entry.answer)]
    else:
        asked = [*entry.phrasings, *entry.keywords]
        said = [_ADDRESS.sub(" ", answer)[:_ANSWER_CHARACTERS] for answer in (entry.answer, entry.answer_en)]
    # The lead may know of a topic that none of the entry's own texts shows.
    asked += [text for topic in entry.topics or () if topic in library() for text in library()[topic].phrasings[:_LENT]]
    weights: dict[str, float] = {}
    for texts, weight in ((asked, 1.0), (said, _ANSWER_WEIGHT)):
        for text in filter(None, (thesaurus.standardise(text.replace("_", " ")) for text in texts)):
            weights.setdefault(text, weight)
    return weights or {entry.question: 1.0}


def off_topic_examples(entries: Sequence[Entry]) -> list[str]:
    """The texts that speak for no entry. In a language that the FAQ lacks, they would win by their wording alone."""
    languages = {has_chinese(text) for entry in entries for text in entry.phrasings}
    return [text for text in _all_off_topic_examples() if has_chinese(text) in languages]


@cache
def _all_off_topic_examples() -> list[str]:
    lines = files("kb").joinpath("off_topic_examples.txt").read_text(encoding="utf-8").splitlines()
    return [normalise(line) for line in lines if not line.startswith("#")]


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
