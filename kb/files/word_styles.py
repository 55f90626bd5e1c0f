"""What a Word paragraph or run inherits from its styles, and the number that Word puts before a paragraph."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

# An lxml element, which has no types.
Xml: TypeAlias = Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEVELS = 9
_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "chineseLegalSimplified": "壹贰叁肆伍陆柒捌玖拾",
    "ideographLegalTraditional": "壹貳參肆伍陸柒捌玖拾",
}


def value(element: Xml, path: str) -> str | None:
    """A property's value. One that is only switched on, such as <w:b/>, gives "1"."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else str(found.get(f"{W}val", "1"))


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


class Styles:
    def __init__(self, styles: Xml) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in styles.iterfind(f"{W}style")}
        self._inherited: dict[tuple[str | None, str], str | None] = {}

    def name(self, paragraph: Xml) -> str:
        style = value(paragraph, "pPr/pStyle")
        return value(self._by_id.get(style), "name") or style or ""

    def of_paragraph(self, paragraph: Xml, name: str) -> str | None:
        return value(paragraph, f"pPr/{name}") or self.of_style(value(paragraph, "pPr/pStyle"), f"pPr/{name}")

    def of_style(self, style: str | None, path: str) -> str | None:
        if (style, path) not in self._inherited:
            self._inherited[style, path] = next(filter(None, (value(each, path) for each in self._line(style))), None)
        return self._inherited[style, path]

    def _line(self, style: str | None) -> Iterator[Xml]:
        # A damaged file may base two styles on each other.
        for _ in self._by_id:
            if style not in self._by_id:
                return
            yield self._by_id[style]
            style = value(self._by_id[style], "basedOn")


class Numbering:
    """Word stores no numbers, only the rules for them. Ask for each paragraph's label once, in order."""

    def __init__(self, numbering: Xml, styles: Styles) -> None:
        parts = [] if numbering is None else list(numbering)
        self._styles = styles
        self._lists = {part.get(f"{W}numId"): part for part in parts if part.tag == f"{W}num"}
        self._rules = {part.get(f"{W}abstractNumId"): part for part in parts if part.tag == f"{W}abstractNum"}
        # Lists with the same rules count on from one another, unless one says to start again.
        self._counts: dict[str | None, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()

    def label(self, paragraph: Xml) -> tuple[str, int]:
        """Such as "2." or "（三）", "-" for a bullet, and "" outside a list; and how deep the item is."""
        name = self._styles.of_paragraph(paragraph, "numPr/numId") or ""
        if name not in self._lists:
            return "", 0
        rules = value(self._lists[name], "abstractNumId")
        if shared := value(self._rules.get(rules), "numStyleLink"):
            rules = value(self._lists.get(self._styles.of_style(shared, "pPr/numPr/numId")), "abstractNumId")
        changes = self._lists[name].findall(f"{W}lvlOverride")
        own = (level for part in (self._rules.get(rules), *changes) if part is not None for level in part)
        levels = {int(level.get(f"{W}ilvl", 0)): level for level in own if level.tag == f"{W}lvl"}
        depth = self._depth(paragraph, levels)
        counts = self._counts.setdefault(rules, {})
        for above in range(depth):
            counts.setdefault(above, _start(levels.get(above)))
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels.get(depth))
        if (name, depth) not in self._started:
            self._started.add((name, depth))
            for change in changes:
                if change.get(f"{W}ilvl") == str(depth) and (start := value(change, "startOverride")):
                    counts[depth] = int(start)
        for below in range(depth + 1, _LEVELS):
            if depth < int(value(levels.get(below), "lvlRestart") or _LEVELS):
                counts.pop(below, None)
        return _label(levels, counts, depth), depth

    def _depth(self, paragraph: Xml, levels: dict[int, Xml]) -> int:
        style = value(paragraph, "pPr/pStyle")
        tied = next((str(depth) for depth, level in levels.items() if style and value(level, "pStyle") == style), None)
        depth = value(paragraph, "pPr/numPr/ilvl") or tied or self._styles.of_paragraph(paragraph, "numPr/ilvl")
        return min(max(int(depth or 0), 0), _LEVELS - 1)


def _start(level: Xml) -> int:
    return int(value(level, "start") or 1)


def _label(levels: dict[int, Xml], counts: dict[int, int], depth: int) -> str:
    if depth not in levels or value(levels[depth], "numFmt") == "bullet":
        return "-"
    all_decimal = is_on(value(levels[depth], "isLgl"))

    def number(found: re.Match[str]) -> str:
        at = int(found[1]) - 1
        return _numeral(counts.get(at, 1), "" if all_decimal else value(levels.get(at), "numFmt") or "")

    return re.sub(r"%(\d)", number, value(levels[depth], "lvlText") or "").strip()


def _numeral(count: int, kind: str) -> str:
    series = _SERIES.get(kind.removesuffix("Chinese"), "")
    if kind == "none":
        return ""
    if 0 < count <= len(series):
        return series[count - 1]
    if 0 < count < 1000 and ("Counting" in kind or kind == "ideographDigital"):
        return _chinese(count)
    if 0 < count < 4000 and kind.endswith(("Letter", "Roman")):
        text = _roman(count) if kind.endswith("Roman") else chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
        return text.upper() if kind.startswith("upper") else text
    return f"{count:02}" if kind == "decimalZero" else str(count)


def _roman(count: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        text, count = text + letters * (count // worth), count % worth
    return text


def _chinese(count: int) -> str:
    digits = zip(map(int, f"{count:03}"), ("百", "十", ""), strict=True)
    text = "".join("零一二三四五六七八九"[digit] + unit * bool(digit) for digit, unit in digits)
    return re.sub("^一十", "十", text.strip("零"))
