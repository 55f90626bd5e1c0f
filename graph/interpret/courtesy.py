"""Sets aside what changes nothing in a message's meaning: greetings, thanks, apologies, emoji and links."""

import re
from functools import lru_cache
from typing import NamedTuple

from graph.interpret.phrases import PHRASES
from kb.prefilter import prefiltered

LONGEST = 4000

_LINK = prefiltered(
    r"(?i)(?:https?://|(?<![\w@.])www\.|(?<![a-z\d@.-])(?:[a-z\d-]{1,40}\.){1,4}(?:com|cn|net|org|io|co|me|cc)/)"
    # Chinese after a link is the customer's, unless it is plainly a parameter or a part of the path.
    r"(?:[!-~]|(?<==)[\u4e00-\u9fff]+|(?<=/)[\u4e00-\u9fff]+(?=[/.][!-~\u4e00-\u9fff]|\?\w+=))*(?<![.,;!?)])"
)
# Pictures, and the marks that stand for them: a chat app's [name], or a face made of punctuation.
_EMOJI = re.compile(
    "(?:[\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\u200d\u20e3\ufe0f\U000e0020-\U000e007f]"
    r"|\[[\u4e00-\u9fff]{1,3}\]|(?<!\w)[:;]-?[)(D](?!\w)|\^_*\^)+"
)
_QUOTED = r'“[^”]{1,200}”|「[^」]{1,200}」|"[^"]{1,200}"'
_MARKS = ",，.。!！?？;；:：、~～…\n "
_MARK = f"[{re.escape(_MARKS)}]"
_ANY = "(?:<<courtesy_greeting>>|<<courtesy_thanks>>|<<courtesy_apology>>)"
# English words have spaces between them, so there only punctuation ends a clause.
_CLAUSE_START = r"(?:^|(?<=[,，.。!！?？;；~～\n])|(?<=[,.!?;]\ )|(?<=[^a-z]\ )|(?<=\ )(?=<<han>>))"
_CLAUSE_END = rf"(?:\ *[,，.。!！?？;；~～…\n]{_MARK}*|\ +(?![a-z])|(?<![a-z])\ +|$)"
_COURTESY = PHRASES.compile(
    rf"""(?P<kept>{_QUOTED}|<<not_a_courtesy>>)
    |{_CLAUSE_START}(?:{_ANY}|<<courtesy_clause>>)(?:\ ?{_ANY}){{0,3}}{_CLAUSE_END}
    |^{_ANY}{_MARK}*|{_ANY}{_MARK}*$"""
)
_SPACES = re.compile(r"[^\S\n]+")
_MOST_LAYERS = 4


class Core(NamedTuple):
    """What is left of a message to read."""

    text: str
    # Nothing else was said, so `text` is the courtesies themselves.
    only_courtesy: bool
    had_link: bool


@lru_cache(maxsize=4096)
def core_of(text: str) -> Core:
    typed = text[:LONGEST].encode(errors="ignore").decode()
    unlinked = _trimmed(_without(_LINK, typed)) if _LINK.search(typed) else typed.strip()
    core = _trimmed(_without(_EMOJI, unlinked))
    for _ in range(_MOST_LAYERS):
        before, core = core, _trimmed(_COURTESY.sub(lambda found: found["kept"] or "", core))
        if core == before:
            break
    said = any(character.isalnum() for character in core)
    return Core(core if said else unlinked, not said, unlinked != typed.strip())


def _without(pattern: re.Pattern[str], text: str) -> str:
    def gap(found: re.Match[str]) -> str:
        """Words in Latin letters must not run together."""
        beside = text[max(0, found.start() - 1) : found.start()] + text[found.end() : found.end() + 1]
        return " " * (len(beside) == 2 and beside.isascii() and beside.isalnum())

    return _SPACES.sub(" ", pattern.sub(gap, text))


def _trimmed(text: str) -> str:
    """A closing question mark means something. No other mark at either end does."""
    text = text.lstrip(_MARKS)
    body = text.rstrip(_MARKS)
    ending = text[len(body) :][:1]
    return body + ending if ending and ending in "?？" else body
