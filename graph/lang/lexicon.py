"""Every language's words about goods, joined. Each is looked up by its key, which has no spaces and no plural."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from graph.lang.patterns import folders
from kb.catalogue.text_index import key_of


@dataclass
class AttributeKind:
    name: str
    labels: dict[str, str] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)
    own_field: str = ""
    measure: str = ""
    ranked_by: str = ""
    fallbacks: tuple[str, ...] = ()
    choice: bool = False


class Adjective(NamedTuple):
    # Empty for one that takes its meaning from the attribute beside it, as 大 does.
    kind: str
    descending: bool
    # "more" or "top", where the word says so itself.
    degree: str = ""


@dataclass
class Lexicon:
    kinds: dict[str, AttributeKind] = field(default_factory=dict)
    cues: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    asks: dict[str, str] = field(default_factory=dict)
    adjectives: dict[str, Adjective] = field(default_factory=dict)
    # A value's kind, and the part of it that a cell must hold.
    values: dict[str, tuple[str, str]] = field(default_factory=dict)
    goods: dict[str, tuple[str, ...]] = field(default_factory=dict)
    qualities: dict[str, tuple[str, ...]] = field(default_factory=dict)


@cache
def lexicon() -> Lexicon:
    found = Lexicon(goods=_synonyms("goods.toml"), qualities=_synonyms("qualities.toml"))
    for language, cues in _files("selling.toml"):
        for cue, written in cues.items():
            for word in _words(written, language):
                if cue in ("up", "down"):
                    found.adjectives |= _forms(word, Adjective("", cue == "up"))
                else:
                    found.cues[key_of(word)].add(cue)
    for language, kinds in _files("attributes.toml"):
        for name, row in kinds.items():
            _add_kind(found, found.kinds.setdefault(name, AttributeKind(name)), row, language)
    found.cues = dict(found.cues)
    return found


def _add_kind(found: Lexicon, kind: AttributeKind, row: Mapping[str, Any], language: str) -> None:
    headings, asks, more, less, values = (
        _words(row.get(part, ""), language) for part in ("headings", "asks", "more", "less", "values")
    )
    kind.labels[language] = row["label"]
    kind.headings += headings
    kind.own_field, kind.measure = row.get("field", kind.own_field), row.get("measure", kind.measure)
    kind.ranked_by = row.get("ranked_by", kind.ranked_by)
    kind.fallbacks, kind.choice = tuple(row.get("else", kind.fallbacks)), row.get("choice", kind.choice)
    # 长 alone is a heading, but in a question it is an adjective.
    found.asks |= {key_of(word): kind.name for word in (*(each for each in headings if len(each) > 1), *asks)}
    for word in (*more, *less):
        found.adjectives |= _forms(word, Adjective(kind.name, word in more))
    for word in values:
        found.values[key_of(word)] = kind.name, word
        if kind.name == "colour" and not word.isascii():
            found.values[f"{word}色"] = kind.name, word


def _forms(word: str, adjective: Adjective) -> dict[str, Adjective]:
    forms = {key_of(word): adjective}
    if word.isascii():
        for root in (word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i"):
            forms |= {f"{root}er": adjective._replace(degree="more"), f"{root}est": adjective._replace(degree="top")}
    return forms


def _synonyms(file: str) -> dict[str, tuple[str, ...]]:
    groups: dict[str, list[str]] = {}
    for language, written in _files(file):
        for name, words in written.items():
            groups.setdefault(name, [name]).extend(_words(words, language))
    found: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for group in groups.values():
        for word in group:
            found[key_of(word)] += tuple(group)
    return dict(found)


def _files(name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for folder in folders():
        if (path := folder / name).is_file():
            yield folder.name, tomllib.loads(path.read_text(encoding="utf-8"))


def _words(written: str, language: str) -> list[str]:
    """A language that spaces its words separates them by commas."""
    return [word.strip() for word in (written.split() if language == "zh" else written.split(",")) if word.strip()]
