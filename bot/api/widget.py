"""The widget's look, from the settings."""

from typing import get_args

from bot.http.routing import Access, Call, Routes
from bot.texts import text
from bot.wire.chat import WidgetConfig
from graph.values import Language

routes = Routes()


@routes.add("GET", "/widget", Access.ANYONE)
async def get_widget_settings(call: Call) -> WidgetConfig:
    chosen, languages = call.context.settings.widget, get_args(Language)
    return WidgetConfig(
        color=chosen.color,
        position=chosen.position,
        avatar=chosen.avatar,
        title={language: text(language, "widget_title") for language in languages} | chosen.title,
        greeting={language: text(language, "widget_greeting") for language in languages} | chosen.greeting,
        suggestions={language: chosen.suggestions.get(language, []) for language in languages},
    )
