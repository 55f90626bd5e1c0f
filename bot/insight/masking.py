"""Hiding personal details before a customer's words are kept as a lesson, or shown to a judge."""

import re
import unicodedata

from graph.interpret.details.entities import EntityFinder
from graph.reading import EntityKind

# Matching ignores punctuation, so a masked phrasing teaches nothing about the mask.
MASK = "***"

_FINDER = EntityFinder({})
_KEPT = (EntityKind.PRODUCT, EntityKind.AMOUNT, EntityKind.TIME)
_NAME = r"[\u3400-\u9fff·]{2,4}"
_IS = r"(?:号码?|账号|地址)?(?:是|为|叫)?[ :]*"
# Where a pattern has a group, only that is hidden.
_DETAILS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"[\w.+-]{1,64} ?@ ?[\w-]+(?:\.[\w-]+)+",
        r"https?://[!-~]+?(\?[!-~]+)",
        r"(?<![A-Za-z\d])\+?\(?[A-Za-z]{0,6}(?:\d[ ()-]{0,2}){6,}\d[A-Za-z\d]*",
        r"[零〇一幺二三四五六七八九]{7,}",
        rf"(?i)(?:微信|vx|wx|qq|支付宝|用户名|[账帐][号户]|密码|验证码|卡号|护照|邮编){_IS}"
        r"((?=[\w.@!#-]*[\d_])[\w.@!#-]{4,})",
        r"(?i)(?:微信号|用户名|密码)(?:是|为|:)[ :]*([!-+\--~]{4,})",
        r"(?i)\b(?:wechat|username|password|passport|pin|code|postcode|zip)(?: id| number| code)?(?: is|:)? +"
        r"((?=\S*[\d_])[!-+\--~]{4,})",
        rf"(?:我叫(?![了你您的个快])|(?:姓名|名字|收[件货]人|联系人)(?:是|为|叫|改[成为]|:)[ :]*(?!什么|谁|哪|不))"
        rf"({_NAME})",
        r"我姓([\u3400-\u9fff])",
        r"([王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程])(?:先生|女士|小姐)",
        r"(?i)\bmy name(?: is|'s|:) +([a-z'-]+(?: (?!and\b|i\b|but\b)[a-z'-]+)?)",
        r"\b(?:Mrs?|Ms|Miss|Dr|I am|I'm|[Tt]his is|Hi|Hello|Dear)\.? (?!I\b)([A-Z][a-z'-]+(?: [A-Z][a-z'-]+)?)"
        r"(?=[,.!;]| and\b|$)",
        r"\b(?:Mrs?|Ms)\.? ([A-Z][a-z'-]+)",
    )
]


def mask(text: str) -> str:
    """Products' codes, amounts and dates stay, since they are what a question is about."""
    plain = "".join(map(_half_width, text))
    spans = [(start, end) for start, end, entity in _FINDER.find(plain) if entity.kind not in _KEPT]
    for pattern in _DETAILS:
        spans += [found.span(pattern.groups) for found in pattern.finditer(plain) if not _is_date(found[0])]
    kept: list[str] = []
    shown_from = 0
    for start, end in sorted(spans):
        if start > shown_from or not kept:
            kept += [text[shown_from:start], MASK]
        shown_from = max(shown_from, end)
    return "".join(kept) + text[shown_from:]


def _half_width(character: str) -> str:
    """One character for one, so that a place in the result is a place in the original."""
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def _is_date(text: str) -> bool:
    return bool(re.fullmatch(r"20\d\d-\d\d?-\d\d?(?: \d\d?)?", text))
