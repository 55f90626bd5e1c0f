"""Lists, flags and dates, as people type them into one cell. A cell that cannot be read raises `ValueError`."""

import json
import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from kb.files.notes import FileNote
from kb.files.table import Cell, clean
from kb.text import HAN, normalise

_BETWEEN_PHRASINGS = re.compile(r"\n|[|｜]+|#{2,}|&&|\$\$+")
_BETWEEN_KEYWORDS = re.compile(f"[\\n|｜,，、;；]+|#{{2,}}|(?<=[{HAN}])[\\s/]+(?=[{HAN}])")
_NUMBERING = re.compile(r"^(?:\d{1,2}(?:\.(?!\d)|[、)）])|[-•·*]\s)\s*")
_NOTHING = frozenset({"", "-", "--", "—", "/", "无", "暂无", "n/a", "na", "#n/a", "none", "null", "nan"})
_YES = frozenset(
    {"是", "是的", "需要", "要", "转", "转人工", "对", "y", "yes", "true", "t", "1", "1.0", "on", "√", "✓", "✔", "✅"}
)
_NO = frozenset(
    {"否", "不", "不是", "不需要", "不用", "无需", "不转", "n", "no", "false", "f", "0", "0.0", "off", "×", "✗", "❌"}
)
_SWITCHED_OFF = _NO | {
    "停用",
    "禁用",
    "已停用",
    "已禁用",
    "未启用",
    "下线",
    "已下线",
    "草稿",
    "disabled",
    "inactive",
    "draft",
}
_FOR_EVER = _NOTHING | {"长期", "长期有效", "永久", "永久有效", "不限", "never", "forever"}
_NO_VALUE = re.compile(
    r"#(N/A|NAME\?|GETTING_DATA|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR)!)"
    r"|Err:\d{3}|#{10,}",
    re.IGNORECASE,
)
# How WPS stores a picture in a cell.
_PICTURE = re.compile(r"=?@?(_xlfn\.)?DISPIMG\(\s*\"", re.IGNORECASE)
_TIME = r"(?:[ t,]+\d{1,2}:\d\d.*)?"
_EXCEL_EPOCH = date(1899, 12, 30)


def fault(cell: Cell) -> FileNote | None:
    """What a cell holds when that is no text of its author's."""
    if isinstance(cell, list):
        return None
    if _PICTURE.search(cell):
        return FileNote("a_picture")
    return FileNote("an_error", text=cell[:20]) if _NO_VALUE.fullmatch(cell) else None


def questions(cell: Cell, *, one_to_a_line: bool) -> list[str]:
    items = cell if isinstance(cell, list) else cell.split("\n") if one_to_a_line else [cell]
    return [" ".join(item.split()) for item in items if item.strip()]


def phrasings(cell: Cell) -> list[str]:
    if (items := _listed(cell)) is None:
        items = _BETWEEN_PHRASINGS.split(str(cell))
        # A semicolon may be part of a phrasing, so it separates only where nothing else does.
        items = [item.strip() for item in (items if len(items) > 1 else re.split("[;；]", items[0])) if item.strip()]
        if len(items) > 1 and all(_NUMBERING.match(item) for item in items):
            items = [_NUMBERING.sub("", item) for item in items]
        items = [item for item in items if item.lower() not in _NOTHING]
    return [" ".join(item.split()) for item in items if item.strip()]


def keywords(cell: Cell) -> list[str]:
    if (items := _listed(cell)) is None:
        items = [item for item in _BETWEEN_KEYWORDS.split(str(cell)) if item.strip().lower() not in _NOTHING]
    return [item.strip() for item in items if item.strip()]


def flag(text: str) -> bool:
    word = unicodedata.normalize("NFKC", text).casefold().replace("\ufe0f", "")
    if word not in _YES and word not in _NO and word not in _NOTHING:
        raise ValueError(FileNote("not_a_flag", text=text))
    return word in _YES


def switched_off(text: str) -> bool:
    return normalise(text) in _SWITCHED_OFF


def switched_on(text: str) -> bool:
    return normalise(text) in _YES


def day(text: str) -> date | None:
    typed = normalise(text)
    if typed in _FOR_EVER:
        return None
    if found := re.fullmatch(rf"(\d{{1,2}})[-/.](\d{{1,2}})[-/.](\d{{4}}){_TIME}", typed):
        first, second, year = map(int, found.groups())
        if first != second and max(first, second) <= 12:
            raise ValueError(FileNote("unclear_date", text=text))
        typed = f"{year}-{min(first, second)}-{max(first, second)}"
    with suppress(ValueError):
        for pattern in (r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2}) ?[日号]?", r"(\d{4})(\d\d)(\d\d)"):
            if found := re.fullmatch(pattern + _TIME, typed):
                return date(*map(int, found.groups()))
        # A date whose cell has lost its format shows Excel's count of days.
        if re.fullmatch(r"[3-7]\d{4}(\.\d+)?", typed):
            return _EXCEL_EPOCH + timedelta(days=int(float(typed)))
    words = " ".join(re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", typed)))
    for layout in ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"):
        with suppress(ValueError):
            return datetime.strptime(words, layout).replace(tzinfo=UTC).date()
    raise ValueError(FileNote("not_a_date", text=text))


def moment(text: str) -> datetime | None:
    """An update time is only a hint, so one that cannot be read is none."""
    with suppress(ValueError, OverflowError):
        found = datetime.fromisoformat(text)
        return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    with suppress(ValueError):
        if known := day(text):
            return datetime(known.year, known.month, known.day, tzinfo=UTC)
    return None


def _listed(cell: Cell) -> list[str] | None:
    if isinstance(cell, list):
        return cell
    if cell.startswith("["):
        with suppress(ValueError, RecursionError):
            if all(isinstance(item, str) for item in json.loads(cell)):
                return [clean(item) for item in json.loads(cell)]
    return None
