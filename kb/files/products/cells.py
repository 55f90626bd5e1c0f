"""Prices, stock levels and links, as shops type them into one cell."""

import html
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from kb.files.cells import day
from kb.files.notes import FileNote
from kb.text import normalise

_BLANKS = frozenset({"", "-", "--", "—", "——", "–", "/", "\\", "n/a", "null", "nan"})
_NO_PRICE = re.compile(r"无|暂无|没有|待定|面议|电议|询价|时价|请?咨询.*|none|na|tb[acd]|poa|call.*|.*on request")
# A sign that several currencies share stands for the first.
_CURRENCIES = {
    "hk$|港币|港元|hkd": ("HKD",),
    "nt$|新台币|台币|twd": ("TWD",),
    "us$|美元|美金|usd": ("USD",),
    "日元|円|jpy": ("JPY",),
    "€|欧元|eur": ("EUR",),
    "£|英镑|gbp": ("GBP",),
    "人民币|rmb|cny|yuan": ("CNY",),
    **{code.lower(): (code,) for code in ("AUD", "CAD", "SGD", "NZD", "MYR", "CHF", "INR", "KRW", "THB")},
    "¥": ("CNY", "JPY"),
    "元|块": ("CNY", "TWD", "HKD"),
    "$": ("USD", "HKD", "TWD", "AUD", "CAD", "SGD", "NZD"),
}
_SIGNS = {sign: codes for signs, codes in _CURRENCIES.items() for sign in signs.split("|")}
_SIGN = re.compile(f"(?<![a-z])(?:{'|'.join(map(re.escape, _SIGNS))})(?![a-z])")
_NUMBER = r"(?:\d[\d,.' ]*\d|\d|\.\d+)"
_PRICE = re.compile(rf"({_NUMBER})(?:\.-?)? ?(万)? ?(?:(?:/|每|per ) ?(\d*[^\W\d]{{1,10}})|each|整)?")
_SEVERAL = re.compile(rf"{_NUMBER} ?(?:起|\+|[-~至到/、] ?\d.*)|from .*")
# Below 100,000 only, since 160,165 is a list of sizes.
_GROUPED = re.compile(r"([1-9]\d?(?:[,.\u00a0\u202f]\d{3})(?:[.,]\d+)?)(\s?[^\W\d]*)")
_DISCOUNT = re.compile(r"(\d)\.?(\d)? ?折")
_COUNT = re.compile(rf"(约|>=?|≥)? ?(-)?({_NUMBER}) ?(万)? ?(\+|多|以上)? ?(?:[^\W\d]{{1,2}}|[a-z]{{3,6}}|in stock)?")
_IN_STOCK = re.compile(
    "有|有货|现货|有现货|有库存|充足|库存充足|货源充足|少量|少量现货|紧张|库存紧张|不限|无限|在售|是|[√✓✔]|"
    "y|yes|true|in ?stock|available|low|low stock|limited|unlimited"
)
_OUT_OF_STOCK = re.compile(
    "暂?时?(无|无货|缺货|没货|断货|无库存)|没有|缺货中|补货中|待补货|已?(售罄|售完|卖完)|否|[×✗]|"
    "n|no|none|false|out ?of ?stock|sold ?out|unavailable|not available|oos"
)
_ORDERED_AHEAD = re.compile("预售|预订|预定|定制|订做|到货|pre.?order|back.?order|made to order|coming soon")
_OFF_SALE = re.compile(
    "已?(下架|停售|停产|停用|删除)|[未待]上架|仓库中|草稿|否|n|no|false|0|draft|archived|inactive|disabled|discontinued"
)
_ON_SALE = re.compile("已?上架|上架中|在售中?|[出销]售中|正常|启用|是|y|yes|true|1|active|published|enabled|on sale")
_LABELLED = re.compile(r"\]\((\S+)\)")
_HOST = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}/|www\.", re.IGNORECASE)
_BETWEEN_LINKS = re.compile(r"\s+|[，；|]|[,;](?=https?:|//|$|\s)")
_TAG = re.compile(r"</?(p|div|br|li|ul|ol|h\d|tr|td|table|span|strong|b|i|em|a|img|font|meta)\b[^<>]*>", re.IGNORECASE)
_UNSEEN = re.compile(r"<(script|style)\b.*?(</\1>|$)", re.IGNORECASE | re.DOTALL)
_BREAK = re.compile(r"</(p|div|li|h\d|tr)>|<br[^<>]*>", re.IGNORECASE)
MOST = 10**9
# A long sheet repeats its figures.
_REMEMBERED = 4096


class BadCell(Exception):
    def __init__(self, key: str, text: str = "", **values: object) -> None:
        self.cause = FileNote(key, text=text[:60], **values)


class TypedPrice(NamedTuple):
    amount: Decimal | None = None
    # What it buys, as in 12元/斤.
    per: str = ""


class StockLevel(NamedTuple):
    stock: int | None = None
    in_stock: bool | None = None


def is_blank(text: str) -> bool:
    return len(text) < 5 and text.lower() in _BLANKS


@lru_cache(maxsize=_REMEMBERED)
def currencies_in(text: str) -> tuple[str, ...]:
    """Those that its sign may stand for, the likeliest first."""
    signs = _SIGN.findall(_plain(text).replace("_", " "))
    return min((_SIGNS[sign] for sign in signs), key=len, default=())


def decimal_mark(texts: Iterable[str]) -> str:
    """The one that a column's other numbers show, or "" when they do not."""
    marks = {found[1] for text in texts if (found := re.search(r"\d([.,])\d{1,2}(?![\d.,])", text))}
    return marks.pop() if len(marks) == 1 else ""


@lru_cache(maxsize=_REMEMBERED)
def price(text: str, mark: str) -> TypedPrice:
    typed = _SIGN.sub("", _plain(text)).strip()
    if is_blank(typed) or _NO_PRICE.fullmatch(typed):
        return TypedPrice()
    if re.fullmatch(r"\d(\.\d+)?e[+-]0[0-8]", typed):
        return TypedPrice(Decimal(typed))
    if not (found := _PRICE.fullmatch(typed)):
        raise BadCell("price_range" if _SEVERAL.fullmatch(typed) else "not_a_price", text)
    amount = _number(found[1], "." if found[2] else mark, text, "not_a_price") * (10_000 if found[2] else 1)
    return TypedPrice(amount, found[3] or "")


def discount(text: str) -> Decimal | None:
    """The share that is paid: 0.95 for 95折 or 9.5折."""
    found = _DISCOUNT.fullmatch(_plain(text))
    return Decimal(f"0.{found[1]}{found[2] or 0}") if found else None


@lru_cache(maxsize=_REMEMBERED)
def stock_level(text: str, mark: str) -> StockLevel | None:
    """None for goods that are ordered ahead, of which neither "in stock" nor "out of stock" is true."""
    typed = _plain(text)
    if is_blank(typed):
        return StockLevel()
    if re.fullmatch(r"\d(\.\d+)?e\+0[0-8]", typed):
        return StockLevel(int(Decimal(typed)))
    if not is_ordered_ahead(typed) and (found := _COUNT.fullmatch(typed)):
        count = _number(found[3], "." if found[4] else mark, text, "not_a_stock") * (10_000 if found[4] else 1)
        if found[2]:
            # More were sold than there are.
            return StockLevel(0)
        return StockLevel(in_stock=True) if found[1] or found[5] or count % 1 else StockLevel(int(count))
    if (known := in_stock(re.sub(r" ?\(.*\)$|[,;].*", "", typed))) is not None:
        return StockLevel(in_stock=known)
    if is_ordered_ahead(typed):
        return None
    raise BadCell("not_a_stock", text)


def plain_measure(text: str, heading: str, mark: str) -> str:
    """An attribute's number with a decimal point and no grouping, and a spreadsheet's count of days as a date."""
    if not text[:1].isdigit():
        return text
    if re.fullmatch(r"[34]\d{4}", text) and re.search(r"(?i)日期|\bdate\b", heading):
        return str(day(text))
    if (found := _GROUPED.fullmatch(text)) and (mark == "," or "." not in found[1]):
        with suppress(BadCell):
            return f"{_number(_plain(found[1]), mark, text, 'not_a_price').normalize():f}{found[2]}"
    if mark == "," and (found := re.fullmatch(r"(\d+),(\d{1,2}\s?[^\W\d]+|\d)", text)):
        return f"{found[1]}.{found[2]}"
    return text


def is_ordered_ahead(text: str) -> bool:
    return bool(_ORDERED_AHEAD.search(text))


def in_stock(text: str) -> bool | None:
    word = (normalise(text) or text).replace("_", " ").replace("-", " ")
    return True if _IN_STOCK.fullmatch(word) else False if _OUT_OF_STOCK.fullmatch(word) else None


def on_sale(text: str) -> bool | None:
    word = normalise(text)
    return True if _ON_SALE.fullmatch(word) else False if _OFF_SALE.fullmatch(word) else None


def web_address(text: str) -> str:
    """The first in a cell, or "". A path from the root is one on the shop's own site."""
    if labelled := _LABELLED.search(text):
        text = labelled[1]
    text = _BETWEEN_LINKS.split(text[max(text.lower().find("http"), 0) if " http" in text else 0 :], 1)[0]
    if text.startswith("//"):
        return f"https:{text}"
    if re.match(r"(?i)https?://[^/]|/[^/\\]", text):
        return text
    return f"https://{text}" if _HOST.match(text) else ""


def without_markup(text: str) -> str:
    if not _TAG.search(text):
        return text
    text = html.unescape(re.sub(r"<[^<>]*>", "", _BREAK.sub("\n", _UNSEEN.sub("", text))))
    return "\n".join(words for line in text.splitlines() if (words := " ".join(line.split())))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("−", "-")


def _number(digits: str, mark: str, text: str, otherwise: str) -> Decimal:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        # 1,299 is a thousand and more wherever no decimal comma is in sight. 1.299 needs a sign of which it is.
        if (digits[-4], mark) in ((".", ""), (",", ",")):
            raise BadCell("unclear_number", text)
        digits = digits if digits[-4] == mark else digits[:-4] + digits[-3:]
    elif found := re.fullmatch(r"(\d{1,3}([,.' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", digits):
        whole = found[1].replace(found[2], "")
        digits = digits.replace(",", ".") if whole.startswith("0") else f"{whole}.{found[3] or 0}"
    elif re.fullmatch(r"\d+,\d{1,2}", digits):
        digits = digits.replace(",", ".")
    if not re.fullmatch(r"\d*\.?\d+", digits) or Decimal(digits) >= MOST:
        raise BadCell(otherwise, text)
    return Decimal(digits)
