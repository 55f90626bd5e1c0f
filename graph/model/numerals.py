"""Numbers that are spelled out in Chinese or English, rewritten in digits."""

import re
import unicodedata
from decimal import Decimal

_SPELLINGS = ("零〇", "一壹幺", "二两贰俩", "三叁仨", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖")
_DIGITS = {character: digit for digit, characters in enumerate(_SPELLINGS) for character in characters}
_SCALES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10_000, "亿": 100_000_000}
_DIGIT = f"[{''.join(_DIGITS)}]"
_CHINESE = re.compile(rf"[{''.join(_DIGITS)}{''.join(_SCALES)}]+(?:点{_DIGIT}+(?![十刻分]))?")
# After a lone numeral, these show that it counts something. 一般, 一起 and 一下 count nothing.
_MEASURE = re.compile(
    r"个?(?:半|多|来)?(?:工作日|自然日|小时|钟头|星期|礼拜|月)|[天日号周年元块毛角折倍成升克斤瓦度岁秒期]|分钟|公[斤里]|毫升|积分|美[元金]"
    r"|[到至~-]"
)
_COUNTER = re.compile("[个件张次台只套份点]")
_IDIOM = re.compile("十分(?!钟)|千万(?![元块])|万一|万分|一块儿|一度|一一|百分百|百般|一成不变|十足")
_UNCOUNTED = re.compile(f"{_IDIOM.pattern}|一[共下般起定些点直样会]|(?:no|which|that|this) one|one (?:moment|sec)")

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {w: 20 + 10 * n for n, w in enumerate(_TENS.split())}
_BIG = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
_WORD = rf"(?:{'|'.join([*_WORDS, *_BIG])})\b"
_ENGLISH = re.compile(rf"\b{_WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){_WORD})*")
_PERIOD = r"(?:working |business )?(?:minute|hour|day|week|month|year)"

_PHRASES = tuple(
    (re.compile(pattern), digits)
    for pattern, digits in (
        (r"(?<=\d),(?=\d{3}(?!\d))", ""),
        (r"(?<![\d一二两三四五六七八九十个])半个?(?=小时|天|月|年)", "0.5个"),
        (r"[双翻]倍", "2倍"),
        (r"半价|\bhalf[ -]price\b", "50%"),
        (r"一半", "50%"),
        (rf"\bhalf an? (?={_PERIOD})", "0.5 "),
        (rf"\b(within|in|about|takes?|for|to|after|around|under|have) an? (?={_PERIOD})", r"\1 1 "),
        (rf"\b(?:a )?couple of (?={_PERIOD})", "2 "),
        (r"\b(?:a )?fortnight\b", "14 days"),
    )
)


def in_digits(text: str) -> str:
    """Takes normalised text."""
    for pattern, digits in _PHRASES:
        text = pattern.sub(digits, text)
    text = re.sub(r"(\d+(?:\.\d+)?)([百千万亿])(?![克瓦米])", lambda m: f"{Decimal(m[1]) * _SCALES[m[2]]:f}", text)
    text = re.sub(rf"百分之({_CHINESE.pattern})", lambda m: f"{_chinese_value(m[1])}%", text)
    text = _ENGLISH.sub(_from_english, _CHINESE.sub(_from_chinese, text))
    return re.sub(r"(\d)个半(?=小时|月)|(\d)(年|天)半", lambda m: f"{m[1] or m[2]}.5{m[3] or '个'}", text)


def lone_number(text: str) -> str | None:
    """In digits, the one number of a reply to "how many?". There, any numeral counts."""
    text = _UNCOUNTED.sub(" ", _PHRASES[0][0].sub("", unicodedata.normalize("NFKC", text).lower()))
    text = _CHINESE.sub(lambda found: f" {_chinese_value(found[0])} ", in_digits(text))
    found = re.findall(r"(?<!\w)-\d+|\d+(?:\.\d+)?", re.sub(r"\bone\b", "1", text))
    return found[0] if len(found) == 1 else None


def _from_chinese(match: re.Match[str]) -> str:
    word, before, after = match[0], match.string[: match.start()], match.string[match.end() :]
    if _IDIOM.match(match.string, match.start()) or before.endswith(("第", "周", "星期", "礼拜", "大", "登", "双")):
        return word
    if (
        word == "一"
        and before.endswith(("最近", "最新", "上", "下", "这", "那"))
        and after[:1] in ("期", "次", "笔", "单")
    ):
        # 最近一期 says which, and not how many.
        return word
    if word in ("千", "百") and after[:1] in ("克", "瓦", "分"):
        return word
    counts = len(word) > 1 or _MEASURE.match(after) or before.endswith(("满", "减", "赔"))
    if not (counts or (word != "一" and _COUNTER.match(after))):
        return word
    if re.fullmatch(f"{_DIGIT}{{2}}", word) and not after.startswith("折"):
        # 两三天 is a range.
        return f"{_DIGITS[word[0]]}-{_DIGITS[word[1]]}"
    return _chinese_value(word)


def _chinese_value(word: str) -> str:
    whole, _, fraction = word.partition("点")
    if fraction:
        return f"{_chinese_value(whole)}.{_chinese_value(fraction)}"
    if not set(whole) & _SCALES.keys():
        return "".join(str(_DIGITS[c]) for c in whole)
    total = section = digit = 0
    for character in whole:
        scale = _SCALES.get(character)
        if scale is None:
            digit = _DIGITS[character]
        elif scale >= 10_000:
            total, section, digit = total + (section + digit or 1) * scale, 0, 0
        else:
            section, digit = section + (digit or 1) * scale, 0
    if digit and whole[-2] in _SCALES:
        # 一百五 is 150.
        digit *= _SCALES[whole[-2]] // 10
    return str(total + section + digit)


def _from_english(match: re.Match[str]) -> str:
    if match[0] == "one" and not re.match(
        rf"[ -](?:{_PERIOD}|yuan|dollar|percent|to |or )", match.string[match.end() :]
    ):
        return match[0]
    words = re.findall(_WORD, match[0])
    if len(words) > 2 and all(_WORDS.get(word, 10) < 10 for word in words):
        return "".join(str(_WORDS[word]) for word in words)
    total = section = 0
    for word in words:
        if word in _WORDS:
            section += _WORDS[word]
        elif _BIG[word] < 1000:
            section = (section or 1) * _BIG[word]
        else:
            total, section = total + (section or 1) * _BIG[word], 0
    return str(total + section)
