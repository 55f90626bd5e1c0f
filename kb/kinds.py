"""The kinds of goods that an FAQ speaks of, learnt from its questions and categories."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from kb.content import content_runs
from kb.contrast.alternatives import alternatives
from kb.spelling import dictionary_words
from kb.text import HAN, has_chinese
from kb.topics import library
from kb.words import any_of

# Chinese names of goods end in their class: 机 is any machine and 锅 any pan.
_CLASSES = "机器仪锅杯壶灯箱柜床椅桌垫枕鞋靴衣裤裙衫帽袜镜刷笔粉奶茶酒霜膜粮砂琴扇炉煲瓶伞巾毯帘锁秤"
_NAME = re.compile(
    f"[{HAN}]{{1,4}}?(?:[机器]|[{_CLASSES}]+?(?:[机器]|(?![{_CLASSES}])))|[{HAN}]{{0,3}}?(?:电[脑视]|空调|手[表环])"
)
_NO_GOODS = re.compile("[开关死停待随主电整换新旧真样本司危时]机|[邮信开拆外纸整装]箱|[开解上]锁|指示灯|[红绿黄蓝亮]灯")
# A measure, or a model code with its edition, can stand before the name.
_MEASURE = re.compile(r"[a-z\d][a-z\d.+ -]*(?:毫升|升|英?寸|千?克|公?斤|厘?米|瓦|号|代)?")
_LONGEST = 6


class Heading(NamedTuple):
    """An entry's standardised question and category."""

    question: str
    category: str


class Kinds:
    def __init__(self, headings: Sequence[Heading]) -> None:
        kinds = _learn(headings)
        # A short form names its kind, unless two kinds end in it.
        claims = Counter(short for kind in kinds for short in _short_forms(kind, kinds))
        names = {short: kind for kind in kinds for short in _short_forms(kind, kinds) if claims[short] == 1}
        self._kind_of = {kind: kind for kind in kinds} | names
        self._pattern = any_of(self._kind_of)

    def named_in(self, text: str) -> tuple[str, ...]:
        """`text` is standardised."""
        return tuple(dict.fromkeys(self._kind_of[name] for name in self._pattern.findall(text)))

    def without(self, text: str) -> str:
        return self._pattern.sub(" ", text)

    def respell(self, text: str) -> str:
        """Write 炸锅 as 空气炸锅."""
        return self._pattern.sub(lambda found: self._kind_of[found[0]], text)


def goods_in(question: str) -> str:
    """What looks like a kind of goods at the head of a question, whether or not the FAQ knows it."""
    return _goods(_head(question))


def _goods(head: str) -> str:
    found = _NAME.match(head)
    return found[0] if found and not _NO_GOODS.search(found[0]) else ""


def _learn(headings: Sequence[Heading]) -> set[str]:
    """A kind heads a question, and is also its category, or ends as goods do, or heads another question too."""
    kinds = {
        category
        for question, category in headings
        if len(category) > 1 and category in question and (_NAME.fullmatch(category) or not _is_general(category))
    }
    named, unnamed = any_of(kinds), set()
    for question, _ in headings:
        if not named.search(question) and (head := _head(question)):
            if (goods := _goods(head)) and not _is_general(goods):
                kinds.add(goods)
            else:
                unnamed.add((head, _MEASURE.sub("", question)))
    by_start: dict[str, list[str]] = defaultdict(list)
    for head, _ in unnamed:
        by_start[head[:2]].append(head)
    for start, heads in by_start.items():
        if len(heads) > 1 and not (_is_general(start, anywhere=True) or _NO_GOODS.match(start) or alternatives(start)):
            shared = takewhile(lambda column: len(set(column)) == 1, zip(*heads, strict=False))
            kinds.add("".join(column[0] for column in shared)[:_LONGEST])
    return kinds


def _head(question: str) -> str:
    """What a Chinese question speaks of first: 保温杯 in 如何清洗保温杯."""
    head = next((run for run in content_runs(_MEASURE.sub(" ", question)) if len(run) > 1), "")
    while len(head) > 3 and _is_general(head[:2]) and head[2] not in _CLASSES:
        head = head[2:]
    return head if has_chinese(head) else ""


def _short_forms(kind: str, kinds: set[str]) -> Iterable[str]:
    """炸锅 of 空气炸锅 and 水壶 of 电水壶, but not 地机 of 扫地机, which ends 洗地机 too."""
    for start in range(1, len(kind) - 1) if has_chinese(kind) else ():
        short, words = kind[start:], dictionary_words()
        if short in kinds or short in words or (kind[:start] in words and short[1:] not in ("机", "器")):
            yield short


def _is_general(word: str, *, anywhere: bool = False) -> bool:
    """Whether shops of every kind use the word in their headings or, `anywhere`, their customers do."""
    headings, phrasings = _library_texts()
    return word in headings or (anywhere and phrasings.count(word) > 2)


@cache
def _library_texts() -> tuple[str, str]:
    topics = library().values()
    headings = "\n".join(text for topic in topics for text in (*topic.title.values(), *topic.headings))
    return headings.casefold(), "\n".join(text for topic in topics for text in topic.phrasings)
