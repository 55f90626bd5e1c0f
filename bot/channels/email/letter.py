"""What a mail asks, without what makes it a letter: the greeting, the sign-off and the signature."""

import re

_PREFIXES = re.compile(r"^(\s*(re|fwd?|aw|回复|回覆|答复|转发|轉寄)\s*(\[\d+\])?\s*[:：])+\s*", re.I)
_NO_SUBJECT = re.compile(r"[(（]?(no subject|无主题)[)）]?|来自.{1,40}的邮件", re.I)
_ANY_SUBJECT = re.compile(
    r"((咨询|请教|请问|询问|求助|[一两几]个)?(一下|问题)?|[您你]好"
    r"|(a |some |two |quick )*(questions?|[ei]nquiry|query)|help|hello|hi)\W*",
    re.I,
)
_NAME = r"[^\W\d]{0,12}?"
_ADDRESSEE = r"(客服|商家|店家|卖家|掌柜|老板|团队|负责人)(人员|团队|同志|们)?"
_HELLO = r"(您|你|你们|大家|早上|上午|下午|晚上)好"
_HELLO_EN = r"(hi|hello|hey|dear|greetings|good (morning|afternoon|evening)|to whom it may concern)"
_GREETING = re.compile(
    rf"({_NAME}{_ADDRESSEE}[,，:：\s]*)?{_HELLO}([,，:：!！。~\s]+|$)|敬启者[:：]?"
    rf"|((尊敬|亲爱)的{_NAME})?{_ADDRESSEE}[,，:：!！]*\n"
    rf"|{_HELLO_EN}( (?!i\b)[a-z/.]+){{0,4}} ?[,:]\n|{_HELLO_EN}( there| team| support| all)?( ?[,:!.]\s*|\n)"
    r"|(i )?hope (you are|you're|this (e-?mail |message )?finds you) (doing )?well[.!]\s*",
    re.I,
)
_SIGN_OFF = (
    r"(((best|kind|warm|many|with) )*(regards|wishes|thanks)|thank you|best|cheers)"
    r"( (so|very) much| a lot| again| in advance| and regards)?( for (your|the|any) (help|time|assistance))?"
    r"|(yours )?(sincerely|faithfully|truly)"
    r"|(i )?(look|am looking|looking) forward to (hearing from you|your (reply|response))"
    r"|(非常|十分|万分)?(谢谢|多谢|感谢)(您|你们?|啦|了)?|此致|敬礼|祝好|顺[祝颂]商祺|祝您?(工作顺利|生意兴隆)|盼复|盼回复"
    r"|(期待|等待|静候)(您|你们?)?的?(回复|答复)|麻烦了|辛苦了"
)
_SIGN_OFFS = re.compile(rf"(^|(?<=[,.!?，。！？\n])) ?(({_SIGN_OFF})[,.!，。！~\s]*){{1,4}}$", re.I)
_CLIENT_FOOTER = re.compile(
    r"(--+|_{3,}|\| \|)$|(sent from|get outlook for) (my |mail |yahoo|outlook|ios|android)"
    r"|发自(我的|网易|\s*(iphone|ipad))"
    r"|从我的.{1,12}发送$|获取\s*outlook|来自.{0,8}(邮箱|邮箱大师|手机)$|该邮件从移动设备发送",
    re.I,
)
# A choice or a rating, under which a client may put a bare name.
_PICK = re.compile(r"\d[.。]?")
# The standard mark, and how the table of NetEase's signature card opens.
_SURE_FOOTERS = ("--", "| |")
_SENTENCE = re.compile(r"[?？。]|[a-z]{4}[.!]$|^p\.?s\b|^(另外|还有|补充|对了|请|麻烦)", re.I)
_ABOUT_AN_ORDER = re.compile(r"(order|tracking|订单|单号|尾号).*\d{4}", re.I)
_NO_NAME = re.compile(r"^(?!.*(公司|部|中心)).*[\u4e00-\u9fff]{7}|( \w+){4}")
_SIGNATURE_LINES, _SIGNATURE_LINE_CHARS, _ENDING_CHARS = 8, 80, 200
_LINK_TARGET = re.compile(r"(?<=\S) ?<(https?://|mailto:|tel:)[^<>\s]*>")
# Clients wrap plain text at about 72 columns.
_WRAPPED = re.compile(r"(?m)^(.{55,80}[^\s.!?:。！？：]) ?\n(?=[^\W\d]|\d{3})")


def plain_subject(subject: str) -> str:
    subject = _PREFIXES.sub("", subject)
    return "" if _NO_SUBJECT.fullmatch(subject) else subject


def says_nothing(subject: str) -> bool:
    """It could head any mail."""
    return _ANY_SUBJECT.fullmatch(subject) is not None


def request_in(text: str) -> str:
    """Empty if the mail holds only a signature. One that only greets or thanks keeps those words."""
    lines = [" ".join(line.split()) for line in _LINK_TARGET.sub("", text).split("\n") if line.strip()]
    footer = next(
        (at for at, line in enumerate(lines) if _is_footer(line, lines[at + 1 : at + _SIGNATURE_LINES + 2])), len(lines)
    )
    end = next(
        (at + 1 for at in range(footer)[-_SIGNATURE_LINES - 1 :] if _signs_off(lines[at], lines[at + 1 : footer])),
        footer,
    )
    if end > 1 and _PICK.fullmatch(lines[0]) and _is_signature(lines[1:end]):
        end = 1
    # People put their order number under their name.
    details = [line for line in lines[end:] if _ABOUT_AN_ORDER.search(line[:200])]
    request = letter = "\n".join(lines[:end])
    while greeting := _GREETING.match(request):
        request = request[greeting.end() :].lstrip()
    if sign_off := _SIGN_OFFS.search(request, max(len(request) - _ENDING_CHARS, 0)):
        request = request[: sign_off.start()].rstrip(",， \n") or request
    return "\n".join([_WRAPPED.sub(r"\1 ", request or letter), *details]).strip()


def _is_footer(line: str, below: list[str]) -> bool:
    """A long rule may also part a mail's own paragraphs."""
    if len(line) > _SIGNATURE_LINE_CHARS or not _CLIENT_FOOTER.match(line):
        return False
    return line in _SURE_FOOTERS or _is_signature(below)


def _signs_off(line: str, below: list[str]) -> bool:
    return bool(_SIGN_OFFS.search(line[-_ENDING_CHARS:])) and _is_signature(below)


def _is_signature(lines: list[str]) -> bool:
    """A few short lines that are no sentences, the first of them a name."""
    if len(lines) > _SIGNATURE_LINES or (
        lines and (_SIGN_OFFS.match(lines[0]) or _NO_NAME.search(lines[0][:_ENDING_CHARS]))
    ):
        return False
    return not any(len(line) > _SIGNATURE_LINE_CHARS or _SENTENCE.search(line) for line in lines)
