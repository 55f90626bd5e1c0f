"""What customers' picks teach: their own words for the entry that they chose and did not then reject."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, func, select, update

from bot.store import shared_state
from bot.store.tables.insight import questions
from bot.store.tokens import DAY_S
from bot.wire.gaps import GapKind, GapState
from bot.wire.suggestions import SuggestedPhrasing
from kb.text import phrasing_key

_DAYS = 90
# The commonest wordings, which bounds the cost of a list.
_MOST = 5000
_q = questions.c
_PICKED = _q.kind == GapKind.PICKED


def suggested(conn: Connection, now: float) -> dict[str, list[SuggestedPhrasing]]:
    """By entry. Words are suggested only for the entry that most of those who used them picked."""
    columns = _q.entry_id, _q.text, _q.state
    recent = select(*columns, func.count()).where(_PICKED, _q.at >= now - _DAYS * DAY_S).group_by(*columns)
    picks: dict[str, Counter[str]] = defaultdict(Counter)
    waiting: dict[tuple[str, str], str] = {}
    for entry_id, text, its_state, count in conn.execute(recent.order_by(func.count().desc(), _q.text).limit(_MOST)):
        picks[key := phrasing_key(text)][entry_id] += count
        if its_state == GapState.OPEN:
            waiting.setdefault((entry_id, key), text)
    ignored = select(_q.entry_id, _q.text).where(_PICKED, _q.state == GapState.IGNORED).distinct()
    dismissed = {(entry_id, phrasing_key(text)) for entry_id, text in conn.execute(ignored)}
    found = defaultdict(list)
    for (entry_id, key), text in waiting.items():
        own = picks[key][entry_id]
        others = picks[key].total() - own
        if own > others and (entry_id, key) not in dismissed:
            found[entry_id].append(SuggestedPhrasing(text=text, picked=own, picked_others=others))
    return found


def dismiss(conn: Connection, entry_id: str, texts: Sequence[str]) -> None:
    """The verdict is kept on the customers' own questions, so it leaves the gaps too, and is erased with them."""
    shared_state.lock(conn)
    keys, theirs = set(map(phrasing_key, texts)), (_PICKED, _q.entry_id == entry_id, _q.state == GapState.OPEN)
    spellings = [text for text in conn.scalars(select(_q.text).where(*theirs).distinct()) if phrasing_key(text) in keys]
    conn.execute(update(questions).where(*theirs, _q.text.in_(spellings)).values(state=GapState.IGNORED))
