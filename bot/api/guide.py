"""The guide to a new shop's first hour."""

from bot.http.routing import Access, Call, Routes
from bot.studio import guide, topics
from bot.wire.guide import CommonTopics, Guide, GuideChoices

routes = Routes()


@routes.add("GET", "/guide/choices", Access.ADMIN)
async def get_guide_choices(call: Call) -> GuideChoices:
    return await call.context.db.read(guide.choices)


@routes.add("PATCH", "/guide/choices", Access.ADMIN)
async def change_guide_choices(call: Call, body: GuideChoices) -> None:
    """A field that is left out stays as it is."""
    await call.context.db.write(guide.choose, body)


@routes.add("GET", "/guide", Access.ADMIN)
async def get_guide(call: Call) -> Guide:
    context = call.context
    await context.sites.refresh()
    embedded = any(site.loaded_at for site in context.sites.listed)
    return await context.db.read(guide.progress, embedded, list(context.channels.running))


@routes.add("GET", "/guide/topics", Access.ADMIN)
async def list_common_topics(call: Call) -> CommonTopics:
    return guide.common(await topics.covered(call.context.db, call.context.dialogues.knowledge))
