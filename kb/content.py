"""The words of a question that say what it is about, as against those that only make it a question."""

import re

from kb.grams import RUNS

_STEM = 4
_CHINESE_FILLERS = re.compile(
    "请问|问问|你好|您好|谢谢|[你我他它咱]们?家?|[这那哪][个款种些台里儿边样]?|为什么|为啥|什么|怎么[办样]?|怎样|如何|咋[办整]?|啥|"
    "多少|多久|多(?!功)|几|是否|可以|可不|能否|能够|(?<![智功节性阳])能|需要|应该|支持|有没有|一[下个直般]|已经|时候|"
    "[吗呢啊呀吧嘛么哦哈啦了的得是要会想该在还就都也又很太给把被让跟与或及亲]|有(?!机)|和(?!面)|不(?![粘锈])|没"
)
_ENGLISH_FILLERS = frozenset(
    "a an the this that these those it its i me my we our you your is are was be been am do does did can could will "  # noqa: SIM905
    "would should may have has had what which who when where why how much many to of for in on at with by from and or "
    "if about there any please s t not no get".split()
)


def content_runs(text: str) -> list[str]:
    """Of a normalised text: runs of Chinese characters, and other words, in order."""
    runs: list[str] = []
    for chinese, word in RUNS.findall(text):
        runs += filter(None, _CHINESE_FILLERS.split(chinese)) if chinese else {word} - _ENGLISH_FILLERS
    return runs


def content_units(text: str) -> list[str]:
    """The same as single Chinese characters, and the stems of other words."""
    return [unit for run in content_runs(text) for unit in ([run[:_STEM]] if run.isascii() else run)]
