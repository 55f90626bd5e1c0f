"""What the server itself says to customers and staff, a catalogue a language. The flow's words are in the flow."""

from collections.abc import Mapping

from graph.lang.catalogue import load_catalogue
from graph.values import Language


def catalogue(language: Language) -> Mapping[str, str]:
    return load_catalogue(__package__, f"{language}.yaml")


def text(language: Language, key: str, **values: object) -> str:
    return catalogue(language)[key].format(**values)


def section(language: Language, name: str) -> dict[str, str]:
    """The texts whose keys are `name.something`, by that something."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): words for key, words in catalogue(language).items() if key.startswith(prefix)}


def team_name(language: Language, team: str) -> str:
    """As the console shows it. Only the teams that exist from the start have a name in each language."""
    return catalogue(language).get(f"team.{team}", team)
