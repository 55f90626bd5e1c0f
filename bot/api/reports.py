"""The dashboard's figures, the conversations behind them, and both as spreadsheets."""

import asyncio

from aiohttp import web

from bot import privacy
from bot.demo.history import generate
from bot.http.routing import Access, Call, Routes
from bot.insight import report, workbooks
from bot.insight.drilldown import visits_behind
from bot.insight.names import Titles, request_titles
from bot.insight.period import Period
from bot.insight.staff_report import staff_report
from bot.wire.reports import (
    FigurePageQuery,
    FigureQuery,
    Report,
    ReportEntries,
    ReportEntryQuery,
    ReportExportQuery,
    ReportQuery,
    ReportVisits,
)
from bot.wire.supervision import StaffReport

routes = Routes()


@routes.add("GET", "/reports/overview", Access.ADMIN)
async def read_report(call: Call, query: ReportExportQuery) -> Report:
    context = call.context
    language = query.language or context.settings.language
    entries = context.dialogues.knowledge.entries
    return await context.db.read(report.report, _period(call, query), entries, language, _titles(call, query))


@routes.add("GET", "/reports/overview.xlsx", Access.ADMIN)
async def export_report(call: Call, query: ReportExportQuery) -> web.Response:
    context, period = call.context, _period(call, query)
    entries, language = context.dialogues.knowledge.entries, query.language or context.settings.language
    made = await asyncio.to_thread(
        workbooks.report_workbook, context.db, period, entries, language, _titles(call, query)
    )
    return _download("report", period, made)


@routes.add("GET", "/reports/entries", Access.ADMIN)
async def list_entries_by_use(call: Call, query: ReportEntryQuery) -> ReportEntries:
    period, entries = _period(call, query), call.context.dialogues.knowledge.entries
    uses = report.most_used if query.use == "most" else report.never_used
    language = query.language or call.context.settings.language
    return await call.context.db.read(
        lambda conn: report.entry_page(conn, uses(report.sums_of(conn, period), entries), query, language)
    )


@routes.add("GET", "/reports/conversations", Access.ADMIN)
async def list_conversations_behind_a_figure(call: Call, query: FigurePageQuery) -> ReportVisits:
    return await call.context.db.read(visits_behind, _period(call, query), query.figure, query, _titles(call, query))


@routes.add("GET", "/reports/conversations.xlsx", Access.ADMIN)
async def export_conversations_behind_a_figure(call: Call, query: FigureQuery) -> web.Response:
    period, language = _period(call, query), query.language or call.context.settings.language
    made = await asyncio.to_thread(
        workbooks.visits_workbook, call.context.db, period, query.figure, language, _titles(call, query)
    )
    return _download("conversations", period, made)


@routes.add("GET", "/reports/staff", Access.STAFF)
async def read_staff_report(call: Call, query: ReportExportQuery) -> StaffReport:
    """An agent gets their own figures, and a supervisor those of their teams."""
    language = query.language or call.context.settings.language
    return await call.context.db.read(staff_report, _period(call, query), call.staff, language)


@routes.add("GET", "/reports/staff.xlsx", Access.STAFF)
async def export_staff_report(call: Call, query: ReportExportQuery) -> web.Response:
    figures, language = await read_staff_report(call, query), query.language or call.context.settings.language
    return _download(
        "staff", _period(call, query), await asyncio.to_thread(workbooks.staff_workbook, figures, language)
    )


@routes.add("DELETE", "/reports/demo", Access.ADMIN)
async def remove_demo_history(call: Call) -> None:
    """Erases the conversations that `--demo` made up."""
    while some := await call.context.db.read(generate.some_conversations):
        await call.context.committer.commit(some[0], privacy.erase, some)


def _period(call: Call, query: ReportQuery) -> Period:
    return Period.of(query, call.context.settings.timezone)


def _titles(call: Call, query: ReportExportQuery) -> Titles:
    return request_titles(query.language or call.context.settings.language, *call.context.dialogues.flows_in_use)


def _download(name: str, period: Period, workbook: bytes) -> web.Response:
    disposition = f'attachment; filename="kefu-{name}-{period.start}-{period.end}.xlsx"'
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return web.Response(body=workbook, content_type=workbooks.MEDIA_TYPE, headers=headers)
