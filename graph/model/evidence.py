"""Passages and tool results, read into the same statements as a reply."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pydantic import JsonValue

from graph.model.figures import Figure
from graph.model.statements import Statement, find_statements, runs_of
from graph.model.values import Passage, Sources
from kb.text import has_chinese


@dataclass(frozen=True)
class EvidenceSource:
    # None for a tool's result.
    passage: Passage | None
    statements: tuple[Statement, ...]
    # A question or a field's name: it lends its words, and asserts nothing.
    heading: tuple[Statement, ...] = ()

    @cached_property
    def text(self) -> str:
        return "\n".join(statement.text for statement in self.statements)

    @cached_property
    def chinese(self) -> bool:
        return has_chinese(self.text)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        named = (figure for statement in self.heading for figure in statement.figures if figure.kind == "code")
        return (*named, *(figure for statement in self.statements for figure in statement.figures))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Its words, and each Chinese character alone."""
        words = {word for statement in (*self.heading, *self.statements) for word in statement.plain_words}
        return frozenset(words | {character for word in words if has_chinese(word) for character in word})

    def sentence_of(self, statement: Statement) -> list[Statement]:
        return [other for other in self.statements if other.sentence == statement.sentence]


def read_sources(sources: Sources) -> list[EvidenceSource]:
    found = [_read_passage(passage) for passage in sources.passages]
    for call in sources.results:
        # A call's arguments and errors echo the model, so they prove nothing.
        if call.result is not None and not call.error:
            fields = list(_fields("", call.result))
            values = find_statements("\n".join(value for _, value in fields))
            names = find_statements("\n".join(dict.fromkeys(name for name, _ in fields)))
            found.append(EvidenceSource(None, tuple(values), tuple(names)))
    return found


def coverage(text: str, vocabulary: frozenset[str]) -> tuple[float, float]:
    """How much of a text the vocabulary has, and how much there is, in words. Two characters count as a word."""
    known = size = 0.0
    for run in runs_of(text):
        if not has_chinese(run):
            known, size = known + (run in vocabulary), size + 1
            continue
        for index, character in enumerate(run):
            pairs = (run[max(index - 1, 0) : index + 1], run[index : index + 2])
            paired = any(len(pair) == min(len(run), 2) and pair in vocabulary for pair in pairs)
            known += 0.5 if paired else 0.25 * (character in vocabulary)
            size += 0.5
    return known, size


@lru_cache(maxsize=512)
def _read_passage(passage: Passage) -> EvidenceSource:
    return EvidenceSource(passage, tuple(find_statements(passage.text)), tuple(find_statements(passage.title)))


def _fields(name: str, value: JsonValue) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(key, item)
    elif isinstance(value, list):
        yield name, str(len(value))
        for item in value:
            yield from _fields(name, item)
    elif isinstance(value, bool):
        yield name, ("" if value else "not ") + name.replace("_", " ")
    elif value is not None:
        yield name, str(value).replace("not_", "not ")
