"""Moves in the conversation that set phrases give away, and marks of how a message leans on others."""

import re
from functools import cache, lru_cache

from graph.interpret.classifier.cues import has_cue
from graph.interpret.classifier.examples import PRAISE, built_in_examples
from graph.interpret.classifier.features import tokens_of
from graph.interpret.phrases import PHRASES
from graph.reading import Act
from kb.text import normalise

DETAIL = "◇"
"""Stands for an entity. Normalising removes this character from what customers type."""

# Where a message holds several, the earlier leads: "ok thanks bye" is a goodbye.
_ACTS = (Act.CANCEL, Act.FAILED, Act.DONT_KNOW, Act.GOODBYE, Act.THANKS, Act.NO, Act.YES, Act.GREETING, Act.ACKNOWLEDGE)
_WORDS = PHRASES.compile("|".join([*(f"(?P<{act.name}><<act_{act}>>)" for act in _ACTS), r"<<particle>>|[\W_]"]))
_FILLER = PHRASES.compile(r"(?:<<filler>>|[\W_])*")
_SCORES = "|".join(f"(?P<is{score}><<score_{score}>>)" for score in range(1, 6))
_RATING = PHRASES.compile(
    rf"""<<rating_opening>>?(?:{_SCORES})\ ?(?P<unit><<rating_unit>>)?
    (?:<<rating_ending>>|[\s,.!。~])*(?P<remark>(?<=[,.!。\ ])\D*)?"""
)
_THUMBS_UP = re.compile("[👍👌🆗✅✔]")


@lru_cache(maxsize=256)
def act_of(normalised: str) -> Act | None:
    """The act of a text that is set phrases from end to end."""
    if PHRASES["either_way"].search(normalised):
        return None
    acts_found: set[str | None] = set()
    position = 0
    while position < len(normalised):
        if not (word := _WORDS.match(normalised, position)):
            return None
        acts_found.add(word.lastgroup)
        position = word.end()
    act = next((act for act in _ACTS if act.name in acts_found), None)
    # "Is that OK?" asks; it does not agree.
    return None if act in (Act.YES, Act.THANKS) and normalised.endswith("?") else act


def could_be_act(normalised: str) -> bool:
    """Whether most of its words are ones that acts are made of. To an embedding, any short text looks like an act."""
    tokens = [token for token in tokens_of(normalised) if token not in "?!"]
    return 2 * sum(token in _words_of_acts() for token in tokens) > len(tokens)


@cache
def _words_of_acts() -> frozenset[str]:
    texts = (text for text, label in built_in_examples() if label.act and label.topic != PRAISE)
    return frozenset(token for text in texts for token in tokens_of(normalise(text))) - {"0"}


def courtesy_act(text: str) -> Act:
    """Of a message that is only courtesies, marks or emoji."""
    normalised = normalise(text)
    if PHRASES["courtesy_thanks"].search(normalised):
        return Act.THANKS
    if PHRASES["courtesy_greeting"].search(normalised) or "?" in normalised:
        return Act.GREETING
    if re.search("[😡😠🤬😤👎💢]", text):
        return Act.FAILED
    if PHRASES["courtesy_apology"].search(normalised) or is_thumbs_up(text) or "🙏" in text:
        return Act.ACKNOWLEDGE
    return Act.GREETING if PHRASES["courtesy_clause"].search(normalised) else Act.SMALL_TALK


def is_thumbs_up(text: str) -> bool:
    return _THUMBS_UP.search(text) is not None


def is_filler(outline: str) -> bool:
    """Whether nothing is said around the details. An outline is a normalised text with `DETAIL` for each."""
    # With `fullmatch` it would try every other way of cutting the text.
    return (filler := _FILLER.match(outline)) is not None and filler.end() == len(outline)


def corrects(outline: str, *, numbers_only: bool) -> bool:
    """Whether the customer owns up to a slip, and gives the details after it or gives nothing else."""
    if DETAIL not in outline:
        return PHRASES["restatement"].match(outline) is not None
    slip = PHRASES["slip"].search(outline) or (PHRASES["replaces_number"].match(outline) if numbers_only else None)
    if slip is None:
        return False
    before = outline[: slip.start()]
    # "The address is wrong, order 123" names an order; it does not correct one.
    if numbers_only and has_cue("address", before):
        return False
    return is_filler(outline) or (DETAIL not in before and is_filler(before))


def says_solved(normalised: str, act: Act | None) -> bool | None:
    if act is Act.FAILED or PHRASES["unsolved"].search(normalised):
        return False
    return True if PHRASES["solved"].search(normalised) and not is_question(normalised) else None


def is_follow_up(normalised: str) -> bool:
    return PHRASES["follow_up"].search(normalised) is not None


def is_question(normalised: str) -> bool:
    return PHRASES["question"].search(normalised) is not None


def rating_in(text: str, normalised: str) -> int | None:
    if stars := re.fullmatch(r"(?:[★⭐🌟]\ufe0f? ?){1,5}☆*", text.strip()):
        return len(re.findall("[★⭐🌟]", stars[0]))
    rated = _RATING.fullmatch(normalised)
    if not rated or (rated["remark"] and not rated["unit"]):
        return None
    return next(score for score in range(1, 6) if rated[f"is{score}"])
