"""The topic library as the console shows it, and what the draft's entries borrow from it."""

from collections.abc import Mapping
from functools import lru_cache

from bot.knowledge import store
from bot.knowledge.live import LiveKnowledge
from bot.store.database import Database
from bot.studio import draft
from bot.studio.thread import aside
from bot.wire.topics import TopicList, TopicView
from kb.text import has_chinese
from kb.topics import Topic, library

_EXAMPLES = 6

Links = Mapping[str, tuple[str, ...]]


def listed() -> TopicList:
    return TopicList(items=list(map(_view, library().values())))


async def links(db: Database, knowledge: LiveKnowledge) -> Links:
    """As they will be once the draft is published."""
    return await aside(_links, db, knowledge, (await db.read(draft.knowledge_revision), knowledge.today()))


async def covered(db: Database, knowledge: LiveKnowledge) -> set[str]:
    return {topic for linked in (await links(db, knowledge)).values() for topic in linked}


# A draft has to be indexed to be linked, so the result is kept for as long as `_edition` names it.
@lru_cache(maxsize=1)
def _links(db: Database, knowledge: LiveKnowledge, _edition: object) -> Links:
    whole = db.read_now(draft.load)
    if whole.changes_knowledge or knowledge.version != whole.live.version:
        knowledge = knowledge.with_contents(store.Contents(whole.live.version, whole.entries(), whole.words()))
    return knowledge.links()


def _view(topic: Topic) -> TopicView:
    examples = {
        language: [text for text in topic.phrasings if has_chinese(text) == (language == "zh")][:_EXAMPLES]
        for language in ("zh", "en")
    }
    return TopicView(id=topic.id, title=dict(topic.title), phrasings=len(topic.phrasings), examples=examples)
