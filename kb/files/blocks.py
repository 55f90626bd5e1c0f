"""A document as a run of headings and paragraphs, whatever its format."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kb.files.table import MAX_PAGES, FileRefused, Place, clean
from kb.text import has_chinese


class Block(NamedTuple):
    text: str
    # 0 for a paragraph. Of two headings, the one with the higher level is inside the other.
    level: int = 0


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
_PLAIN_HEADING, _QUESTION_HEADING = 16, 17
_ASKS = re.compile(r"(q|问|问题)\d*\s*[:：]\s*", re.IGNORECASE)
_REPLIES = re.compile(r"^(a|答|答案|回答)\d*\s*[:：]\s*", re.IGNORECASE)
_ENDS_SENTENCE = re.compile(r"[。！？.!?;；:：][\"'”’)）]*$")
_PAGE_NUMBER = re.compile(r"[-–— ]*(第|page)? ?\d+ ?页?( ?(/|of|[，,]? ?共) ?\d+ ?页?)?[-–— ]*", re.IGNORECASE)
_WIDEST_HEADING = 50


def markdown_blocks(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    text = re.sub(r"\A---\n.*?\n---\n", "", clean(text), flags=re.DOTALL)
    lines, blocks = [line.rstrip() for line in text.split("\n")], []
    tokens = MarkdownIt().enable("table").parse(text)
    for at, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        if token.type == "heading_open":
            blocks.append(Block(tokens[at + 1].content.strip("*_ "), int(token.tag[1])))
        elif body := re.sub(r"<!--.*?-->", "", "\n".join(lines[slice(*token.map)]), flags=re.DOTALL).strip():
            bold = re.fullmatch(r"\*\*([^*\n。]{1,60})\*\*", body)
            blocks.append(Block(bold[1], _PLAIN_HEADING) if bold else Block(body))
    return blocks if any(block.level for block in blocks) else text_blocks(text)


def text_blocks(text: str) -> list[Block]:
    return _find_headings(Block(paragraph) for paragraph in _unwrap(clean(text).split("\n")))


def docx_blocks(data: bytes, place: Place) -> list[Block]:
    import docx

    try:
        blocks = [
            block for part in docx.Document(io.BytesIO(data)).iter_inner_content() if (block := _word_block(part))
        ]
    except Exception as error:  # The zip, the XML and the package layers each raise their own kinds.
        raise FileRefused(place, "it is damaged or is not a Word document; save it again as DOCX") from error
    return blocks if sum(block.level > 0 for block in blocks) > 1 else _find_headings(blocks)


def pdf_blocks(data: bytes, place: Place) -> list[Block]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        pages = PdfReader(io.BytesIO(data)).pages
        texts = [page.extract_text() for page in pages] if len(pages) <= MAX_PAGES else None
    except Exception as error:  # A damaged file can fail anywhere in the parser.
        raise FileRefused(place, f"it is damaged or locked with a password ({error})") from error
    if texts is None:
        raise FileRefused(place, f"it has more than {MAX_PAGES:,} pages; split it")
    if not any(text.strip() for text in texts):
        raise FileRefused(place, "it holds no text; a scan must go through text recognition first")
    # Some fonts give radicals (⼈) for the characters that look like them (人).
    texts = [re.sub("[\u2f00-\u2fdf\ufb00-\ufb06]", lambda c: unicodedata.normalize("NFKC", c[0]), t) for t in texts]
    return text_blocks("\n".join(_without_margins([clean(text).split("\n") for text in texts])))


def _word_block(part: Any) -> Block | None:
    if hasattr(part, "rows"):
        rows = (" | ".join(clean(cell.text) for cell in row.cells) for row in part.rows)
        return Block("\n".join(row for row in rows if row.strip(" |")))
    style = part.style.name or ""
    if not (text := clean(part.text)) or style.lower().startswith("toc"):
        return None
    if found := re.fullmatch(r"title|(?:heading|标题) ?(\d)", style, re.IGNORECASE):
        return Block(text, int(found[1] or 0) + 1)
    if _could_be_heading(text) and all(run.bold for run in part.runs if run.text.strip()):
        return Block(text, _numbered_level(text) or _PLAIN_HEADING)
    listed = style.startswith("List") or part._p.xpath("./w:pPr/w:numPr")
    return Block(f"- {text}" if listed else text)


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """Page numbers, and running heads and feet, would cut the sentence that spans two pages."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    edges = Counter(found for lines in pages for found in {shape(line) for line in (*lines[:2], *lines[-2:])})
    running = {found for found, times in edges.items() if times >= max(2, 0.8 * len(pages))}
    for lines in pages:
        for at, line in enumerate(lines):
            if 2 <= at < len(lines) - 2 or not (shape(line) in running or _PAGE_NUMBER.fullmatch(line)):
                yield line


def _unwrap(lines: list[str]) -> Iterator[str]:
    """Paragraphs. A line that reaches the margin, or stops mid-sentence, runs on into the next."""
    widths = sorted(_width(line) for line in lines if line.strip()) or [0]
    margin = max(0.8 * widths[len(widths) * 9 // 10], 36)
    paragraph, runs_on = "", False
    for line in map(str.strip, lines):
        starts_afresh = LIST_ITEM.match(line) or _numbered_level(line) or _ASKS.match(line) or _REPLIES.match(line)
        if line and runs_on and not starts_afresh:
            paragraph += line if has_chinese(paragraph[-2:] + line[:1]) else f" {line}"
        else:
            if paragraph:
                yield paragraph
            paragraph = line
        runs_on = line.endswith((",", "，", "、")) or (_width(line) >= margin and not _ENDS_SENTENCE.search(line))
    if paragraph:
        yield paragraph


def _find_headings(blocks: Iterable[Block]) -> list[Block]:
    """In a document that does not mark its headings, tell them by their numbers and their shape."""
    given, found = list(blocks), list[Block]()
    for at, (text, level) in enumerate(given):
        following = given[at + 1].text if at + 1 < len(given) else ""
        numbered = _numbered_level(text)
        in_list = bool(found) and not found[-1].level and found[-1].text.endswith((":", "："))
        if level:
            found.append(Block(text, level))
        elif asks := _ASKS.match(text):
            found.append(Block(text[asks.end() :], _QUESTION_HEADING))
        elif not following or in_list or not _could_be_heading(text):
            found.append(Block(_REPLIES.sub("", text)))
        elif not found:
            found.append(Block(text, numbered or 1))
        elif numbered and (numbered < 14 or _numbered_level(following) != numbered):
            # The last of a run of numbered lines is still an item.
            ends_list = numbered >= 14 and not found[-1].level and _numbered_level(given[at - 1].text) == numbered
            found.append(Block(text, 0 if ends_list else numbered))
        elif not LIST_ITEM.match(text) and not _could_be_heading(following) and not re.search("[:：|\t]", text):
            found.append(Block(text, _PLAIN_HEADING))
        else:
            found.append(Block(text))
    return found


def _could_be_heading(text: str) -> bool:
    return (
        _width(text) <= _WIDEST_HEADING and not re.search(r"[。，；！\n]|[.,;!:：]$", text) and not _REPLIES.match(text)
    )


def _numbered_level(text: str) -> int:
    return next((level for pattern, level in _NUMBERED_HEADINGS if pattern.match(text)), 0)


def _width(text: str) -> int:
    return (len(text) + len(text.encode())) // 2
