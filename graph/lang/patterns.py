"""Named regular expressions, each written once a language and joined here."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from kb.prefilter import prefiltered
from kb.text import HAN

_REFERENCE = re.compile(r"<<(\w+)>>")


@cache
def folders() -> tuple[Traversable, ...]:
    """One for each language, in the order of their names."""
    found = (path for path in files(__package__).iterdir() if path.joinpath("texts.yaml").is_file())
    return tuple(sorted(found, key=lambda path: path.name))


class Patterns:
    """The file of this name in every language. A pattern matches where any language's does.

    Each is verbose, so a space is written `\\ `. `<<name>>` stands for another pattern, and `<<han>>` for a Chinese
    character.
    """

    def __init__(self, file: str, flags: int = 0) -> None:
        self._flags = re.VERBOSE | flags
        self._written: dict[str, list[str]] = {"han": [f"[{HAN}]"]}
        self._compiled: dict[str, re.Pattern[str]] = {}
        self.names: list[str] = []
        for path in (folder / file for folder in folders()):
            for name, pattern in tomllib.loads(path.read_text(encoding="utf-8")).items() if path.is_file() else ():
                self._written.setdefault(name, []).append(pattern)
                self.names += [name] * (name not in self.names)

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            self._compiled[name] = self.compile(f"<<{name}>>")
        return self._compiled[name]

    def by_language(self, name: str) -> list[re.Pattern[str]]:
        """Apart, so that a long pattern is not tried on a text in another script."""
        return [self.compile(pattern) for pattern in self._written[name]]

    def compile(self, pattern: str) -> re.Pattern[str]:
        """For a pattern that is the same in every language, made of those that are not."""
        return prefiltered(self._spelled(pattern), self._flags)

    def _spelled(self, pattern: str) -> str:
        return _REFERENCE.sub(lambda name: "(?:" + "|".join(map(self._spelled, self._written[name[1]])) + ")", pattern)
