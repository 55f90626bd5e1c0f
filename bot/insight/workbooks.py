"""Reports as Excel workbooks. Every cell's type is written out, so that no text becomes a formula or a number."""

import io
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import islice
from typing import Any, NamedTuple

from bot.insight import report as reports
from bot.insight.drilldown import visits_behind
from bot.insight.names import NO_TITLES, Titles
from bot.insight.period import Period
from bot.refusal import Refusal
from bot.store.conversations import DEMO_CHANNEL
from bot.store.database import Database
from bot.texts import catalogue, team_name, text
from bot.wire.deadlines import DeadlineTarget
from bot.wire.paging import PageQuery
from bot.wire.reports import OutcomeCounts, Report, ReportEntry
from bot.wire.supervision import AgentFigures, StaffReport, TeamFigures
from graph.values import Language, Sentiment
from kb.entry import Entry

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS = 200_000
_ROWS_AT_ONCE = 50
# The assumed share stands last on a sheet, so that the columns of 0.1.0 keep their places.
_ASSUMED = "assumed_rate"
_COUNTS = tuple(name for name in OutcomeCounts.model_fields if name != _ASSUMED)
_AGENT = ("name", "conversations", "messages", "decisions", "held_s", "mean_reply_s", "ratings", "mean_rating")
_TEAM = ("team", "conversations", "wait_median", "wait_p90", "unanswered", "ratings", "mean_rating", "tickets_closed")
_VISIT = ("session_id", "started_at", "channel", "opening", "intent", "outcome", "reason", "rating")
# The catalogue's section that names a column's codes.
_CODES = {
    "sentiment": "sentiments",
    "intent": "intents",
    "reason": "reasons",
    "outcome": "columns",
    "figure": "columns",
}
_WIDE = {"figure": 36, "question": 50, "opening": 60, "session_id": 28, "reason": 26}


class Sheet(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Mapping[str, Any]]


def report_workbook(
    db: Database, period: Period, entries: Sequence[Entry], language: Language, titles: Titles = NO_TITLES
) -> bytes:
    report, sums = db.read_now(
        lambda conn: (reports.report(conn, period, entries, language, titles), reports.sums_of(conn, period))
    )
    uses = db.read_now(
        reports.entry_views, [*reports.most_used(sums, entries), *reports.never_used(sums, entries)], language
    )
    scores = [{"rating": score, "conversations": count} for score, count in enumerate(report.ratings.scores, 1)]
    moods = [{"sentiment": one.value, "conversations": report.sentiments.get(one, 0)} for one in Sentiment]
    sheets = [
        Sheet("summary", ("figure", "value"), [{"figure": k, "value": v} for k, v in _summary(report, period).items()]),
        Sheet("days", ("day", *_COUNTS, "tokens", _ASSUMED), map(dict, report.days)),
        Sheet(
            "hours", ("hour", "conversations"), [{"hour": h, "conversations": n} for h, n in enumerate(report.hours)]
        ),
        Sheet("intents", ("intent", *_COUNTS, _ASSUMED), map(dict, report.intents)),
        Sheet("reasons", ("reason", "conversations"), map(dict, report.reasons)),
        Sheet("ratings", ("rating", "conversations"), scores),
        Sheet("sentiments", ("sentiment", "conversations"), moods),
        Sheet("entries", ("question", "uses", "unhelpful"), (_entry_row(use, language) for use in uses)),
        Sheet("agents", _AGENT, map(dict, report.agents)),
    ]
    if report.requests:
        sheets.append(
            Sheet(
                "requests",
                ("request", *_COUNTS, _ASSUMED),
                [dict(one) | {"request": one.title} for one in report.requests],
            )
        )
    for name, column, counts in ("wrap_ups", "wrap_up", report.wrap_ups), ("tags", "tag", report.tags):
        if counts:
            sheets.append(Sheet(name, (column, "conversations"), [dict(one) | {column: one.name} for one in counts]))
    return _workbook(sheets, language)


def _entry_row(use: ReportEntry, language: Language) -> dict[str, Any]:
    removed = text(language, "removed_entry", question=use.removed_question or use.id)
    return dict(use) | {"question": use.question or removed}


def staff_workbook(report: StaffReport, language: Language) -> bytes:
    outcomes = {f"{target}_{how}": (target, how) for target in DeadlineTarget for how in ("met", "missed")}

    def cells(row: AgentFigures | TeamFigures) -> dict[str, Any]:
        return dict(row) | {
            name: getattr(row.deadlines.get(target), how, 0) for name, (target, how) in outcomes.items()
        }

    teams = [
        cells(row) | {"team": team_name(language, row.team), "wait_median": row.wait.median, "wait_p90": row.wait.p90}
        for row in report.teams
    ]
    agents = Sheet("agents", (*_AGENT, "tickets_closed", *outcomes), map(cells, report.agents))
    return _workbook([agents, Sheet("teams", (*_TEAM, *outcomes), teams)] if teams else [agents], language)


def visits_workbook(db: Database, period: Period, figure: str, language: Language, titles: Titles = NO_TITLES) -> bytes:
    rows = _every_visit(db, period, figure, titles)
    made = _workbook(
        [Sheet("conversations", (*_VISIT, "first_response_s", "wait_s", "request"), islice(rows, MOST_ROWS))], language
    )
    if next(rows, None):
        raise Refusal("too_large", f"an export holds at most {MOST_ROWS:,} conversations; choose a shorter period")
    return made


def _every_visit(db: Database, period: Period, figure: str, titles: Titles) -> Iterator[dict[str, Any]]:
    cursor = None
    while True:
        began = time.thread_time()
        page = db.read_now(visits_behind, period, figure, PageQuery(cursor=cursor, limit=_ROWS_AT_ONCE), titles)
        for visit in page.items:
            local = datetime.fromtimestamp(visit.started_at, period.zone).replace(tzinfo=None)
            yield dict(visit) | {"started_at": local, "request": " / ".join(visit.requests) or None}
        if (cursor := page.next) is None:
            return
        # Chats get the interpreter for as long as these rows had it.
        time.sleep(time.thread_time() - began)


def _summary(report: Report, period: Period) -> dict[str, Any]:
    durations = {"first_response": report.first_response, "wait": report.wait, "model": report.model.latency}
    demo = report.channels.get(DEMO_CHANNEL) if period.channel in (None, DEMO_CHANNEL) else None
    return {
        **report.model_dump(include={"start", "end", "time_zone"}),
        **({"channel": period.channel} if period.channel else {}),
        **dict(report.totals),
        **({"demo": demo} if demo else {}),
        "unanswered": report.unanswered,
        "ratings": report.ratings.count,
        "mean_rating": report.ratings.mean,
        **{f"{name}_{which}": getattr(one, which) for name, one in durations.items() for which in ("median", "p90")},
        "model_turns": report.model.latency.count,
        **report.model.model_dump(exclude={"latency"}),
    }


def _workbook(sheets: Sequence[Sheet], language: Language) -> bytes:
    import xlsxwriter

    output, titles = io.BytesIO(), catalogue(language)
    with xlsxwriter.Workbook(output, {"constant_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        text, share, day, moment = (
            book.add_format({"num_format": form}) for form in ("@", "0.0%", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )
        for name, columns, rows in sheets:
            sheet = book.add_worksheet(titles[f"sheets.{name}"])
            sheet.freeze_panes(1, 0)
            for at, column in enumerate(columns):
                sheet.set_column(at, at, _WIDE.get(column, 20))
                sheet.write_string(0, at, titles[f"columns.{column}"], heading)
            for number, row in enumerate(rows, 1):
                for at, column in enumerate(columns):
                    value = row[column]
                    if column in _CODES:
                        # A code that a shop has made up stands for itself.
                        value = titles.get(f"{_CODES[column]}.{value}", value)
                    if isinstance(value, str):
                        sheet.write_string(number, at, value, text)
                    elif isinstance(value, date):
                        sheet.write_datetime(number, at, value, moment if isinstance(value, datetime) else day)
                    elif value is not None:
                        is_share = row.get("figure", column).endswith("_rate")
                        sheet.write_number(number, at, value, share if is_share else None)
    return output.getvalue()
