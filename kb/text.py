"""One spelling for texts that people would call the same."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

HAN = "\u3400-\u9fff\U00020000-\U0003134f"
_CHINESE = re.compile(f"[{HAN}]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff\U000e0000-\U000e007f]")
_EMOJI = re.compile("[\u20e3\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ud800-\udfff\x00-\x1f]")
_QUOTES = str.maketrans("‘’“”‐‑–−", "''\"\"----")
# A number's sign: <80kg, -5℃ and 5%, but not the dash in QH-200 or 3-5.
SIGN = re.compile(r"[<>≤≥≦≧≠±](?=[= ¥$-]*\d)|(?<=[<>])=(?=[ ¥$-]*\d)|(?<![a-z\d-])-(?=\d)|(?<=\d)%")
# Marks that change a meaning stay: signs, the point in 1.5, and the plus in S24+.
_MARKS = re.compile(rf"(?:(?=[\W_])(?!{SIGN.pattern}|(?<=\d)\.(?=\d)|(?<=[a-z\d+])\+)[\W_])+")


# One message is normalised by the matcher, the reader and the router in turn.
@lru_cache(maxsize=1024)
def normalise(text: str) -> str:
    """Half-width, lower-case, simplified script, no emoji, single spaces. Punctuation stays."""
    text = _INVISIBLE.sub("", _EMOJI.sub(" ", text))
    text = unicodedata.normalize("NFKC", text).casefold().translate(_QUOTES)
    if has_chinese(text):
        text = _simplifier()(text)
    return " ".join(text.split())


@lru_cache(maxsize=1024)
def phrasing_key(text: str) -> str:
    """Equal for two phrasings that differ only in form, spacing or punctuation."""
    return squeeze(normalise(text)) or text.strip()


def squeeze(normalised: str) -> str:
    return _MARKS.sub("", normalised)


def has_chinese(text: str) -> bool:
    return _CHINESE.search(text) is not None


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


def word_list_pattern(words: Iterable[str]) -> re.Pattern[str]:
    """Finds the longest of the words: an English one, whole or with an s, as group 1, and a Chinese one as group 2."""
    words = sorted(words, key=len, reverse=True)
    english, chinese = ([word for word in words if word.isascii() == latin] for latin in (True, False))
    # One look at a character then rules out all the words.
    firsts = "".join(sorted({word[0] for word in chinese}))
    return re.compile(f"(?=[a-z])(?<![a-z])({'|'.join(english)})s?(?![a-z])|(?=[{firsts}])({'|'.join(chinese)})")
