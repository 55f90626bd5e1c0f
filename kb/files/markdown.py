"""A Markdown document's blocks. Each keeps its markup, and must make sense without the rest of the file."""

import re

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference

from kb.files.blocks import PLAIN_HEADING, Block, text_blocks, with_tables
from kb.files.notes import FileNote
from kb.files.reading import ParsedFiles
from kb.files.table import Place, clean

# Code comes first so that it is passed over, and so does a link that has its address with it.
_REFERENCE = re.compile(r"`[^`\n]*`|\\.|\[((?:[^\[\]]|\[[^\[\]]*\])+)\](?:\[([^\[\]]*)\]|(?!\())")
_FOOTNOTE = re.compile(r"^ {0,3}\[(\^[^\]\s]+)\]: *(.*)", re.MULTILINE)
_STRUCK = re.compile(r"`[^`\n]*`|(~~(?=[^\s~])[^~\n]+(?<=\S)~~|<(del|s|strike)>[^\n]*?</\2>)")


def markdown_blocks(text: str, place: Place, reading: ParsedFiles) -> list[Block]:
    parser = MarkdownIt().enable("table")
    text = re.sub(r"\A---\n.*?\n---\n", lambda front: "\n" * front[0].count("\n"), clean(text), flags=re.DOTALL)
    text = _self_contained(text, parser, place, reading)
    lines, blocks = [line.rstrip() for line in text.split("\n")], []
    tokens = parser.parse(text)
    for at, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        if token.type == "heading_open":
            blocks.append(Block(tokens[at + 1].content.strip("*_ "), int(token.tag[1])))
        elif body := re.sub(r"<!--.*?-->", "", "\n".join(lines[slice(*token.map)]), flags=re.DOTALL).strip():
            bold = re.fullmatch(r"\*\*([^*\n。]{1,60})\*\*", body)
            blocks += [Block(bold[1], PLAIN_HEADING)] if bold else with_tables(body)
    return blocks if any(block.level for block in blocks) else text_blocks(text)


def _self_contained(text: str, parser: MarkdownIt, place: Place, reading: ParsedFiles) -> str:
    """Addresses and footnotes move to where they are used, and struck-out text goes."""
    notes = dict(_FOOTNOTE.findall(text))
    text = _FOOTNOTE.sub("", text)
    found: dict[str, dict[str, dict[str, str]]] = {}
    tokens, lines = parser.parse(text, found), text.split("\n")
    references = found.get("references", {})

    def resolve(link: re.Match[str]) -> str:
        words = link[1]
        if words in notes:
            return f" ({notes[words]})" + (_REFERENCE.sub(resolve, f"[{link[2]}]") if link[2] else "")
        if words and (target := references.get(normalizeReference(link[2] or words))):
            return f"[{words}]({target['href'].replace('(', '%28').replace(')', '%29')})"
        return link[0]

    for target in references.values():
        for at in range(*map(int, target["map"])):
            lines[at] = ""
    for start, end in sorted({(each.map[0], each.map[1]) for each in tokens if each.type == "inline" and each.map}):
        written = "\n".join(lines[start:end])
        if (kept := _STRUCK.sub(lambda each: "" if each[1] else each[0], written)) != written:
            reading.warn(place._replace(row=start + 1, unit="line"), FileNote("struck_text"))
        lines[start:end] = _REFERENCE.sub(resolve, kept).split("\n")
    return "\n".join(lines)
