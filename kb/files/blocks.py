"""A document as a run of headings and paragraphs, whatever its format."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kb.files.table import clean
from kb.text import has_chinese


class Block(NamedTuple):
    text: str
    # 0 for a paragraph. Of two headings, the one with the higher level is inside the other.
    level: int = 0
    # The format itself says that this is an item of a list.
    listed: bool = False
    # For a table, which has a line for each row: how many of them name its columns.
    header_lines: int = 0


LIST_ITEM = re.compile(r"\s*([-*•·●] ?|\d{1,2}[.、)）](?!\d)|[(（]\w{1,2}[)）]|[①-⑳])")
_COUNT = "[一二三四五六七八九十百零\\d]+"
# Below any level that a format can state itself.
_NUMBERED_HEADINGS = (
    (re.compile(f"第{_COUNT}[章部篇]|(chapter|part) \\w+\\b", re.IGNORECASE), 11),
    (re.compile(f"第{_COUNT}[节条]|[一二三四五六七八九十]+[、.．]|(section|article) \\d", re.IGNORECASE), 12),
    (re.compile(r"[(（][一二三四五六七八九十]+[)）]"), 13),
    (re.compile(r"\d{1,2}\.\d{1,2}[ .、]"), 15),
    (re.compile(r"\d{1,2}[.、．](?!\d)"), 14),
)
PLAIN_HEADING, _QUESTION_HEADING = 16, 17
_ASKS = re.compile(r"(q|问|问题)\d*\s*[:：]\s*", re.IGNORECASE)
_REPLIES = re.compile(r"^(a|答|答案|回答)\d*\s*[:：]\s*", re.IGNORECASE)
_ENDS_SENTENCE = re.compile(r"[。！？.!?;；:：][\"'”’)）]*$")
# As Markdown writes one: a header, a line of dashes, and rows.
_TABLE = re.compile(r"^((?=.*\|).*+\n(?=.*\|)(?=.*-)[ \t>|:-]+$(?:\n.*\|.*)*)", re.MULTILINE)
_WIDEST_HEADING = 50


def text_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    for part in with_tables(clean(text)):
        blocks += [part] if part.header_lines else map(Block, _unwrap(part.text.split("\n")))
    return find_headings(blocks)


def with_tables(text: str) -> list[Block]:
    """Each table in the text, and each stretch between them."""
    parts = enumerate(_TABLE.split(text))
    return [Block(part.strip(), header_lines=2 * (at % 2)) for at, part in parts if part.strip()]


def _unwrap(lines: list[str]) -> Iterator[str]:
    """Paragraphs. A line that reaches the margin, or stops mid-sentence, runs on into the next."""
    widths = sorted(_width(line) for line in lines if line.strip()) or [0]
    margin = max(0.8 * widths[len(widths) * 9 // 10], 36)
    paragraph, runs_on = "", False
    for line in map(str.strip, lines):
        starts_afresh = LIST_ITEM.match(line) or numbered_level(line) or _ASKS.match(line) or _REPLIES.match(line)
        if line and runs_on and not starts_afresh:
            paragraph += line if has_chinese(paragraph[-2:] + line[:1]) else f" {line}"
        else:
            if paragraph:
                yield paragraph
            paragraph = line
        runs_on = line.endswith((",", "，", "、")) or (_width(line) >= margin and not _ENDS_SENTENCE.search(line))
    if paragraph:
        yield paragraph


def find_headings(blocks: Iterable[Block]) -> list[Block]:
    """In a document that does not mark its headings, tell them by their numbers and their shape."""
    given, found = list(blocks), list[Block]()
    for at, block in enumerate(given):
        text = block.text
        following = given[at + 1].text if at + 1 < len(given) else ""
        numbered = numbered_level(text)
        in_list = bool(found) and not found[-1].level and found[-1].text.endswith((":", "："))
        if block.level or block.listed or block.header_lines:
            found.append(block)
        elif asks := _ASKS.match(text):
            found.append(Block(text[asks.end() :], _QUESTION_HEADING))
        elif not following or in_list or not could_be_heading(text):
            found.append(Block(_REPLIES.sub("", text)))
        elif not found:
            found.append(Block(text, numbered or 1))
        elif numbered and (numbered < 14 or numbered_level(following) != numbered):
            # The last of a run of numbered lines is still an item.
            ends_list = numbered >= 14 and not found[-1].level and numbered_level(given[at - 1].text) == numbered
            found.append(Block(text, 0 if ends_list else numbered))
        elif not LIST_ITEM.match(text) and not could_be_heading(following) and not re.search("[:：|\t]", text):
            found.append(Block(text, PLAIN_HEADING))
        else:
            found.append(Block(text))
    return found


def could_be_heading(text: str) -> bool:
    return (
        _width(text) <= _WIDEST_HEADING and not re.search(r"[。，；！\n]|[.,;!:：]$", text) and not _REPLIES.match(text)
    )


def starts_section(text: str) -> bool:
    """第三条 and 二、 number a document's parts, where 1. may as well number a step."""
    return 0 < numbered_level(text) < 14


def numbered_level(text: str) -> int:
    return next((level for pattern, level in _NUMBERED_HEADINGS if pattern.match(text)), 0)


def _width(text: str) -> int:
    return (len(text) + len(text.encode())) // 2
