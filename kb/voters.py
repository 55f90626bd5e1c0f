"""The texts that speak for an entry in the vote."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from kb.entry import Entry
from kb.text import has_chinese, normalise
from kb.words import Thesaurus

HEADING_MARK = " › "
_SENTENCE_END = re.compile(r"(?<=[。！？；])|(?<=[.!?;])\s+|\n+")
_ADDRESS = re.compile(r"https?://[!-~]+")
# Further into an answer come details, which would blur what it is about.
_ANSWER_CHARACTERS = 400


def voters(entry: Entry, thesaurus: Thesaurus) -> list[str]:
    """An FAQ entry's phrasings, keywords and answers; a passage's headings, and each sentence under its heading."""
    if entry.is_passage:
        heading = entry.question.rpartition(HEADING_MARK)[2]
        said = [f"{heading} {sentence}" for sentence in sentences(entry.answer)]
        texts = [*entry.phrasings, heading, *entry.keywords, *said]
    else:
        answers = [_ADDRESS.sub(" ", answer)[:_ANSWER_CHARACTERS] for answer in (entry.answer, entry.answer_en)]
        texts = [*entry.phrasings, *entry.keywords, *answers]
    standard = (thesaurus.standardise(text.replace("_", " ")) for text in texts)
    return list(dict.fromkeys(filter(None, standard))) or [entry.question]


def bystanders(entries: Sequence[Entry]) -> list[str]:
    """The texts that speak for no entry. In a language that the FAQ lacks, they would win by their wording alone."""
    languages = {has_chinese(text) for entry in entries for text in entry.phrasings}
    return [text for text in _all_bystanders() if has_chinese(text) in languages]


@cache
def _all_bystanders() -> list[str]:
    lines = files("kb").joinpath("bystanders.txt").read_text(encoding="utf-8").splitlines()
    return [normalise(line) for line in lines if not line.startswith("#")]


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
