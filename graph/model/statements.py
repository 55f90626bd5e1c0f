"""A text cut into statements, each with its words and whether it says yes or no."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from graph.model.figures import Figure, find_figures
from graph.model.numerals import in_digits
from kb.text import HAN, has_chinese, normalise

NOT = "¬"

_SENTENCE_END = re.compile(r"[。!?](?![!-~]*[=/])|;|\.(?: |$)")
# A long lead-in before a colon introduces every case after it, and not just the first.
_LEAD_IN = re.compile(rf"([{HAN}]{{8}}|(?: [a-z]+){{5}}):(?!/)")
_CLAUSE_END = re.compile(
    r"[,且]|:(?![\d/])|(?=但|而(?!且)|即可\w\w|就可以\w\w)"
    r"| (?=(?:but|while|whereas|if|when|unless|once|until|otherwise|so) )"
    r"| and (?=[\d¥$]|(?:not|cannot|\w+n't|do not|we|you|it|the \w+ (?:is|pays)) )"
)
_LIST_MARK = re.compile(r"(?:^|(?<=[\s:：;；。]))[(（]?([1-9])[.、)）](?!\d)", re.MULTILINE)
_COURTESY = re.compile(
    r"[您你]好|亲爱的|^亲$|是这样的?|好的|(?:非常|很|十分)?(?:抱歉|遗憾)|不好意思|对不起|请?您?放心|别[担着][心急]|不[用必]担心|不客气"
    r"|(?:感谢|谢谢)您?的?(?:咨询|理解|支持|耐心|等待|提问|反馈|[和与])*|给您带来的?不便了?|敬?请您?(?:谅解|知悉|理解|留意|注意)|温馨提示"
    r"|希望(?:能|可以)?(?:帮到您|对您有所?帮助)|祝您.{0,4}愉快|(?:如果?|若)?您?还?有(?:其[他它]|任何|别的)+(?:问题|疑问|需要)|如有(?:疑问|需要)"
    r"|(?:欢迎|请|可以?)?随时(?:联系|咨询|告诉|问|找)(?:我们?|客服)?|(?:可以|能)帮您的?吗|根据(?:我们的|本店的?|店铺)?(?:规定|政策)"
    r"|(?:我|已经?)*[为帮]您(?:查询?|看)(?:到|了)*(?:一下)?"
    r"|\b(?:hi|hello|(?:i'm |we're )?sorry(?: for the \w+| about that| to hear that)?|unfortunately|i'm afraid"
    r"|thanks?(?: you)?(?: for (?:asking|your \w+|reaching out))?|(?:good|great) question|no (?:problem|worries)"
    r"|don't worry|(?:i )?hope (?:this|that) helps|(?:please )?let (?:me|us) know|feel free to \w+(?: out| us)?"
    r"|if you (?:have|need) any(?:thing)? ?(?:other|more|further|else)? ?(?:questions|help)?|happy to help"
    r"|is there anything else(?: i can help(?: you)? with)?|please note|have a (?:nice|great|good) day"
    r"|i(?:'ve| have)? (?:checked|looked it up))\b"
)
_CONDITION = re.compile(
    r"^(?:如果?|若|假如|要是|只要|一旦|除非|(?:if|when|unless|once|until|after|before)\b)|^前提|(?:的话|[时后])$"
)
# These turn round the next word or two, as in "非质量问题"; the others turn round their statement.
_NEAR_NOT = re.compile(
    r"并非|不是|不属于|不(?=[满足到超低少高喜想合同])|(?<!除)非(?!常)|未(?!来)|无(?![法需须论理])"
    r"|\bnon-?|\bwithout\b|\bun(?=opened|used|paid|shipped|damaged)|\b(?:below|under)(?= [\d¥$])"
)
_NOT = re.compile(
    r"不(?![过仅但管论锈错少断休])|没有?|除外|无[法需须]|勿|禁止|\b(?:not|no|never|cannot|none|neither|unable)\b|n't\b"
)
_IMPLIED_NOT = re.compile(
    r"缺货|售罄|免[费收]|\b(?:out of|sold out|free|yet to|nothing|excluded"
    r"|un(?:available|changed)|in(?:valid|eligible))\b"
)
_EITHER_WAY = re.compile(r"(.)[不没]\1|是否|能否")
PERMITS = re.compile(r"可以?|能|支持|提供|接受|\b(?:can|may|accept|take|offer|support|ship|deliver|available|safe)\b")
_SAYS_SOMETHING = re.compile(
    rf"{PERMITS.pattern}|[会是有需要须请\d]|承担|免费|包邮|[出付]$|自理"
    r"|\b(?:is|are|will|do|does|have|has|we|i|you)\b"
)
_LIST_ITEM = re.compile(r"(?!but |while |whereas |otherwise|so )[a-z-]+(?: [a-z-]+){0,4}")

_FILLER = re.compile(
    r"我们|你们|咱们|这边|这个|那个|这款|可以|能够|需要|进行|一般|通常|目前|现在|暂时|的话|如果|情况下?|方面|关于|属于|的时候|即可|就行|具体|一下|建议|以及|或者"
    r"|[的了着过吗呢吧啊哦呀哈啦嘛您你我它是在有和与或及就都也还又则由会将要需请把被对从给为于而但且并这那其该此个之很若如等们所可能不没非未无勿]"
)
_ENGLISH_FILLER = """
    a an the and or but if when then so of to in on at by for from with as is are was were be been being am do does
    did have has had it its this that these those there here we our us you your i my me they their he she will would
    can could may might should must not no never cannot n t s ll re ve m d don doesn isn aren won please just also
    only usually normally typically currently now get gets got yes sure about up out any all some which what how
    where who while once unless until after before than more most very simply still yet need needs able
"""
_STOP = frozenset(_ENGLISH_FILLER.split())


@dataclass(frozen=True)
class Statement:
    text: str
    # Statements of one sentence share this.
    sentence: int
    negative: bool
    conditional: bool
    figures: tuple[Figure, ...]
    # Those under a near negation start with NOT.
    words: frozenset[str]
    # Leading clauses with no verb that is known here. They may be its subject, or may stand alone.
    topic: str = ""

    @property
    def chinese(self) -> bool:
        return has_chinese(self.text)

    @cached_property
    def plain_words(self) -> frozenset[str]:
        return frozenset(word.removeprefix(NOT) for word in self.words)

    @cached_property
    def denied_words(self) -> frozenset[str]:
        found = _NOT.search(self.text) if self.negative else None
        return words_of(self.text[found.end() :]) if found else frozenset()


def find_statements(text: str) -> list[Statement]:
    marks = [int(mark) for mark in _LIST_MARK.findall(text)]
    if len(marks) > 1 and marks == list(range(1, len(marks) + 1)):
        text = _LIST_MARK.sub("\n", text)
    lines = (_LEAD_IN.sub(r"\1。", in_digits(normalise(line))) for line in text.splitlines())
    sentences = (sentence for line in lines for sentence in _SENTENCE_END.split(line))
    return [statement for number, sentence in enumerate(sentences) for statement in _statements(sentence, number)]


def words_of(text: str, *, conditional: bool = False) -> frozenset[str]:
    """Pairs of Chinese characters and English stems, less the words that say nothing."""
    text = _EITHER_WAY.sub(" ", text)
    text = _NEAR_NOT.sub(f" {NOT}", _NOT.sub(f" {NOT}", text) if conditional else text)
    words: set[str] = set()
    reach = 0
    for run in runs_of(text, keep=NOT):
        if run == NOT:
            reach = 1
            continue
        pieces = [run[i : i + 2] for i in range(max(len(run) - 1, 1))] if has_chinese(run) else [run]
        words.update(NOT + piece if reach and index < 3 else piece for index, piece in enumerate(pieces))
        reach = 0
    return frozenset(words)


def says_no(normalised: str) -> bool:
    """Whether anything at all in it is denied, by a word of its own or within one."""
    text = _COURTESY.sub("", normalised)
    return any(pattern.search(text) for pattern in (_NOT, _NEAR_NOT, _IMPLIED_NOT))


def turned(word: str) -> str:
    return word[1:] if word.startswith(NOT) else NOT + word


def runs_of(text: str, keep: str = "") -> list[str]:
    """Stretches of Chinese between fillers, and English stems, in order."""
    found = re.findall(f"[{HAN}]+|[^\\W\\d_{HAN}]+{'|' if keep else ''}{keep}", _FILLER.sub(" ", text))
    return [_stem(run) for run in found if run not in _STOP]


def _statements(sentence: str, number: int) -> Iterator[Statement]:
    clauses = _clauses(sentence)
    topic = ""
    for clause, following in zip(clauses, [*clauses[1:], ""], strict=False):
        conditional, denies = bool(_CONDITION.search(clause)), _denies(clause)
        if following and not (conditional or denies or _SAYS_SOMETHING.search(clause) or _CONDITION.search(following)):
            # A bare topic, as in "货到付款，暂不支持", belongs to what follows.
            topic += clause + ", "
            continue
        text = topic + clause
        words = words_of(text, conditional=conditional)
        yield Statement(text, number, denies and not conditional, conditional, tuple(find_figures(text)), words, topic)
        topic = ""


def _clauses(sentence: str) -> list[str]:
    clauses: list[str] = []
    for part in _CLAUSE_END.split(sentence):
        clause = _COURTESY.sub("", part.strip()).strip()
        if not re.search(r"\w", clause):
            continue
        # An English list is written with the same comma as a clause.
        listed = _LIST_ITEM.fullmatch(clause) and not (_SAYS_SOMETHING.search(clause) or _denies(clause))
        if listed and clauses and not (_CONDITION.search(clause) or _CONDITION.search(clauses[-1])):
            clauses[-1] += f", {clause}"
        else:
            clauses.append(clause)
    return clauses


def _denies(clause: str) -> bool:
    return bool(_NOT.search(_NEAR_NOT.sub("", _EITHER_WAY.sub("", clause))))


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:(?:(?<=(\w))\1)?(?:ing|ed)|ies|es|[sey]|ly)$", "", word) if word.isascii() else word
