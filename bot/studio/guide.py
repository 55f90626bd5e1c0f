"""A new shop's first hour: which of its steps are done."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from bot.store import shared_state, staff
from bot.store.tables.conversations import conversations
from bot.studio import draft
from bot.wire.guide import CommonTopic, CommonTopics, Guide, GuideChoices, GuideStepName
from kb.topics.common import common_topics

QUESTIONS_TO_TRY = 5
_NAME = "guide"


def begin(conn: Connection) -> None:
    """At each start. A shop that has had customers is past its first hour."""
    if shared_state.get(conn, _NAME) is None:
        is_new = conn.execute(select(conversations.c.id).limit(1)).first() is None
        shared_state.put(conn, _NAME, GuideChoices(open=is_new).model_dump_json())


def choices(conn: Connection) -> GuideChoices:
    return GuideChoices.model_validate_json(shared_state.get(conn, _NAME) or "{}")


def choose(conn: Connection, change: GuideChoices) -> None:
    shared_state.lock(conn)
    changed = choices(conn).model_copy(update=change.model_dump(exclude_unset=True))
    shared_state.put(conn, _NAME, changed.model_dump_json())


def progress(conn: Connection, embedded: bool, channels: list[str]) -> Guide:
    chosen, entries = choices(conn), len(draft.load(conn).entries())
    unpublished = sum(subject == "entry" for subject, _ in draft.tally(conn)[0])
    members = sum(not member.disabled for member in staff.where(conn, 0))
    reached: dict[GuideStepName, bool] = {
        "faq": entries > 0,
        # Only the admin can say that the FAQ is whole enough.
        "topics": "topics" in chosen.passed,
        "trial": chosen.tried >= QUESTIONS_TO_TRY,
        "publish": entries > 0 and not unpublished,
        "staff": members > 1,
        "connect": embedded or bool(channels),
    }
    done = [step for step, holds in reached.items() if holds]
    return Guide(**dict(chosen), done=done, entries=entries, unpublished=unpublished, staff=members, channels=channels)


def common(covered: Collection[str]) -> CommonTopics:
    items = [CommonTopic(id=topic, trades=list(of), covered=topic in covered) for topic, of in common_topics().items()]
    return CommonTopics(trades=list(dict.fromkeys(trade for item in items for trade in item.trades)), items=items)
