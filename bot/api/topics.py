"""The library of topics, whose phrasings entries borrow. Reading shows the draft, and changes go into it."""

import time

from bot.http.routing import Access, Call, Routes
from bot.insight import missing_topics
from bot.studio import entries, topics
from bot.studio.thread import aside
from bot.wire.knowledge import EntryView
from bot.wire.topics import MissingTopicQuery, MissingTopics, TopicLink, TopicLinks, TopicList

routes = Routes()


@routes.add("GET", "/topics", Access.STAFF)
async def list_topics(call: Call) -> TopicList:
    return await aside(topics.listed)


@routes.add("GET", "/topics/links", Access.ADMIN)
async def list_links(call: Call) -> TopicLinks:
    links = await topics.links(call.context.db, call.context.dialogues.knowledge)
    return TopicLinks(links={entry_id: list(linked) for entry_id, linked in links.items()})


@routes.add("GET", "/topics/missing", Access.ADMIN)
async def list_missing_topics(call: Call, query: MissingTopicQuery) -> MissingTopics:
    covered = await topics.covered(call.context.db, call.context.dialogues.knowledge)
    return await call.context.db.read(missing_topics.ranked, query, time.time(), covered)


@routes.add("POST", "/entries/{id}/topics", Access.ADMIN)
async def link_entry(call: Call, id: str, body: TopicLink) -> EntryView:
    """Adds a topic to those that the entry borrows from. They then all count as chosen."""
    db, knowledge = call.context.db, call.context.dialogues.knowledge
    automatic = (await topics.links(db, knowledge)).get(id, ())
    await db.write(entries.add_topic, id, body.topic, automatic, call.staff.name)
    return await db.read(entries.get, id, knowledge.today())
