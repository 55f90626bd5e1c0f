"""Text that people read: catalogues, and things to say that are worded only once their reader is known."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import ClassVar, Protocol, runtime_checkable

import yaml


@cache
def load_catalogue(package: str, file: str) -> Mapping[str, str]:
    texts: dict[str, str] = yaml.safe_load((files(package) / file).read_bytes())
    return texts


@runtime_checkable
class Wordable(Protocol):
    def worded(self, language: str) -> str: ...


class Note:
    """A key into a catalogue, and its placeholders' values. A value may itself be a note."""

    # The package and the file of a subclass's catalogue. `{language}` stands for each language.
    catalogue: ClassVar[tuple[str, str]]

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    @classmethod
    def texts(cls, language: str) -> Mapping[str, str]:
        package, file = cls.catalogue
        return load_catalogue(package, file.format(language=language))

    def worded(self, language: str) -> str:
        values = {
            name: each.worded(language) if isinstance(each, Wordable) else each for name, each in self.values.items()
        }
        return self.texts(language)[self.key].format(**values)

    def __str__(self) -> str:
        return self.worded("en")


class EntryNote(Note):
    catalogue = ("kb", "texts/{language}.yaml")


def worded(said: str | Wordable, language: str) -> str:
    """Plain text is somebody's own words, and stays as it is."""
    return said if isinstance(said, str) else said.worded(language)


def cause_of(error: BaseException) -> str | Note:
    """The note that an error was raised with, as in `ValueError(FileNote("empty"))`, or else its own words."""
    return next((said for said in error.args if isinstance(said, Note)), str(error))
