"""Read the library's topics from `data/*.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Topic:
    id: str
    # By language: "zh" and "en".
    title: Mapping[str, str]
    # How shops head it in an FAQ, and what they answer.
    headings: tuple[str, ...]
    answers: tuple[str, ...]
    # How customers ask, the most typical first.
    phrasings: tuple[str, ...]
    # The broader topic whose entry answers this one too, in an FAQ that has none for it.
    part_of: str | None = None


@cache
def library() -> Mapping[str, Topic]:
    """By id."""
    return {
        row["id"]: Topic(
            row["id"],
            row["title"],
            _lines(row["headings"]),
            _lines(row["answers"]),
            _lines(row["phrasings"]),
            row.get("part_of"),
        )
        for path in data_files()
        for row in tomllib.loads(path.read_text(encoding="utf-8"))["topic"]
    }


def data_files() -> list[Path]:
    return sorted(Path(__file__).with_name("data").glob("*.toml"))


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))
