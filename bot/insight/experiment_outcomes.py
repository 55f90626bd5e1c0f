"""What each conversation of an experiment adds to its side. Nothing that happens after the end counts."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select, update

from bot.insight.outcomes import outcome_of
from bot.insight.story import Story
from bot.store.conversations import DEMO_CHANNEL
from bot.store.tables.studio import experiment_members, experiments

_m = experiment_members.c


def record(conn: Connection, stories: Sequence[Story]) -> None:
    by_id = {story.id: story for story in stories if story.channel != DEMO_CHANNEL}
    unsettled = select(_m.experiment_id, _m.conversation_id, experiments.c.ended_at).where(
        _m.conversation_id.in_(by_id), ~_m.settled, experiments.c.id == _m.experiment_id
    )
    for experiment_id, conversation_id, ended_at in conn.execute(unsettled).all():
        story = by_id[conversation_id]
        counted = _counted(story) if ended_at is None else _counted(story.until(ended_at)) | {"settled": True}
        it = _m.experiment_id == experiment_id, _m.conversation_id == conversation_id, ~_m.settled
        conn.execute(update(experiment_members).where(*it).values(counted))


def _counted(story: Story) -> dict[str, Any]:
    visit = next((visit for visit in story.visits if visit.has_request), None)
    return {
        "asked_at": visit and visit.entries[0].at,
        "outcome": visit and outcome_of(visit),
        "rating": visit.rating[0] if visit and visit.rating else None,
    }
