"""Which of the choices just offered a customer means, when they type instead of tapping."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from graph.values import Choice
from kb.text import HAN, has_chinese, normalise, phrasing_key

_ORDINALS = ("1一", "2二", "3三", "4四", "5五")
_ENGLISH = ("first", "second", "third", "fourth", "fifth")
_BY_PLACE = re.compile(
    rf"(?:就|是|选|要|我要|我选|the)*第?([1-5一二三四五]|{'|'.join(_ENGLISH)})(?:个|单|项|条|笔|one)?(?:订单|order)?[吧啊呀]?"
)
_LATEST = re.compile(
    r"(?:就|是|the|my)*(?:最近|最新|最后|刚刚?[买下拍]|latest|newest|mostrecent|last)(?:[买下的那这一个单笔次订]|one|order)*"
)
_RULED_OUT = re.compile(r"不是[^,。 是]+|\bnot (?:the |my )?\w+")
# A title may end in one of these, which a request has too.
_NO_GOODS = "单子款货票装色号件个品"

# Narrower than an acknowledgement, which takes in "one moment": this yes lets something be done.
_AGREEMENT = re.compile(
    r"(?:确认|确定|提交|同意|可以|没问题|没错|是|对|好|行|嗯|要|办理?|继续|就这样|麻烦了?|谢谢|帮我|请|的|吧|啊|呀|哒|了"
    r"|那就?"
    r"|yes|yeah|yep|y|ok|okay|sure|confirm(?:ed)?|correct|right|please|goahead|goforit|doit|thanks|thankyou|thats)+"
)
_MERE_POLITENESS = re.compile(r"(?:谢谢|请|帮我|那就?|的|吧|啊|呀|哒|了|thanks|thankyou|thats)+")
_LONGEST_AGREEMENT = 30


def agrees(text: str) -> bool:
    key = phrasing_key(text)
    asks = text.rstrip().endswith(("?", "？"))
    return (
        not asks
        and len(key) <= _LONGEST_AGREEMENT
        and bool(_AGREEMENT.fullmatch(key))
        and not _MERE_POLITENESS.fullmatch(key)
    )


def by_text(text: str, choices: Sequence[str]) -> int | None:
    key = phrasing_key(text) if choices else ""
    return next((index for index, choice in enumerate(choices) if phrasing_key(choice) == key), None)


def by_place(text: str, count: int) -> int | None:
    if not (found := _BY_PLACE.fullmatch(phrasing_key(text))):
        return None
    word = found[1]
    index = _ENGLISH.index(word) if word in _ENGLISH else next(i for i, signs in enumerate(_ORDINALS) if word in signs)
    return index if index < count else None


def by_goods(text: str, choices: Sequence[Choice]) -> int | None:
    """The one order card whose goods the text names."""
    text = _RULED_OUT.sub("", normalise(text))
    titles = {index: normalise(choice.order.title) for index, choice in enumerate(choices) if choice.order}
    for names in (_names, _names_the_kind):
        if named := [index for index, title in titles.items() if names(text, title)]:
            return named[0] if len(named) == 1 else None
    return next(iter(titles), None) if _LATEST.fullmatch(phrasing_key(text)) else None


def _names_the_kind(text: str, title: str) -> bool:
    """A Chinese name ends in what the thing is: 白瓷对杯 is a 杯子, and 乌龙茶 is 茶叶."""
    return any(kind not in _NO_GOODS and kind in text for kind in re.findall(f"([{HAN}])(?![{HAN}])", title))


def _names(text: str, title: str) -> bool:
    if set(re.findall(r"[a-z][a-z\d-]{3,}", title)) & set(re.findall(r"[a-z][a-z\d-]{3,}", text)) - {"with", "from"}:
        return True
    block = SequenceMatcher(None, text, title, autojunk=False).find_longest_match()
    shared = text[block.a : block.a + block.size]
    return sum(map(has_chinese, shared)) >= 2
