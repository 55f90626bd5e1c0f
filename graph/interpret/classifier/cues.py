"""Classes of words in a message, with what the customer denies taken out."""

import re
import tomllib
from functools import cache
from importlib.resources import files

DENIED = "¬"

# "不退款就投诉" and "能不能退" deny nothing, so a lone 不 is not enough.
_DENIAL = re.compile(
    r"""
    (?:(?<!是)不是|(?<!用)不用|(?<![需要])不需?要|(?<!想)不想|没说|没有?[想要]|没打算|不打算|无需|不必|先不|暂不
    |(?<![特区分])别|谁说我?|(?:(?<=我)|(?<=我[又可并])|(?<=从)|(?<=从来))没有?(?=让|申请|叫|提))
    (?:[要想找转来说叫让提过]|给我|帮我|申请|你们?)*
    (?:退[款货钱]|换货|取消(?:订单)?|人工(?:客服)?|真人|投诉|举报|起诉|报警|催[单你]?|改地址|开?发票)
    |没让你们?退|(?<=我)不退[款货钱]?(?=[,。 ])|退什么[款货钱]
    |(?:没有?|(?<!是)不是)(?:被盗|被骗|受伤|伤到人?)
    |\b(?:don't|dont|didn't|didnt|not|no|never)
    \ (?:(?:want(?:ed)?|need|ask(?:ing|ed)?|request(?:ed)?|looking|trying|for|to|an?|speak|talk|with|real|going)\ )+
    (?:refund|return|exchange|cancel|human|person|agent|complain|complaint|sue)\b
    """,
    re.VERBOSE,
)
# What gets sent when the input method was off. None of these is an English word.
_PINYIN = {
    "zhuan ren gong": "转人工",
    "ren gong ke fu": "人工客服",
    "ren gong": "人工",
    "tui kuan": "退款",
    "tui huo": "退货",
    "huan huo": "换货",
    "qu xiao": "取消",
    "ding dan": "订单",
    "tou su": "投诉",
    "kuai di": "快递",
    "wu liu": "物流",
    "fa huo": "发货",
    "fa piao": "发票",
    "wo yao": "我要",
    "zen me": "怎么",
    "ni hao": "你好",
    "zai ma": "在吗",
    "xie xie": "谢谢",
}
_SPELLED = re.compile("|".join(f"({letters.replace(' ', ' ?')})" for letters in _PINYIN))
_ALL_SPELLED = re.compile(f"(?<![a-z])(?:(?:{_SPELLED.pattern}) ?)+(?![a-z])")


def without_pinyin(plain: str) -> str:
    """The few words that decide where a message goes, put back into Chinese."""
    words = list(_PINYIN.values())
    return _ALL_SPELLED.sub(
        lambda run: "".join(words[(word.lastindex or 1) - 1] for word in _SPELLED.finditer(run[0])), plain
    )


def without_denials(plain: str) -> str:
    """Each "not a refund" or "no need for a person" becomes one mark."""
    return _DENIAL.sub(DENIED, plain)


def cues_in(affirmed: str) -> list[str]:
    return [name for name, pattern in _patterns().items() if pattern.search(affirmed)]


def has_cue(name: str, affirmed: str) -> bool:
    return _patterns()[name].search(affirmed) is not None


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    source = (files(__package__) / "data" / "cues.toml").read_text(encoding="utf-8")
    return {name: re.compile(pattern, re.VERBOSE) for name, pattern in tomllib.loads(source).items()}
