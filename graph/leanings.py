"""Short replies that mean something only beside what came before. The router says when each test applies."""

import re

from kb.text import HAN, normalise

# None of these replies is long, and so no test here costs much.
_LONGEST = 60
_WORD = re.compile(rf"[{HAN}]|[a-z\d']+")

_HOW_LONG = r"多久|多长时间|[啥什]么?时候|几天|\b(?:how\ long|when)\b"
_PRESSING = r"""处理|审核|回复|答复|结果|消息|动静|进[度展]|[还要]等|等[了到]|快一?[点些]|赶紧|尽快|抓紧|加急|速度|催
    |[查看]一?下|着?急|没人[理管]|好了?[没吗]
    |\b(?:updates?|news|status|progress|waiting|wait|hurry|asap|urgent|reviewed|processed|hear\ back)\b"""
_AROUND_PRESSING = re.compile(
    rf"""{_HOW_LONG}|{_PRESSING}|大[概约]|一般|到底|怎么样?|为什么|麻烦|请问?|可以|能不能|你们|[这那两几]个?|单子|订单号?|半天|现在|已经|一下
    |[还要得需才能会有好完没不了吗么呢啊呀吧啦亲我都给帮很太是的点等久在到人]
    |\b(?:will|does|do|it|this|that|take|takes|be|i|i'm|am|any|still|is|there|the|a|on|up|please|pls|much|longer|have|has
    |been|to|usually|yet|can|you|so|and|ok|it's|get|an)\b|\W""",
    re.VERBOSE,
)
_AROUND_ECHO = re.compile(
    r"""还是|帮我|给我|麻烦|可以|确[认定]|一下|现在|直接|[那就嗯好行对是的要想我请吧呗啊呀哈了掉它]
    |\b(?:yes|yeah|ok|okay|sure|then|please|pls|just|it|that|my|me|i|want|to|an?|the|go\ ahead|and)\b""",
    re.VERBOSE,
)
_ASKS = re.compile(r"[?吗]|怎么|如何|\bhow\b")
_INSTEAD = re.compile(r"不是.{1,8}是|不[退换]了|改[成为]|换成(?=[退换])|还是|\b(?:instead|rather|actually)\b")
_HOW = re.compile(r"怎么|如何|区别|哪个|\b(?:how|what|which)\b")
_TAKES_BACK = re.compile(
    r"""不(?:想|用|需?要)?(?:退[款货]?|换货?|取消|改|开|办|申请)了|撤[销回]|取消(?:退[款货]|换货|申请|工单)|(?:申请|工单)取消
    |\bwithdraw|\b(?:don't|do\ not)\ (?:cancel|refund|return)|\bkeep\ (?:it|the|my)\b
    |\bcancel\ (?:my|the|that)\ (?:refund|return|exchange|request|ticket)""",
    re.VERBOSE,
)
_DISPUTES = re.compile(
    r"不对|不是|(?<![没不])错|改(?:成|一?下|改)|有误|\b(?:wrong|incorrect|change|meant?|not (?:th|right))"
)
_SLIP = re.compile(r"不(?![要想用])|错|等等|等下|\b(?:no|sorry|wait|oops)\b")
_WISHES = re.compile(r"[要请帮办]|\b(?:yes|yeah|please|sure|go|do)\b")
_REDIRECTS = re.compile(r"[改换]|\b(?:change|instead)\b")
_PHONE_END = re.compile(r"(?:手机|电话|phone).{0,12}(?:尾号|后[四4]位|ends?|ending|last (?:4|four))")
_OWN = re.compile(r"[我俺帮]|这[单个]|麻烦|\b(?:i|me|my|please|this)\b")
_ABOUT_THE_QUESTION = re.compile(
    r"""\W*(?:[这那]个?|请问|我[要该]?)*(?:(?:怎么|咋|[在去从]?哪[里儿]?能?)(?:找|查|看)得?到?|在哪[里儿]?
    |(?:为[啥什]么?|干[嘛吗])还?要(?:.{0,4}号码?|这个)?)[啊呀呢啦]*\W*
    |(?:why\ do\ you\ need|what\ do\ you\ need)\ .{1,30}|what\ for\W*""",
    re.VERBOSE,
)
_TELLS = re.compile(r"[不没了坏漏破裂错太]|\b(?:it'?s?|they|not|doesn't|won't|isn't|was|too)\b")
_STUCK = re.compile(
    r"没有?(?:反应|效果|这个|看到)|不[了上到进开]|失败|报错|\b(?:still|error|nothing happen|can't|won't)"
)
_NOT_RECEIVED = re.compile(
    r"(?:签收|送达|妥投).*(?:没|未收|不是我)|没.{0,6}[收拿看]到.*签收|\bdelivered\b.*(?:n't|\bnot\b|never|nothing)"
)


def presses(text: str, *, in_focus: bool) -> bool:
    """Whether it only asks how long, or for haste. A mere "how long?" counts while a ticket is the subject."""
    plain = _short(text)
    core = f"{_PRESSING}|{_HOW_LONG}" if in_focus else _PRESSING
    return re.search(core, plain, re.VERBOSE) is not None and not _AROUND_PRESSING.sub("", plain)


def echoes(text: str, offer: str) -> bool:
    """Whether it takes an offer up in the offer's own words, as "那就退吧" does "帮我申请退货"."""
    plain = _short(text)
    words = set(_WORD.findall(_AROUND_ECHO.sub(" ", plain)))
    return bool(words) and not _ASKS.search(plain) and words <= set(_WORD.findall(normalise(offer)))


def wishes(text: str) -> bool:
    """A yes that asks for something, where "对" or "可以" may only say that the answer was understood."""
    return _WISHES.search(_short(text)) is not None


def prefers_another(text: str) -> bool:
    plain = _short(text)
    return _INSTEAD.search(plain) is not None and not _HOW.search(plain)


def takes_back(text: str) -> bool:
    """Whether it names what is no longer wanted, which "never mind" does not."""
    plain = _short(text)
    return _TAKES_BACK.search(plain) is not None and not _HOW.search(plain)


def disputes(text: str) -> bool:
    """A no that says "that is wrong", and not "leave it"."""
    return _DISPUTES.search(_short(text)) is not None


def slipped(text: str) -> bool:
    """Beside a new number, whether it says that the last one was a slip."""
    return _SLIP.search(_short(text)) is not None


def redirects(text: str) -> bool:
    return _REDIRECTS.search(normalise(text)) is not None


def gives_a_phones_end(text: str) -> bool:
    return _PHONE_END.search(normalise(text)) is not None


def is_impersonal(text: str) -> bool:
    """Whether nothing in it points to the customer or to their order."""
    return not _OWN.search(normalise(text))


def asks_about_the_question(text: str) -> bool:
    return _ABOUT_THE_QUESTION.fullmatch(_short(text)) is not None


def tells_of_trouble(text: str) -> bool:
    return _TELLS.search(normalise(text)) is not None


def is_stuck(text: str) -> bool:
    return _STUCK.search(_short(text)) is not None


def denies_delivery(text: str) -> bool:
    return _NOT_RECEIVED.search(normalise(text[: 4 * _LONGEST])) is not None


def _short(text: str) -> str:
    return normalise(text) if len(text) <= _LONGEST else ""
