"""The list of gaps, and the support lead's word on one."""

from collections import Counter
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, func, literal, select, update

from bot.insight import merging
from bot.insight.grouping import Question
from bot.insight.live_answers import state_by
from bot.knowledge.live import LiveKnowledge
from bot.store import shared_state
from bot.store.paging import number_in
from bot.store.tables.insight import gaps, questions
from bot.store.tokens import DAY_S
from bot.wire.gaps import Gap, GapEntry, GapKind, GapMerged, GapPhrasing, GapQuery, Gaps, GapState
from kb.entry import Entry
from kb.match import Decision
from kb.text import has_chinese, phrasing_key

PHRASINGS_SHOWN = 12
_ANSWERS_SHOWN = 3
# A gap is described from its latest questions, however many it has.
_SAMPLE = 100
_q = questions.c


def ranked(conn: Connection, query: GapQuery, now: float, knowledge: LiveKnowledge) -> Gaps:
    start = number_in(query.cursor, "invalid") if query.cursor else 0
    wanted = [_q.gap_id.is_not(None), _q.state == query.state, _q.at >= now - query.days * DAY_S]
    wanted += [_q.kind == query.kind] if query.kind else []
    groups = select(_q.gap_id).where(*wanted).group_by(_q.gap_id)
    if words := query.q.strip().lower():
        groups = groups.having(func.count().filter(func.lower(_q.text).contains(words, autoescape=True)) > 0)
    total = conn.execute(select(func.count()).select_from(groups.subquery())).scalar_one()
    order = (func.count().desc(), func.max(_q.at).desc(), _q.gap_id)
    ids = conn.scalars(groups.order_by(*order).offset(start).limit(query.limit)).all()
    items = [_gap(conn, gap_id, [_q.gap_id == gap_id, *wanted], knowledge) for gap_id in ids]
    return Gaps(items=items, total=total, next=str(start + query.limit) if start + query.limit < total else None)


def change_state(conn: Connection, gap_id: str, to: GapState) -> None:
    """`fixed` accepts the answers that the live bot gives to the gap's open questions, and `open` turns down those
    that it gives to any. A question with no answer cannot be fixed."""
    shared_state.lock(conn)
    gap_id = merging.find(conn, gap_id)
    conn.execute(update(gaps).where(gaps.c.id == gap_id).values(ignored=to is GapState.IGNORED))
    change = update(questions).where(_q.gap_id == gap_id)
    if to is GapState.OPEN:
        change = change.values(state=to, refused_answer=_q.answer)
    elif to is GapState.FIXED:
        change = change.where(_q.state == GapState.OPEN).values(
            state=state_by(_q.answer, literal("")), refused_answer=""
        )
    else:
        change = change.where(_q.state == GapState.OPEN).values(state=to)
    conn.execute(change)


def with_drafts(found: Gaps, drafted: Collection[str]) -> Gaps:
    """Marks the phrasings that only wait to be published."""
    keys = set(map(phrasing_key, drafted))

    def marked(gap: Gap) -> Gap:
        phrasings = [one.model_copy(update={"drafted": phrasing_key(one.text) in keys}) for one in gap.phrasings]
        return gap.model_copy(update={"phrasings": phrasings})

    return found.model_copy(update={"items": list(map(marked, found.items))})


def latest_questions(conn: Connection, wanted: list[ColumnElement[bool]]) -> Sequence[Question]:
    return conn.execute(select(questions).where(*wanted).order_by(_q.at.desc()).limit(_SAMPLE)).all()


def commonest_phrasings(latest: Sequence[Question], most: int) -> list[GapPhrasing]:
    keys = {text: phrasing_key(text) for text in {row.text for row in latest}}
    newest = {keys[row.text]: row for row in reversed(latest)}
    commonest = [(newest[key], count) for key, count in Counter(keys[row.text] for row in latest).most_common(most)]
    return [
        GapPhrasing(text=row.text, count=count, session_id=row.conversation_id, position=row.position)
        for row, count in commonest
    ]


def _gap(conn: Connection, gap_id: str, wanted: list[ColumnElement[bool]], knowledge: LiveKnowledge) -> Gap:
    kinds = {kind: n for kind, n in conn.execute(select(_q.kind, func.count()).where(*wanted).group_by(_q.kind))}  # noqa: C416
    latest = latest_questions(conn, wanted)
    commonest = commonest_phrasings(latest, PHRASINGS_SHOWN)
    verdicts = Counter((row.entry_id, row.kind) for row in latest)
    named = Counter(row.entry_id for row in latest if row.entry_id)
    likeliest = sorted(named, key=lambda id: (-verdicts[id, GapKind.PICKED], -named[id]))
    entry = next(filter(None, map(knowledge.entry, likeliest)), None)
    if entry is None and GapKind.HANDOFF in kinds:
        # What is asked of an agent has never been put to the knowledge base.
        entry = _closest(commonest[0].text, knowledge)
    # The entry as these customers would have seen it.
    language = "zh" if has_chinese(commonest[0].text) else "en"
    answers = Counter(row.agent_answer for row in latest if row.agent_answer)
    states = select(func.count()).where(_q.gap_id == gap_id, _q.state == GapState.OPEN)
    merged = select(gaps.c.id, gaps.c.text).where(gaps.c.merged_into == gap_id).order_by(gaps.c.text)
    return Gap(
        id=gap_id,
        count=sum(kinds.values()),
        kinds=kinds,
        last_asked_at=latest[0].at,
        phrasings=commonest,
        entry=entry
        and GapEntry(
            id=entry.id,
            question=entry.label(language),
            answer=entry.answer_in(language),
            picked=verdicts[entry.id, GapKind.PICKED],
            unhelpful=verdicts[entry.id, GapKind.UNHELPFUL],
        ),
        agent_answers=[answer for answer, _ in answers.most_common(_ANSWERS_SHOWN)],
        answered=any(row.answer for row in latest),
        still_open=conn.execute(states).scalar_one(),
        merged=[GapMerged(id=id, text=text) for id, text in conn.execute(merged)],
        demo=all(row.demo for row in latest),
    )


def _closest(text: str, knowledge: LiveKnowledge) -> Entry | None:
    match = knowledge.match(text)
    return None if match.decision is Decision.NONE else match.candidates[0].entry
