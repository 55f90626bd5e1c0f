"""Cut a document into passages that can each be shown alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from kb.entry import MAX_ANSWER_CHARACTERS, Entry, EntryKind, entry_id
from kb.files.blocks import LIST_ITEM, Block
from kb.files.notes import FileNote
from kb.files.reading import ParsedFiles
from kb.files.table import FileRefused, Place
from kb.text import phrasing_key
from kb.voters import HEADING_MARK, sentences

# In UTF-8 bytes, which say about as much in Chinese as in English. Paragraphs are joined up to the first size,
# and only one longer than the second is cut, between sentences.
_COMFORTABLE = 600
_TOO_LONG = 2400
_LONGEST_HEADING = 120


def read_passages(blocks: Sequence[Block], place: Place, reading: ParsedFiles) -> None:
    headings = [block.level for block in blocks if block.level]
    has_title = bool(headings) and blocks[0].level > 0 and all(level > blocks[0].level for level in headings[1:])
    title = blocks[0].text if has_title else PurePath(place.file).stem
    seen: Counter[str] = Counter()
    for path, paragraphs in _sections(blocks[1:] if has_title else blocks):
        name = HEADING_MARK.join(" ".join(heading.split())[:_LONGEST_HEADING] for heading in (title, *path))
        for text in map(str.strip, _pack(paragraphs)):
            if len(text) > MAX_ANSWER_CHARACTERS:
                raise FileRefused(place, FileNote("endless", name=name, count=len(text)))
            seen[phrasing_key(name)] += 1
            question = name if (count := seen[phrasing_key(name)]) == 1 else f"{name} ({count})"
            passage = Entry(
                id=entry_id(question), question=question, answer=text, kind=EntryKind.PASSAGE, source=place.file
            )
            reading.add(passage, place)
    reading.documents.add(place.file)


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[list[str], list[Block]]]:
    path: list[Block] = []
    paragraphs: list[Block] = []
    for block in (*blocks, Block("", 1)):
        if not block.level:
            paragraphs += [block] if block.text else []
            continue
        if paragraphs:
            yield [heading.text for heading in path], paragraphs
        elif path and path[-1].level >= block.level:
            # A heading with nothing under it was a short statement, and must not be lost.
            yield [heading.text for heading in path], [path[-1]]
        path, paragraphs = [*(heading for heading in path if heading.level < block.level), block], []


def _pack(paragraphs: Sequence[Block]) -> Iterator[str]:
    passage = ""
    for thought in _thoughts(paragraphs):
        if passage and len(f"{passage}{thought}".encode()) > _COMFORTABLE:
            yield passage
            passage = ""
        passage = f"{passage}\n{thought}" if passage else thought
    yield passage


def _thoughts(paragraphs: Sequence[Block]) -> Iterator[str]:
    """A list or a table stays with the line that introduces it."""
    joined: list[list[Block]] = []
    for block in paragraphs:
        last = joined[-1] if joined else [Block("")]
        led = last[0].text.endswith((":", "：")) and (len(last) == 1 or LIST_ITEM.match(block.text))
        listed = block.listed or block.text.startswith(("- ", "* ", "•"))
        if joined and not last[-1].header_lines and (led or listed):
            last.append(block)
        else:
            joined.append([block])
    for blocks in joined:
        if len((thought := "\n".join(block.text for block in blocks)).encode()) <= _TOO_LONG:
            yield thought
        elif blocks[-1].header_lines:
            yield from _cut_table(blocks[-1], [block.text for block in blocks[:-1]])
        else:
            yield from _cut(thought)


def _cut_table(table: Block, lead: list[str]) -> Iterator[str]:
    """Between rows. Each piece starts with the header, and with the line that introduces the table if that is short."""
    lines = table.text.split("\n")
    header, rows = lines[: table.header_lines], lines[table.header_lines :]
    if len(introduction := "\n".join(lead).encode()) > _COMFORTABLE:
        yield from _cut(introduction.decode())
        lead = []
    if not rows or len("".join(header).encode()) > 2 * _COMFORTABLE:
        # No header is that long: the table only lays out paragraphs.
        header, rows = [], lines
    piece: list[str] = []
    for row in rows:
        for part in _cut(row) if len(row.encode()) > _TOO_LONG else [row]:
            if len("".join(piece).encode()) > _COMFORTABLE:
                yield "\n".join((*lead, *header, *piece))
                piece = []
            piece.append(part)
    yield "\n".join((*lead, *header, *piece))


def _cut(thought: str) -> Iterator[str]:
    start = end = 0
    for sentence in sentences(thought):
        end = thought.index(sentence, end) + len(sentence)
        if len(thought[start:end].encode()) > 2 * _COMFORTABLE and not sentence.endswith((";", "；", ":", "：")):
            yield thought[start:end].strip()
            start = end
    if rest := thought[start:].strip():
        yield rest
