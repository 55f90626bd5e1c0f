"""Moves in the conversation that set phrases give away, and marks of how a message leans on others."""

import re
from functools import cache

from graph.interpret.classifier.cues import cues_in, has_cue
from graph.interpret.classifier.examples import built_in_examples
from graph.interpret.classifier.features import tokens_of
from graph.reading import Act, Language
from kb.text import HAN, normalise

DETAIL = "◇"
"""Stands for an entity. Normalising removes this character from what customers type."""

_PARTICLES = (
    r"[哎唉额呃啊呀啦哈呢吧呗嘛哟喔咯哇了的亲那就这我你您先也都]|亲爱的|客服(?=[你您]好)|请问|麻烦|不好意思|抱歉"
    r"|(?:oh|well|so|then|please|pls|sorry|um+|hm+|and)\b"
)
# Where a message holds several, the earlier leads: "ok thanks bye" is a goodbye.
_PHRASES = {
    Act.CANCEL: r"""算了|^取消\W*$|不用了|不需要了|不必了|当我没说
        |(?:还是|暂时)?不(?:想|用|需要)?(?:退[款货]?|换货?|查|办|弄|改|开|催|申请|处理)了
        |(?:never\ ?mind|nvm|forget\ (?:about\ )?it|don't\ bother|no,?\ thanks?(?:\ you)?)\b""",
    Act.FAILED: r"""(?:还是|仍然|依然|根本|完全)?(?:不行|没有?用|不管用|不好使|没效果|没有?解决|未解决|没有?帮助)
        |试[过了]|还是一样|[不没](?:明白|看?懂)|听不懂(?:人?话[吗么]?)?|答非所问
        |(?:(?:it|that|this)\ )?(?:still\ )?(?:(?:did|does)(?:n'?t|\ not)\ (?:work|help)
        |not\ (?:working|solved|fixed))\b""",
    Act.DONT_KNOW: r"""(?:订?单号|号码)?我?(?:真的?|也|实在|还是)?(?:不知道|不记得|不清楚|不确定|记不[得清住]|想不起来?
        |忘记?了|找不[到着]|没找[到着])(?:订?单号)?
        |没有订?单号|(?:i\ )?(?:(?:don'?t|do\ not|can'?t|cannot)\ (?:know|remember|recall|find\ it|have\ it)|forgot
        |dunno)\b""",
    Act.GOODBYE: r"""再见|拜拜?|^886(?!\d)|白白|晚安|没事了|没有?(?:别的|其他)(?:问题|事)
        |(?:bye|goodbye|good\ night|see\ you|that's\ all)\b""",
    Act.THANKS: r"""(?:非常|十分|太)?(?:谢+|蟹蟹|3q|3ks|栓q|三克油|阿里嘎多|感谢|多谢|辛苦)
        |(?:问题)?(?:已经?解决|(?:已经?)?(?:解决[了啦]|搞定))
        |(?:thanks?(?:\ you)?(?:\ (?:so|very)\ much|\ a\ lot)?|thx|thanx|tks|ty|cheers|solved)\b""",
    Act.NO: r"""(?:都?不是|不对|没有|不要|不用|不(?:好|可以|同意|确认)?|否)(?=$|\W|[的啊呀哦呢吧不没这那谢])
        |(?:no|nope|nah)\b""",
    Act.YES: r"""是|对|没错|确[认定]|可以(?!了)|同意|要(?!了)
        |(?:yes|yeah|yep|yup|sure|correct|confirm(?:ed)?|go\ ahead)\b""",
    Act.GREETING: r"""[你您]好|在[吗么嘛不]在?|哈[喽啰罗]|嗨|喂|(?:早上|上午|中午|下午|晚上)好|早安?
        |(?:hi|hello|hey|good\ (?:morning|afternoon|evening))(?:\ there)?\b""",
    Act.ACKNOWLEDGE: r"""[嗯恩哦噢]|好[滴嘞哒]?|行|可以了|知道|明白|了解|收到(?!了)|懂|稍等|欧克|欧了|阔以|妥
        |(?:okay|okie|o?k+|alright|got\ it|i\ see|fine)(?![a-z])""",
}
_WORDS = re.compile(
    "|".join([*(f"(?P<{act.name}>{phrases})" for act, phrases in _PHRASES.items()), _PARTICLES, r"[\W_]"]), re.VERBOSE
)
_EITHER_WAY = re.compile(r"([行是对要好可用])(?<!不.)不\1")
_SOLVED = re.compile(
    r"解决了|已经?解决|搞定|弄好了|可以了|成功了|管用了|\b(?:solved|fixed|sorted|worked|works now|resolved)\b"
)
_UNSOLVED = re.compile(
    r"[没未]有?能?(?:解决|搞定|弄好)|解决不了|(?:\bnot|n't|\bun) ?(?:been )?(?:solved|fixed|sorted|resolved)\b"
)

_SLIP = r"""(?:[说打写输填弄搞记看报给抄贴]|复制|输入)错|更正|纠正|(?<=[号个])发错|(?<=[才刚])发错|不对
    |(?:错了|^[哦噢啊]?不(?=\W))(?=\W*(?:是|应该|◇))|应该是|正确的?|才对|为准
    |\b(?:typo|i\ meant?|should\ (?:be|have\ been)|wrong\ (?:order\ )?(?:number|one|order)|correction|actually|oops
    |my\ (?:mistake|bad)|(?:right|correct)\ (?:one|number|order))\b"""
_CORRECTION = re.compile(_SLIP, re.VERBOSE)
_RESTATEMENT = re.compile(
    r"(?:不好意思|抱歉|[哦啊]|\W)*(?:不对|[说打写输搞弄]错了)\W+(?:应该)?是.|(?:sorry\W+)?i meant ."
)
_REPLACEMENT = re.compile(r"(?:订?单号)?[改换][成为]")
_RECIPIENT = re.compile(f"(?:(?![帮把将要想请])[{HAN}]){{2,4}}")
_FILLER = re.compile(
    rf"""{_SLIP}|[订定]单|快递单?|物流单?|运单|单号|编号|号码?|手机|电话|联系方式|型号|收[货件]人?|地址|新|找到|查到
    |看到|刚[才刚]|一下|这个|那个|这单|那单|好像
    |还有|另外?一?[个单]?|谢+|[你您]好|[改换寄送发][到成为至往]|不是?|一样|[是为和在给好嗯哦对个以]|等等|尾号|后[四4]位
    |{_PARTICLES}
    |\b(?:it'?s?|is|was|the|my|here'?s?|this|that'?s?|order|tracking|phone|number|no|not|id|new|address|found|ok|okay
    |yes|sure|hi|thanks?|you|go|to|i|think|send|ship|one|but|instead|of|also|gave|sent|same|for|too|last|four|digits
    |ends?|ending|in|with)\b|[\W_]""",
    re.VERBOSE,
)

_IN_VAIN = re.compile(
    r"""(?:试[过了]|照着|照做|按照?你|按这|操作[过了]).{0,16}(?:还是|不行|没有?用|也[不没]|仍然|依然|一样)
    |\b(?:tried|followed|did\ (?:that|what))\b.{0,40}(?:still|didn't|doesn't|no\ luck|nothing)""",
    re.VERBOSE,
)
_ALSO = re.compile(
    r"也[要想得需帮给请一退换取查改催开是]|另外?一[个单笔件]|还有一?[个单笔件◇]|再[退换查]一|第二[个单]|同样"
    r"|\b(?:also|too\W*$|as well|another|other order|one more)"
)
_FOLLOW_UP = re.compile(
    r"""^(?:那么?|还有|它|[这那][个款种样些]|如果是|要是|换成)|^.{1,12}呢\W*$
    |^(?:大概|一般|最[多快晚少])?[要得需]{0,2}(?:多少钱?|多久|多大|几天|多长时间|在哪[里儿]?|怎么[弄办做用]|怎么操作
    |为什么|为啥|收费吗|免费吗|钱吗|有货吗)\W*$
    |^(?:and|what\ about|how\ about|what\ if|same\ for)\b|^(?:how\ (?:much|long)|why|where|when)\W*$
    |^(?:\w+\ ){1,3}(?:it|that|they|those|this\ one)\b(?!\ (?:possible|safe|ok))""",
    re.VERBOSE,
)
_QUESTION = re.compile(
    r"""\?|[吗么嘛呢不没]\W*$|吗|什么|怎[么样]|如何|为[啥何]|咋|啥|哪|谁|多[少久大长重高]|几[天点个号年岁件次]|几\W*$
    |是.{1,10}还是|是否|能否|有没有|(.)不\1|请问
    |(?:^|[,.!]\ )(?:what|when|where|which|who|why|how|is|are|do|does|did|can|could|will|would|has|have|any)\b""",
    re.VERBOSE,
)
_RATING = re.compile(
    r"""(?:我?[给打评]你?们?个?|那就|i(?:'d)?\ (?:give|rate)\ (?:it\ |you\ )?(?:a\ )?)?
    (?P<score>[1-5一二两三四五满]|one|two|three|four|five)\ ?(?:分|颗?星|stars?|points?|/\ ?5|out\ of\ (?:5|five))?
    (?:好评|差评|[吧啦哦呀]|谢谢|thanks|[\s,.!。~])*(?P<remark>(?<=[,.!。\ ])\D*)?""",
    re.VERBOSE,
)
_SCORES = {
    word: score
    for score, words in enumerate(("1 一 one", "2 二 两 two", "3 三 three", "4 四 four", "5 五 满 five"), start=1)
    for word in words.split()
}
_ENGLISH_ALONE = re.compile(r"\b(?:hello|hey|hi|thanks|help|refund|return|cancel|human|agent|invoice|bye|tracking)\b")


def act_of(plain: str) -> Act | None:
    """The act of a text that is set phrases from end to end."""
    if _EITHER_WAY.search(plain):
        return None
    heard: set[str | None] = set()
    position = 0
    while position < len(plain):
        if not (word := _WORDS.match(plain, position)):
            return None
        heard.add(word.lastgroup)
        position = word.end()
    act = next((act for act in _PHRASES if act.name in heard), None)
    # "可以?" asks; it does not agree.
    return None if act in (Act.YES, Act.THANKS) and plain.endswith("?") else act


def could_be_act(plain: str) -> bool:
    """Whether most of its words are ones that acts are made of. To an embedding, any short text looks like an act."""
    tokens = [token for token in tokens_of(plain) if token not in "?!"]
    return 2 * sum(token in _words_of_acts() for token in tokens) > len(tokens)


@cache
def _words_of_acts() -> frozenset[str]:
    texts = (text for text, label in built_in_examples() if label.act)
    return frozenset(token for text in texts for token in tokens_of(normalise(text))) - {"0"}


def wordless_act(text: str) -> Act:
    """Of a message that is only marks or emoji."""
    if re.search("[?？]", text):
        return Act.GREETING
    if re.search("[😡😠🤬😤👎💢]", text):
        return Act.FAILED
    return Act.ACKNOWLEDGE if re.search("[👍👌🆗✅🙏]", text) else Act.SMALL_TALK


def is_filler(outline: str, *, addressed: bool = False) -> bool:
    """Whether nothing is said around the details. An outline is a normalised text with `DETAIL` for each."""
    rest = _FILLER.sub("", outline)
    return not rest or (addressed and _RECIPIENT.fullmatch(rest) is not None and not cues_in(rest))


def corrects(outline: str, *, numbers_only: bool) -> bool:
    """Whether the customer owns up to a slip, and gives the details after it or gives nothing else."""
    if DETAIL not in outline:
        return _RESTATEMENT.match(outline) is not None
    slip = _CORRECTION.search(outline) or (_REPLACEMENT.match(outline) if numbers_only else None)
    if slip is None:
        return False
    before = outline[: slip.start()]
    # "The address is wrong, order 123" names an order; it does not correct one.
    if numbers_only and has_cue("address", before):
        return False
    return is_filler(outline) or (DETAIL not in before and is_filler(before))


def tried_in_vain(plain: str) -> bool:
    return _IN_VAIN.search(plain) is not None


def says_solved(plain: str, act: Act | None) -> bool | None:
    if act is Act.FAILED or _UNSOLVED.search(plain):
        return False
    return True if _SOLVED.search(plain) and not is_question(plain) else None


def says_also(outline: str) -> bool:
    return _ALSO.search(outline) is not None


def is_follow_up(plain: str) -> bool:
    return _FOLLOW_UP.search(plain) is not None


def is_question(plain: str) -> bool:
    return _QUESTION.search(plain) is not None


def rating_in(text: str, plain: str) -> int | None:
    if stars := re.fullmatch(r"(?:[★⭐🌟]\ufe0f? ?){1,5}☆*", text.strip()):
        return len(re.findall("[★⭐🌟]", stars[0]))
    rated = _RATING.fullmatch(plain)
    if not rated or (rated["remark"] and not re.search("分|星|star|/|out of", plain[: rated.start("remark")])):
        return None
    return _SCORES[rated["score"]]


def language_of(outline: str) -> Language | None:
    """A lone "ok", size or brand is typed in every language, and tells nothing."""
    characters = len(re.findall(f"[{HAN}]", outline))
    words = len(re.findall(r"(?<![a-z\d])[a-z']+(?![a-z\d])", outline))
    if characters and words < max(4, characters + 1):
        return "zh"
    return "en" if words > 1 or _ENGLISH_ALONE.search(outline) or (words and "'" in outline) else None
