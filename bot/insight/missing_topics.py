"""The library's topics that customers ask about, and that no entry covers."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from bot.insight.gaps import commonest_phrasings, latest_questions
from bot.knowledge.live import LiveKnowledge
from bot.store import shared_state
from bot.store.database import Database
from bot.store.paging import page_of
from bot.store.tables.insight import questions
from bot.store.tokens import DAY_S
from bot.wire.gaps import GapState
from bot.wire.topics import MissingTopic, MissingTopicQuery, MissingTopics
from kb.topics import library

BATCH = 8
_EXAMPLES = 5
_q = questions.c
_KEY = tuple(questions.primary_key)
# One that has been erased or derived again meanwhile is passed over.
_NAME_TOPIC = update(questions).where(*(column == bindparam(f"its_{column.name}") for column in (*_KEY, _q.text)))


def look_up_some(db: Database, knowledge: LiveKnowledge) -> int:
    """Names the topics of one short batch of unsettled questions. Returns their number."""
    if waiting := db.read_now(_not_looked_up):
        matches = knowledge.match_all([row["its_text"] for row in waiting])
        db.write_now(_save, [row | {"topic": match.topic or ""} for row, match in zip(waiting, matches, strict=True)])
    return len(waiting)


def ranked(conn: Connection, query: MissingTopicQuery, now: float, covered: Collection[str]) -> MissingTopics:
    wanted = [_q.state == GapState.OPEN, _q.at >= now - query.days * DAY_S]
    lacking = _q.topic.in_([topic for topic in library() if topic not in covered])
    counted = select(_q.topic, func.count()).where(lacking, *wanted).group_by(_q.topic)
    found = conn.execute(counted.order_by(func.count().desc(), _q.topic)).all()
    page, more = page_of(found, query)
    items = [_described(conn, topic, count, wanted) for topic, count in page]
    return MissingTopics(items=items, total=len(found), next=more)


def _described(conn: Connection, topic: str, count: int, wanted: list[ColumnElement[bool]]) -> MissingTopic:
    latest = latest_questions(conn, [_q.topic == topic, *wanted])
    answers = Counter(row.agent_answer for row in latest if row.agent_answer)
    answer = max(answers, key=answers.__getitem__, default=None)
    return MissingTopic(id=topic, count=count, phrasings=commonest_phrasings(latest, _EXAMPLES), agent_answer=answer)


def _not_looked_up(conn: Connection) -> list[dict[str, Any]]:
    columns = (column.label(f"its_{column.name}") for column in (*_KEY, _q.text))
    newest = select(*columns).where(_q.topic.is_(None)).order_by(_q.at.desc()).limit(BATCH)
    return [dict(row) for row in conn.execute(newest).mappings()]


def _save(conn: Connection, rows: Sequence[dict[str, Any]]) -> None:
    shared_state.lock(conn)
    conn.execute(_NAME_TOPIC, rows)
