"""One of the bot's texts while it is edited: what a guest would read, and what may not be saved."""

from collections.abc import Iterable

from bot.dialogue.greeting import GREETING
from bot.refusal import Refusal
from bot.settings import Settings
from bot.wire.flows import FlowChange, FlowSetting, FlowTextPreview, FlowTypedText
from graph.engine.facts import is_of_customer
from graph.lang.blanks import closed_over
from graph.lang.catalogue import FlowNote, is_blank
from graph.values import LANGUAGES


def preview(text: FlowTypedText, settings: Settings) -> FlowTextPreview:
    typed: dict[str, str] = {language: getattr(text, language) for language in LANGUAGES}
    guest = {language: closed_over(words, is_of_customer) for language, words in typed.items()}
    return FlowTextPreview(
        guest={language: words for language, words in guest.items() if words != typed[language]},
        opens_with={str(code): words for code, words in settings.widget.greeting.items()}
        if text.key == GREETING
        else None,
    )


def refuse_blank_texts(edits: Iterable[FlowSetting | FlowChange]) -> None:
    """A file that has one still loads, with a warning."""
    for edit in edits:
        if edit.path[0] == "texts" and isinstance(edit.value, str) and is_blank(edit.path[-1], edit.value):
            raise Refusal("bad_flow", FlowNote("blank_text", key=edit.path[-1]))
