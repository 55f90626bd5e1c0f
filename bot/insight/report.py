"""The dashboard's figures, added up from the tallies."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from bot.insight import labels
from bot.insight.names import NO_TITLES, Titles, staff_names
from bot.insight.period import Period
from bot.knowledge.store import removed_entry
from bot.store.paging import page_of
from bot.store.tables.insight import tallies
from bot.wire.paging import PageQuery
from bot.wire.reports import (
    RESOLVED,
    Durations,
    Outcome,
    OutcomeCounts,
    Report,
    ReportAgent,
    ReportDay,
    ReportEntries,
    ReportEntry,
    ReportIntent,
    ReportModel,
    ReportRatings,
    ReportReason,
    ReportRequest,
)
from graph.values import Language
from kb.entry import Entry

ENTRIES_SHOWN = PageQuery(limit=10)
_t = tallies.c


class Sum(NamedTuple):
    times: int = 0
    total: float = 0

    @property
    def mean(self) -> float | None:
        return round(self.total / self.times, 2) if self.times else None


Sums = dict[str, dict[str, Sum]]


def report(
    conn: Connection, period: Period, entries: Sequence[Entry], language: Language, titles: Titles = NO_TITLES
) -> Report:
    sums = sums_of(conn, period)
    times = defaultdict(Counter, {name: Counter({k: s.times for k, s in keys.items()}) for name, keys in sums.items()})
    scores = [times["rating"][str(score)] for score in range(1, 6)]
    rated = Sum(sum(scores), sum(score * count for score, count in enumerate(scores, 1)))
    before = sums_of(conn, period.before, _figure("outcome"))["outcome"]
    channels = select(_t.channel, func.sum(_t.times)).where(*_within(period._replace(channel=None)), _figure("outcome"))
    return Report(
        start=period.start,
        end=period.end,
        time_zone=period.zone.key,
        channels={channel: count for channel, count in conn.execute(channels.group_by(_t.channel))},  # noqa: C416
        totals=OutcomeCounts(**_outcomes(times["outcome"])),
        previous=OutcomeCounts(**_outcomes({outcome: one.times for outcome, one in before.items()})),
        still_open=times["open"].total(),
        messages=times["messages"],
        days=_days(conn, period),
        hours=[times["hour"][str(hour)] for hour in range(24)],
        reasons=[ReportReason(reason=reason, conversations=count) for reason, count in times["reason"].most_common()],
        tags=labels.counted(conn, period, "tag"),
        wrap_ups=labels.counted(conn, period, "wrap_up"),
        first_response=durations(times["first_response"]),
        wait=durations(times["wait"]),
        unanswered=times["unanswered"].total(),
        ratings=ReportRatings(count=rated.times, mean=rated.mean, scores=scores),
        sentiments=times["sentiment"],
        intents=_intents(times["intent"]),
        requests=_requests(times["request"], titles),
        most_used=entry_page(conn, most_used(sums, entries), ENTRIES_SHOWN, language),
        never_used=entry_page(conn, never_used(sums, entries), ENTRIES_SHOWN, language),
        agents=agent_rows(sums, staff_names(conn, language)),
        model=ReportModel(
            tokens=round(sum(one.total for one in sums["model"].values())),
            latency=durations(times["model"]),
            failures=times["model_failed"].total(),
            blocked=times["guard_blocked"].total(),
        ),
    )


def sums_of(conn: Connection, period: Period, *narrower: ColumnElement[bool]) -> Sums:
    """By figure, and then by key."""
    query = select(_t.mark, func.sum(_t.times), func.sum(_t.total)).where(*_within(period), *narrower)
    sums: Sums = defaultdict(dict)
    for mark, times, total in sorted(conn.execute(query.group_by(_t.mark)).all()):
        figure, _, key = mark.partition(":")
        sums[figure][key] = Sum(int(times), total)
    return sums


# An entry's id, the entry unless it has been removed, and its uses.
Use = tuple[str, Entry | None, Sum]


def most_used(sums: Sums, entries: Sequence[Entry]) -> list[Use]:
    live = {entry.id: entry for entry in entries}
    return sorted(((id, live.get(id), use) for id, use in sums["entry"].items()), key=lambda one: -one[2].times)


def never_used(sums: Sums, entries: Sequence[Entry]) -> list[Use]:
    used, never = sums["entry"], Sum()
    return [(entry.id, entry, never) for entry in entries if entry.id not in used]


def entry_views(conn: Connection, uses: Sequence[Use], language: Language) -> list[ReportEntry]:
    def view(id: str, live: Entry | None, use: Sum) -> ReportEntry:
        removed = None if live else removed_entry(conn, id)
        return ReportEntry(
            id=id,
            question=live.label(language) if live else None,
            removed_question=removed.label(language) if removed else None,
            uses=use.times,
            unhelpful=round(use.total),
        )

    return [view(*one) for one in uses]


def entry_page(conn: Connection, uses: Sequence[Use], query: PageQuery, language: Language) -> ReportEntries:
    page, cursor = page_of(uses, query)
    return ReportEntries(items=entry_views(conn, page, language), next=cursor, total=len(uses))


def _within(period: Period) -> list[ColumnElement[bool]]:
    days = _t.day.between(period.start.isoformat(), period.end.isoformat())
    return [days, _t.channel == period.channel] if period.channel else [days]


def _figure(name: str) -> ColumnElement[bool]:
    return func.substr(_t.mark, 1, len(name) + 1) == f"{name}:"


def _outcomes(times: Mapping[str, int]) -> dict[str, Any]:
    counts = {outcome.value: times.get(outcome, 0) for outcome in Outcome}
    conversations = sum(counts.values())
    asked = conversations - counts[Outcome.NO_QUESTION]
    shares = {"resolution_rate": RESOLVED, "confirmed_rate": [Outcome.CONFIRMED], "assumed_rate": [Outcome.LEFT]}
    shares["handoff_rate"] = [Outcome.HANDED_OFF]
    rates = {name: round(sum(counts[one] for one in some) / asked, 4) for name, some in shares.items() if asked}
    return {"conversations": conversations, **counts, **rates}


def _days(conn: Connection, period: Period) -> list[ReportDay]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for day, mark, times in conn.execute(
        select(*_t["day", "mark", "times"]).where(*_within(period), _figure("outcome"))
    ):
        outcomes[day][mark.partition(":")[2]] += times
    spent = select(_t.day, func.sum(_t.total)).where(*_within(period), _figure("model")).group_by(_t.day)
    tokens = {day: round(total) for day, total in conn.execute(spent)}
    return [ReportDay(day=day, tokens=tokens.get(str(day), 0), **_outcomes(outcomes[str(day)])) for day in period.days]


def _intents(times: Mapping[str, int]) -> list[ReportIntent]:
    outcomes: dict[str, dict[str, int]] = defaultdict(dict)
    for key, count in times.items():
        outcome, _, intent = key.partition(":")
        outcomes[intent][outcome] = count
    rows = [ReportIntent(intent=intent, **_outcomes(counts)) for intent, counts in outcomes.items()]
    return sorted(rows, key=lambda row: (-row.conversations, row.intent))


def _requests(times: Mapping[str, int], titles: Titles) -> list[ReportRequest]:
    outcomes: dict[str, dict[str, int]] = defaultdict(dict)
    for key, count in times.items():
        request, _, outcome = key.rpartition(":")
        outcomes[request][outcome] = count
    rows = [
        ReportRequest(request=name, title=titles.get(name, name), **_outcomes(counts))
        for name, counts in outcomes.items()
    ]
    return sorted(rows, key=lambda row: (-row.conversations, row.request))


def durations(times: Counter[str]) -> Durations:
    """Each percentile is the least duration that so many did not exceed."""
    seconds = sorted(times, key=float)
    reached = list(zip(map(float, seconds), accumulate(times[key] for key in seconds), strict=True))
    count = times.total()
    median, p90 = (next((s for s, so_far in reached if so_far * 100 >= count * share), None) for share in (50, 90))
    return Durations(count=count, median=median, p90=p90)


def agent_rows(sums: Sums, names: Mapping[str, tuple[str, str]]) -> list[ReportAgent]:
    decisions: Counter[str] = Counter()
    for login, decided in sums["agent_decision"].items():
        decisions[names.get(login, (login,))[0]] += decided.times
    rows = []
    for id in sums["agent"].keys() | decisions.keys():
        held, said, replies, rated = (
            sums[figure].get(id, Sum()) for figure in ("agent", "agent_message", "agent_reply", "agent_rating")
        )
        rows.append(
            ReportAgent(
                id=id,
                name=names.get(id, (id, id))[1],
                conversations=held.times,
                messages=said.times,
                decisions=decisions[id],
                held_s=round(held.total),
                mean_reply_s=replies.mean,
                ratings=rated.times,
                mean_rating=rated.mean,
            )
        )
    return sorted(rows, key=lambda row: (-row.conversations, row.name))
