"""What the desk itself says to customers and staff, a catalogue a language. The flow's words are in the flow."""

import tomllib
from functools import cache
from importlib.resources import files

from graph.values import Language


@cache
def catalogue(language: Language) -> dict[str, str]:
    return tomllib.loads((files(__package__) / f"{language}.toml").read_text(encoding="utf-8"))


def text(language: Language, key: str, **values: object) -> str:
    return catalogue(language)[key].format(**values)
