"""Closes a text over the facts that are not known, so that 不客气，{customer.name}！ gives a guest 不客气！

Only names, labels and punctuation are left out. A clause stays, and says that its fact is not known: without "if you
spend over {fields.limit}", the rest of that sentence would be a promise.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from graph.lang.catalogue import PLACEHOLDER
from kb.notes import load_catalogue
from kb.text import has_chinese

NAME = "customer.name"

# Marks for the customer's name, for another fact, and for where a sentence has lost its start.
_NAME, _FACT, _START = "\ue000", "\ue001", "\ue002"
_BLANK = f"[{_NAME}{_FACT}]"
_SPACE = r"[ \t\u3000]*+"
_PAUSE, _STOP = "，,、；;：:", "。.！!？?～~…"
_CLAUSE_END = rf"(?={_SPACE}(?:[{_PAUSE}{_STOP})）\n]|$))"
_CLAUSE_START = rf"(?:^|(?<=[{_PAUSE}{_STOP}\n]))"
_WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def closed_over(words: str, is_missing: Callable[[str], bool]) -> str:
    """The other placeholders stay. It sees no value, so what a customer typed is never changed."""
    marked = PLACEHOLDER.sub(
        lambda found: found[0] if not is_missing(found[1]) else _NAME if found[1] == NAME else _FACT, words
    )
    return words if marked == words else _closed(marked)


@lru_cache(1024)
def _closed(marked: str) -> str:
    own = load_catalogue(__package__, f"{'zh' if has_chinese(marked) else 'en'}/blanks.yaml")
    text = marked
    for pattern, instead in (
        # What only dresses the fact goes with it.
        (rf"\[([^\[\]]*)\]\([^()]*{_BLANK}[^()]*\)", r"\1"),
        (rf"(?:\*\*|[“\"「《‘【\[])({_BLANK})(?:\*\*|[”\"」》’】\]])", r"\1"),
        (rf"[#@]({_BLANK})", r"\1"),
        (rf"({_BLANK}){_SPACE}(?:{own['title_after']})", r"\1"),
        (rf"(?:(?:{own['title_before']}){_SPACE})+({_BLANK})(?:{_CLAUSE_END}|(?={own['greets']}))", r"\1"),
        # Where the sentence needs a word.
        (rf"(?P<word>{own['is']}){_SPACE}{_BLANK}(?:{_SPACE}(?:{own['unit']}))?{_CLAUSE_END}", own["is_unknown"]),
        (rf"{_NAME}{_SPACE}(?:{own['owns']})", _START + own["your"]),
        (rf"((?:{own['names']}){_SPACE}){_BLANK}", rf"\1{own['unknown']}"),
        (rf"((?:{own['leads_to']}){_SPACE}){_NAME}", rf"\1{own['you']}"),
        (rf"((?:{own['leads_to']}){_SPACE}){_FACT}", rf"\1{own['unknown']}"),
        (rf"{_FACT}(?={_SPACE}(?:{own['unit']}))", own["unknown"]),
        (rf"{_FACT}{_SPACE}(?:{own['owns']})", _FACT),
        (rf"{_SPACE}[(（](?:{_SPACE}{_BLANK}{_SPACE}[{_PAUSE}/]?)+[)）]", _FACT),
    ):
        text = re.sub(pattern, instead, text, flags=re.IGNORECASE)
    # A label with nothing after it. Where that is all there is, it is better than an empty reply.
    label = (
        rf"(?:{_CLAUSE_START}|(?<=[(（]))({_SPACE})[^{_PAUSE}{_STOP}(（{{}}\n]{{1,24}}[:：]{_SPACE}{_FACT}{_CLAUSE_END}"
    )
    bare = _without_blanks(re.sub(rf"{_SPACE}[(（]{_FACT}[)）]", _FACT, re.sub(label, rf"\1{_FACT}", text)))
    return (
        bare
        if re.search(r"\w", bare)
        else _without_blanks(re.sub(f"(?<=[:：])({_SPACE}){_FACT}", rf"\1{own['unknown']}", text))
    )


def _without_blanks(text: str) -> str:
    gap = rf"{_SPACE}{_BLANK}(?:{_SPACE}[{_PAUSE}/]?{_SPACE}{_BLANK})*{_SPACE}"
    for pattern, instead in (
        (rf"(?m)^{_SPACE}(?:[-*•·]|\d+[.、]){gap}[{_STOP}]*$", ""),
        # At the start of a sentence or of a bracket, the mark after it goes. Elsewhere, the pause before it does.
        (rf"(?m)^{gap}[{_PAUSE}{_STOP}{_NAME}{_FACT} \t]*", _START),
        (rf"(?<=[{_STOP}])({_SPACE}){gap}[{_PAUSE}{_STOP}{_NAME}{_FACT} \t]*", rf"\1{_START}"),
        (rf"(?<=[(（]){gap}[{_PAUSE}]?{_SPACE}", ""),
        (rf"[，,]?{gap}(?=[-—–] |[:;]-?[)D])", " "),
        (rf"{_SPACE}[{_PAUSE}—–]?{gap}(?=[{_PAUSE}{_STOP})）])", ""),
        (rf"(?m)[，,、]?{gap}$", ""),
    ):
        text = re.sub(pattern, instead, text)
    text = re.sub(gap, _joint, text)
    text = re.sub(rf"(?m)(^|[{_STOP}]{_SPACE}){_START}+([a-z])", lambda found: found[1] + found[2].upper(), text)
    return re.sub(r"\n{2,}", "\n", text.replace(_START, "")).strip()


def _joint(gap: re.Match[str]) -> str:
    """One space where there was any, except between Chinese words."""
    before, after = gap.string[: gap.start()][-1:], gap.string[gap.end() :][:1]
    is_chinese = _WIDE.match(before) and _WIDE.match(after)
    return " " if not is_chinese and re.search(r"\s", gap[0]) else ""
