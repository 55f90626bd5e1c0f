"""Every text that people read exists in every language."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from bot.texts import ServerNote
from graph.flow.faults import unknown
from graph.lang.catalogue import FlowNote
from graph.values import LANGUAGES
from kb.files.notes import FileNote
from kb.notes import EntryNote
from kb.text import has_chinese

ROOT = Path(__file__).parent.parent
NOTES = {kind.__name__: kind for kind in (EntryNote, FileNote, FlowNote, ServerNote)}


def placeholders(words):
    return {name for _, name, _, _ in Formatter().parse(words) if name}


@pytest.mark.parametrize("kind", NOTES.values())
def test_no_key_lacks_a_language(kind):
    keys = {key for language in LANGUAGES for key in kind.texts(language)}
    assert not [(key, language) for key in keys for language in LANGUAGES if not kind.texts(language).get(key)]


@pytest.mark.parametrize("kind", [EntryNote, FileNote, FlowNote])
def test_no_chinese_text_is_left_in_english(kind):
    prose = {key: re.sub(r"\{.*?\}", "", words) for key, words in kind.texts("zh").items()}
    assert not [key for key, words in prose.items() if re.search("[a-z]{2}", words) and not has_chinese(words)]


def test_every_note_in_the_source_has_its_words_and_gives_their_values():
    wrong, seen = [], 0
    for path in (path for package in ("bot", "graph", "kb") for path in (ROOT / package).rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        for call in ast.walk(ast.parse(text)) if "Note(" in text else ():
            match call:
                case ast.Call(ast.Name(name), [ast.Constant(key)], keywords) if name in NOTES:
                    seen += 1
                    given = {keyword.arg for keyword in keywords}
                    for language in LANGUAGES:
                        words = NOTES[name].texts(language).get(key)
                        if words is None or not (None in given or placeholders(words) <= given):
                            wrong.append(f"{path.name}:{call.lineno}: {key} in {language}")
    assert seen > 100 and not wrong


def test_every_kind_of_name_that_the_flow_check_can_miss_has_words():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "graph" / "flow").glob("*.py"))
    kinds = set(re.findall(r'(?:\bunknown\(|_named\((?:\(.*?\)|\w+), )"([\w -]+)"', source))
    kinds |= set(re.findall(r'"([\w.]+)":', source.partition("def _condition(")[2].partition("}")[0]))
    assert len(kinds) > 15
    for kind in kinds:
        assert has_chinese(unknown(kind, "x", ()).worded("zh"))
