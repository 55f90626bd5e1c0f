"""What a question denies."""

import re
from typing import NamedTuple

from kb.content import content_units
from kb.contrast.numbers import without_numbers
from kb.prefilter import prefiltered
from kb.text import HAN

# These hold a negative and deny nothing: 能不能, a closing 不, a doubting 不包邮吗, and set phrases.
_NO_DENIAL = prefiltered(
    rf"([{HAN}]{{1,2}})[不没](?=\1)|(?:不|没有?)(?=[啊呀呢亲]*(?:\W|$))|不是(?=[^,]*[吗嘛么])"
    r"|^(?:你们家?|这个)?(?:不能|不可以|不支持|没有?|不)(?=(?:(?!能|可以|会|要|也|就|的|行)\w){1,6}[吗嘛么]\W*$)"
    r"|不(?:好意思|错|过|然|知道?|小心|管|锈|粘|同|少|清楚|懂)|差不多|要不|非常|无(?:论|理由|线|门槛)|未来|or not"
)
_NEGATIVE = prefiltered(
    # In 连不上 and 用不了 the verb comes first.
    rf"(?![以能要我你们也就都还么会想果是的])(?P<verb>[{HAN}])不(?:[了到上进开出动起下掉]|成功)(?![货单门票库机发])"
    r"|无法|没法|没办法|禁止|[不没未无非勿]"
    r"|(?<![a-z])(?:not|no|never|without|cannot|unable|(?:ca|do|does|did|is|was|wo|has|have|are)n'?t|un(?=[a-z]+ed))"
    r"(?:(?<=un)|(?![a-z]))"
)
_LIGHT_VERB = re.compile("^(?:能|可以)?(?:用|再|适合|建议|允许)(?=..)")
_CLAUSE_END = re.compile(r"[,.;?!。]")
# These say that something does not work, with no negative.
_FAILURE = prefiltered("失[败灵效]|故障|异常|[坏忘丢漏少缺错断卡]|fail|broke|forgot|lost|missing|wrong|declin|error")


class Polarity(NamedTuple):
    # Characters, and the stems of other words.
    denied: frozenset[str]
    affirmed: frozenset[str]
    negative: bool

    def opposes(self, other: "Polarity") -> bool:
        """Whether one denies what the other, which denies nothing, speaks of."""
        return any(one.denied & two.affirmed and not two.negative for one, two in ((self, other), (other, self)))

    def mirrors(self, other: "Polarity") -> bool:
        """Whether the two say nearly the same words, and deny different ones."""
        if self.denied & other.denied or not (self.denied & other.affirmed or other.denied & self.affirmed):
            return False
        mine, theirs = self.denied | self.affirmed, other.denied | other.affirmed
        return len(mine) > 2 and len(mine & theirs) >= 0.8 * len(mine | theirs)

    def agrees(self, other: "Polarity") -> bool:
        return bool(self.denied & other.denied) if self.denied else not other.negative


def polarity(text: str) -> Polarity:
    """Of a normalised text."""
    text = _NO_DENIAL.sub("", without_numbers(text))
    denied: set[str] = set()
    negatives = list(_NEGATIVE.finditer(text))
    for found in negatives:
        scope = content_units(_LIGHT_VERB.sub("", _CLAUSE_END.split(text[found.end() :], maxsplit=1)[0]))
        if found["verb"] and (verb := content_units(found["verb"])):
            denied.update(verb)
        elif scope:
            denied.update(scope[: 1 if scope[0].isascii() else 2])
        else:
            denied.update(content_units(text[: found.start()])[-2:])
    said = content_units(_NEGATIVE.sub(lambda found: f" {found['verb'] or ''} ", text))
    return Polarity(frozenset(denied), frozenset(said) - denied, bool(negatives or _FAILURE.search(text)))
