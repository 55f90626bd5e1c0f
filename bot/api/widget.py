"""What the widget asks before it has a session."""

from functools import partial
from typing import get_args

from bot.conversation import admission, history
from bot.http.routing import Access, Call, Routes
from bot.texts import text
from bot.wire.chat import SignedIdentity, Unread, WidgetConfig, WidgetPage
from graph.values import Language
from kb.where import Location

routes = Routes()


@routes.add("GET", "/widget", Access.ANYONE)
async def get_widget_settings(call: Call, query: WidgetPage) -> WidgetConfig:
    if origin := call.request.headers.get("Origin"):
        await call.context.sites.note_load(origin)
    chosen, languages = call.context.settings.widget, get_args(Language)
    location = Location(url=query.page)
    starters = partial(call.context.dialogues.knowledge.starters, location=location)
    return WidgetConfig(
        color=chosen.color,
        position=chosen.position,
        avatar=chosen.avatar,
        title={language: text(language, "widget_title") for language in languages} | chosen.title,
        greeting={language: call.context.dialogues.greeting(language, location) for language in languages},
        suggestions={language: starters(chosen.suggestions.get(language, [])) for language in languages},
    )


@routes.add("POST", "/widget/unread", Access.ANYONE)
async def count_unread_replies(call: Call, body: SignedIdentity) -> Unread:
    """The replies that a signed-in customer has seen on no device. The signed identity is the credential."""
    identity = admission.verified_identity(body.identity, call.context.identity_secret)
    return Unread(count=await call.context.db.read(history.count_unread, identity.sub))
