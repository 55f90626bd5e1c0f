"""How a message sounds, from its words, marks and emoji. Faults and courtesies, told calmly, are neutral."""

import re
from collections.abc import Iterator

from graph.lang.patterns import Patterns
from graph.reading import Intent, Reading
from graph.values import Sentiment
from kb.text import normalise

_WORDS = Patterns("sentiment.toml")
_ANY = _WORDS.compile(
    "<<abuse>>|<<rage>>|<<threat>>|<<displeased>>|<<impatient>>|<<pleased>>|<<ironic>>"
    "|<<angry_face>>|<<sad_face>>|<<glad_face>>"
)
_DENIED = _WORDS.compile("<<denying>>$")
_CLAUSE = re.compile(r"[^,.;!?。]+[,.;!?。]*")
# A space ends a clause only between Chinese characters.
_PAUSE = re.compile(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])")
_MARKS = re.compile(r"[!?]{2}")
_CAPITALS = re.compile(r"\b[A-Z']{2,}\W+[A-Z']{2,}\W+[A-Z']{2,}\b")
_FACES = {
    "angry_face": frozenset("😡🤬😠💢🖕👿"),
    "sad_face": frozenset("😞😢😭😒🙄😤👎💔☹🙁😔😩😫😑😣😖😕😟"),
    "glad_face": frozenset("😊😄😁😃😀👍❤🥰😍🎉💕👏😘🤩💯🌹"),
}
# A longer text is read by its two ends.
_END_CHARS = 300
_DENIAL_CHARS = 40
# So many signs of displeasure in one message are anger.
_PILED_UP = 3
# Far too little to act on as a complaint, yet calm messages seldom reach it.
_GRIEVANCE = 0.2


def sentiment_of(text: str, reading: Reading | None = None) -> Sentiment:
    """With its `reading`, the classifier's chances count too. They hear a grievance in wordings that no list has."""
    complains = reading is not None and _complaint_chance(reading) >= _GRIEVANCE
    if len(text) > 2 * _END_CHARS:
        text = f"{text[:_END_CHARS]}. {text[-_END_CHARS:]}"
    words = normalise(text)
    faces = {name for name, emoji in _FACES.items() if not emoji.isdisjoint(text)}
    loud = _MARKS.search(words) or _CAPITALS.search(text)
    if not (faces or loud or complains or _ANY.search(words)):
        return Sentiment.NEUTRAL
    faces |= {name for name in _FACES if _WORDS[name].search(words)}
    words = _WORDS["harmless"].sub("_", words)
    signs = [sign for clause in _CLAUSE.findall(_PAUSE.sub(",", words)) for sign in _signs(clause)]
    if _WORDS["ironic"].search(words):
        signs.append(Sentiment.NEGATIVE)
    shouts = loud and not signs and _WORDS["blaming"].search(words) and not _WORDS["courteous"].search(words)
    if Sentiment.ANGRY in signs or "angry_face" in faces or (shouts and ("!" in words or text.isupper())):
        return Sentiment.ANGRY
    if displeased := signs.count(Sentiment.NEGATIVE) or int(complains and not signs):
        heated = loud or (displeased + complains > 1 and _WORDS["heated"].search(words))
        return Sentiment.ANGRY if heated or displeased >= _PILED_UP else Sentiment.NEGATIVE
    if Sentiment.POSITIVE in signs:
        return Sentiment.POSITIVE
    if "sad_face" in faces:
        return Sentiment.NEGATIVE
    # A smile on a question is good manners.
    return Sentiment.POSITIVE if "glad_face" in faces and not _WORDS["asking"].search(words) else Sentiment.NEUTRAL


def _complaint_chance(reading: Reading) -> float:
    if reading.intent == Intent.COMPLAINT:
        return reading.confidence
    return next((guess.score for guess in reading.runners_up if guess.intent == Intent.COMPLAINT), 0)


def _signs(clause: str) -> Iterator[Sentiment]:
    def denials(name: str) -> list[bool]:
        starts = (found.start() for found in _WORDS[name].finditer(clause))
        return [bool(_DENIED.search(clause[max(start - _DENIAL_CHARS, 0) : start])) for start in starts]

    if anger := denials("abuse") + denials("rage") + denials("threat"):
        # "I am not angry" is a sign too, which the classifier would hear as its opposite.
        yield Sentiment.NEUTRAL if all(anger) else Sentiment.ANGRY
    if _WORDS["impatient"].search(clause):
        yield Sentiment.NEGATIVE
    elif not _WORDS["supposing"].search(clause):
        praise, blame = denials("pleased"), denials("displeased")
        if any(praise) or not all(blame):
            yield Sentiment.NEGATIVE
        elif praise or blame:
            yield Sentiment.POSITIVE if praise else Sentiment.NEUTRAL
