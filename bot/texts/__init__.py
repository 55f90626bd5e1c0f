"""What the server itself says to customers and staff, a catalogue a language. The flow's words are in the flow."""

from collections.abc import Mapping

from graph.values import LANGUAGES, Language
from kb.notes import Note, Wordable, worded


class ServerNote(Note):
    catalogue = ("bot.texts", "{language}.yaml")


def catalogue(language: Language) -> Mapping[str, str]:
    return ServerNote.texts(language)


def text(language: Language, key: str, **values: object) -> str:
    return catalogue(language)[key].format(**values)


def in_every_language(said: str | Wordable) -> dict[str, str]:
    return {language: worded(said, language) for language in LANGUAGES}


def section(language: Language, name: str) -> dict[str, str]:
    """The texts whose keys are `name.something`, by that something."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): words for key, words in catalogue(language).items() if key.startswith(prefix)}


def team_name(language: Language, team: str) -> str:
    """As the console shows it. Only the teams that exist from the start have a name in each language."""
    return catalogue(language).get(f"team.{team}", team)
