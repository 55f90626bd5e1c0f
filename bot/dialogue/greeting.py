"""What a chat opens with, before the customer has said anything."""

from bot.settings import Settings
from bot.texts import text
from graph.engine.tables import Rules
from graph.lang.blanks import closed_over
from graph.lang.catalogue import catalogue
from graph.values import Language

GREETING = "talk.greeting"


def opening_greeting(settings: Settings, language: Language, flow: Rules | None = None) -> str:
    """The settings' own, else the flow's greeting where the shop has reworded it. No fact is known yet."""
    if language in settings.widget.greeting:
        return settings.widget.greeting[language]
    usual = catalogue(language)[GREETING]
    words = flow.words(GREETING, language) if flow else usual
    reworded = closed_over(words, lambda _: True).strip() if words != usual else ""
    return reworded or text(language, "widget_greeting")
