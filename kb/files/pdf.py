"""A PDF's blocks, read by PDFium."""

import ctypes
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from kb.files.blocks import Block, text_blocks
from kb.files.links import is_reachable, linked
from kb.files.notes import FileNote
from kb.files.reading import ParsedFiles
from kb.files.table import MAX_PAGES, FileRefused, Place, clean
from kb.text import has_chinese

# PDFium must not be entered by two threads at once.
_PDFIUM = threading.Lock()
# A font draws a radical (⻔) and its character (门) with one shape, and a PDF may name either. Unicode's own
# normalisation covers the Kangxi radicals and ligatures, but not these.
_RADICALS = str.maketrans(
    "⺁⺇⺌⺎⺏⺐⺒⺓⺛⺝⺞⺠⺩⺫⺸⺽⻁⻃⻄⻅⻆⻇⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳⺅⺉⺖⺘⺡⺣⺨⺭⺰⻂⻈⻌⻐⻠⺾",
    "厂几小兀尣尢巳幺旡月歺民王罒羊臼虎覀西见角角贝车長镸长门青韦页风飞食首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟亻刂忄扌氵灬犭礻纟衤讠辶钅饣艹",
)
_LOOK_ALIKE = re.compile("[\u2e80-\u2fdf\uf900-\ufb06]")
_UNREADABLE = re.compile("[\ufffd\ue000-\uefff\x01\x03-\x08\x0e-\x1f]")
_PAGE_NUMBER = re.compile(r"[-–— ]*(第|page)? ?\d+ ?页?( ?(/|of|[，,]? ?共) ?\d+ ?页?)?[-–— ]*", re.IGNORECASE)
# A browser prints the time and the title above a page, and the address and the page's number below it.
_BROWSER_FOOT = re.compile(r"(https?:|file:|about:).+ \d+/\d+")
_BROWSER_MARGIN = re.compile(rf"[\d/.-]{{6,10}},? [上下午]*\d\d?:\d\d\b.*|{_BROWSER_FOOT.pattern}")
# In points, and as a share of the page.
_THICKEST_LINE = 3
_LARGE_PICTURE = 0.1


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


def pdf_blocks(data: bytes, place: Place, reading: ParsedFiles) -> list[Block]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise FileRefused(place, FileNote("too_many_pages", most=MAX_PAGES))
            texts = []
            for at in range(len(document)):
                with closing(document[at]) as page:
                    texts.append(_Page(page, place._replace(row=at + 1, unit="page"), reading).read())
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise FileRefused(place, FileNote("password")) from error
        raise FileRefused(place, FileNote("not_pdf")) from error
    if not any(texts):
        raise FileRefused(place, FileNote("no_text"))
    return text_blocks("\n".join(_without_margins([text.split("\n") for text in texts])))


class _Page:
    def __init__(self, page: Any, place: Place, reading: ParsedFiles) -> None:
        self._page = page
        self._text = page.get_textpage()
        self._place = place
        self._reading = reading
        self._boxes: list[tuple[int, _Box]] = []

    def read(self) -> str:
        codes = (raw.FPDFText_GetUnicode(self._text.raw, at) for at in range(self._text.count_chars()))
        characters = [chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes]
        self._mend_lines(characters)
        self._drop_struck(characters)
        self._add_addresses(characters)
        text = "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        # PDFium marks a hyphen at the end of a line, and Word's bullets are private characters.
        text = re.sub("(?m)^[\uf000-\uf0ff](?= )", "•", text.replace("\x02", "-").translate(_RADICALS))
        text = clean(_LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))
        if _UNREADABLE.search(text):
            self._warn(FileNote("unknown_characters"))
        if self._picture_share() > _LARGE_PICTURE:
            self._warn(FileNote("unread_picture") if text else FileNote("scan"))
        return text

    def _mend_lines(self, characters: list[str]) -> None:
        """PDFium takes a page with a narrow column for vertical writing, and ends a line after each character."""
        for found in re.finditer("(?<=.)\r\n(?=.)", "".join(characters)):
            before, after = self._box(found.start() - 1), self._box(found.end())
            if before.bottom < (after.top + after.bottom) / 2 < before.top and after.left > before.left:
                spaced = after.left - before.right > 0.1 * (after.top - after.bottom)
                characters[found.start() : found.end()] = [" " * spaced, ""]

    def _drop_struck(self, characters: list[str]) -> None:
        struck = []
        for line in self._lines():
            if crossed := self._crossed_by(line):
                between = range(crossed[0], crossed[-1])
                crossed = sorted({*crossed, *(at for at in between if characters[at] == " ")})
                struck.append("".join(characters[at] for at in crossed))
                for at in crossed:
                    characters[at] = ""
        if any(struck):
            self._warn(FileNote("struck_words", text=" ".join(struck)[:40]))

    def _add_addresses(self, characters: list[str]) -> None:
        spans: list[tuple[str, int, int]] = []
        for address, area in self._links():
            if inside := [at for at, box in self._characters() if _holds(area, box)]:
                start = inside[0]
                # A link that wraps has an area on each line.
                if spans and spans[-1][0] == address and "".join(characters[spans[-1][2] : start]).isspace():
                    start = spans.pop()[1]
                spans.append((address, start, inside[-1] + 1))
        for address, start, end in spans:
            words = "".join(characters[start:end])
            words = words.replace("\r\n", "" if has_chinese(words) else " ")
            if words.strip() and words.replace(" ", "") not in address:
                characters[start:end] = [linked(words, address), *[""] * (end - start - 1)]

    def _box(self, at: int) -> _Box:
        return _Box(*self._text.get_charbox(at, loose=True))

    def _characters(self) -> list[tuple[int, _Box]]:
        """Where each one is drawn. Few pages need this."""
        if not self._boxes:
            drawn = (at for at in range(self._text.count_chars()) if not raw.FPDFText_IsGenerated(self._text.raw, at))
            self._boxes = [(at, self._box(at)) for at in drawn]
        return self._boxes

    def _lines(self) -> Iterator[_Box]:
        for path in self._page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
            box = _Box(*path.get_bounds())
            if box.top - box.bottom <= _THICKEST_LINE < box.right - box.left:
                yield box

    def _crossed_by(self, line: _Box) -> list[int]:
        """A line that strikes text out runs through its middle, and ends where it ends. A table's rule does not."""
        if not self._text.get_text_bounded(*line):
            return []
        height = (line.top + line.bottom) / 2
        crossed = [
            (at, box)
            for at, box in self._characters()
            if line.left < (box.left + box.right) / 2 < line.right
            and abs(height - (box.top + box.bottom) / 2) < 0.2 * (box.top - box.bottom)
        ]
        if not crossed:
            return []
        first, last = crossed[0][1], crossed[-1][1]
        overhang = max(first.left - line.left, line.right - last.right)
        return [at for at, _ in crossed] if overhang < first.top - first.bottom else []

    def _links(self) -> Iterator[tuple[str, _Box]]:
        document, position, link, area = self._page.pdf.raw, ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
        while raw.FPDFLink_Enumerate(self._page.raw, position, link):
            action = raw.FPDFLink_GetAction(link)
            buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0) or 1)
            raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
            if is_reachable(address := buffer.value.decode(errors="replace")) and raw.FPDFLink_GetAnnotRect(link, area):
                yield address, _Box(area.left, min(area.bottom, area.top), area.right, max(area.bottom, area.top))

    def _picture_share(self) -> float:
        pictures = (_Box(*each.get_bounds()) for each in self._page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        width, height = self._page.get_size()
        return float(sum((box.right - box.left) * (box.top - box.bottom) for box in pictures) / (width * height or 1))

    def _warn(self, warning: FileNote) -> None:
        self._reading.warn(self._place, warning)


def _holds(area: _Box, box: _Box) -> bool:
    return area.left < (box.left + box.right) / 2 < area.right and area.bottom < (box.top + box.bottom) / 2 < area.top


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """Page numbers, and running heads and feet, would cut the sentence that spans two pages."""

    def forms(line: str, page: int) -> set[str]:
        """Of a running line's numbers only the page's changes. Rows of a table differ in more."""
        line = line.strip()
        numbers = re.finditer(r"\d{1,4}", line)
        return {line, *(f"{line[: n.start()]}<{int(n[0]) - page}>{line[n.end() :]}" for n in numbers)}

    edges: Counter[str] = Counter()
    for page, lines in enumerate(pages):
        edges.update({form for line in (*lines[:2], *lines[-2:]) for form in forms(line, page)})
    running = {form for form, times in edges.items() if times >= max(2, 0.8 * len(pages))}
    for page, lines in enumerate(pages):
        printed = any(map(_BROWSER_FOOT.fullmatch, lines[-2:]))
        for at, line in enumerate(lines):
            if 2 <= at < len(lines) - 2 or not (
                forms(line, page) & running
                or (line == str(page + 1) if line.isdigit() else _PAGE_NUMBER.fullmatch(line))
                or (printed and _BROWSER_MARGIN.fullmatch(line))
            ):
                yield line
