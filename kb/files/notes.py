"""What there is to say of a file, as a value that can be worded in its reader's language."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import yaml


class FileNote:
    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values

    def worded(self, language: str) -> str:
        return _texts(language)[self.key].format(**self.values)

    def __str__(self) -> str:
        return self.worded("en")


@cache
def _texts(language: str) -> Mapping[str, str]:
    texts: dict[str, str] = yaml.safe_load((files(__package__) / "texts" / f"{language}.yaml").read_bytes())
    return texts
