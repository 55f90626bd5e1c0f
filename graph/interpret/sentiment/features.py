"""What the sentiment model sees of a message: its words, and signs that stand for whole classes of them."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from graph.lang.patterns import Patterns
from kb.prefilter import PatternSet
from kb.text import HAN, normalise

_WORDS = Patterns("sentiment.toml")
_FEELINGS = ("abuse", "rage", "threat", "displeased", "pleased", "warm")
_MANNERS = (
    "impatient",
    "ironic",
    "confronting",
    "wearied",
    "heated",
    "asking",
    "courteous",
    "angry_face",
    "sad_face",
    "glad_face",
)
_NAMED = {
    f"{name} {language}": (name, pattern)
    for name in ("harmless", *_FEELINGS, *_MANNERS)
    for language, pattern in enumerate(_WORDS.by_language(name))
}
_CLASSES = PatternSet({key: pattern for key, (_, pattern) in _NAMED.items()})
_UPSET = frozenset(("abuse", "rage", "threat", "displeased", "impatient", "confronting", "wearied"))
_DENYING = _WORDS.compile("<<denying>>$")
_TOKEN = re.compile(rf"[{HAN}?!]|[a-z]+(?:'[a-z]+)?")
# A space ends a clause only between Chinese characters.
_CLAUSE = re.compile(r"(?:[^,.;!?。 ]|(?<=[\x00-\x7f]) | (?=[\x00-\x7f]))+[,.;!?。]*")
_LOUD = re.compile(r"[!！][!?！？]|[?？][!！]|\b[A-Z']{2,}\W+[A-Z']{2,}\W+[A-Z']{2,}\b")
_FACES = {
    "angry_face": frozenset("😡🤬😠💢🖕👿"),
    "sad_face": frozenset("😞😢😭😒🙄😤👎💔☹🙁😔😩😫😑😣😖😕😟"),
    "glad_face": frozenset("😊😄😁😃😀👍❤🥰😍🎉💕👏😘🤩💯🌹"),
}
# A longer text is read by its two ends.
_END_CHARS = 150
_DENIAL_CHARS = 40
_SIGN_VALUE = 0.4
NO_FEELING = "<no feeling>"
DENIED = "<denied>"
ANGER = frozenset(("<abuse>", "<rage>", "<threat>", "<shouting>"))


def features(text: str) -> dict[str, float]:
    """Wording weighs the same in all, however long it is. A sign keeps its weight in any text."""
    if len(text) > 2 * _END_CHARS:
        text = f"{text[:_END_CHARS]}. {text[-_END_CHARS:]}"
    words = normalise(text)
    if "harmless" in (classes := _classes(words)):
        words = _WORDS["harmless"].sub("_", words)
        classes = _classes(words)
    tokens = _TOKEN.findall(words)
    wording = [*tokens, *map(" ".join, pairwise(["^", *tokens, "$"]))] if tokens else []
    found = dict.fromkeys(wording, 1 / math.sqrt(len(wording) or 1))

    feelings = [sign for name in _FEELINGS if name in classes for sign in _uses(name, classes[name], words)]
    signs = [*feelings, *(name for name in _MANNERS if name in classes), "any text"]
    signs += [name for name, emoji in _FACES.items() if not emoji.isdisjoint(text)]
    if _LOUD.search(text):
        # Marks and capitals turn displeasure into anger. Without it they are haste or joy.
        signs.append("loud" if _UPSET.isdisjoint(signs) else "shouting")
    if not feelings and classes.keys().isdisjoint(("impatient", "ironic")):
        found[NO_FEELING] = _SIGN_VALUE
    # A face says more alone than beside words.
    return found | {f"<{sign}>": _SIGN_VALUE if tokens else 1 for sign in signs}


def _classes(words: str) -> dict[str, re.Pattern[str]]:
    """Those that occur, each with a pattern that finds it."""
    return dict(_NAMED[key] for key in sorted(_CLASSES.matching(words)))


def _uses(name: str, pattern: re.Pattern[str], words: str) -> Iterator[str]:
    """Each word of a class is meant, denied, only supposed, or outweighed by what follows."""
    for part in _CLAUSE.finditer(words):
        clause = part[0]
        for word in pattern.finditer(clause):
            if name in ("pleased", "displeased", "warm") and _WORDS["supposing"].search(clause):
                yield "supposed"
            elif _DENYING.search(clause[max(word.start() - _DENIAL_CHARS, 0) : word.start()]):
                yield "displeased" if name in ("pleased", "warm") else "denied"
            elif _WORDS["turning"].search(words, part.start() + word.end()):
                yield "outweighed"
            else:
                yield name
