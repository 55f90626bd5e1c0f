"""The words of exported reports, and the default forbidden words: a catalogue a language."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from graph.values import Language


@cache
def words(language: Language) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{language}.toml").read_text(encoding="utf-8"))


def named(language: Language, section: str, code: str | None) -> str | None:
    """A code that a shop has made up stands for itself."""
    name: str | None = words(language)[section].get(code, code)
    return name
