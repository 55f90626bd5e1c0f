"""The quality checks' settings, which the support lead edits in the console."""

from sqlalchemy import Connection, update

from bot.insight.outcomes import POOR_RATING
from bot.refusal import Refusal
from bot.store import shared_state
from bot.store.tables.insight import visits
from bot.texts import text
from bot.wire.quality import FindingKind, QualityRules

RECHECKED_DAYS = 7
_NAME = "quality_rules"


def current(conn: Connection) -> QualityRules:
    if stored := shared_state.get(conn, _NAME):
        return QualityRules.model_validate_json(stored)
    return QualityRules(
        revision=0,
        checks=[kind for kind in FindingKind if kind is not FindingKind.JUDGEMENT],
        slow_bot_s=15,
        slow_agent_s=180,
        slow_queue_s=300,
        forbidden_words=[*text("zh", "forbidden_words").split("|"), *text("en", "forbidden_words").split("|")],
        low_rating=POOR_RATING,
    )


def save(conn: Connection, rules: QualityRules) -> QualityRules:
    shared_state.lock(conn)
    if current(conn).revision != rules.revision:
        raise Refusal("conflict", "somebody else has changed the rules meanwhile; look at their change first")
    changes = {"revision": rules.revision + 1, "forbidden_words": list(dict.fromkeys(rules.forbidden_words))}
    saved = rules.model_copy(update=changes)
    shared_state.put(conn, _NAME, saved.model_dump_json())
    return saved


def check_again(conn: Connection, start: float, end: float, now: float) -> None:
    shared_state.lock(conn)
    v = visits.c
    done = (v.started_at >= start, v.started_at < end, v.closed_at.is_not(None))
    conn.execute(update(visits).where(*done).values(check_at=now))
