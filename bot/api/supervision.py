"""The live board, and the reports for each agent and team."""

from bot.desk import board
from bot.http.routing import Access, Call, Routes
from bot.insight.period import Period
from bot.insight.staff_report import staff_report
from bot.wire.reports import ReportExportQuery
from bot.wire.staff import Staff
from bot.wire.supervision import Board, StaffReport, Steering

routes = Routes()


@routes.add("GET", "/board", Access.SUPERVISOR)
async def read_board(call: Call) -> Board:
    return await call.context.db.read(board.board, call.staff)


@routes.add("PATCH", "/board/agents/{id}", Access.SUPERVISOR)
async def steer_agent(call: Call, id: str, body: Steering) -> Staff:
    """A supervisor changes only the members of their own teams, and no admin."""
    changed = await call.context.db.write(board.steer, call.staff, id, body)
    await call.context.presence.announce_roster()
    return changed


@routes.add("GET", "/reports/staff", Access.STAFF)
async def read_staff_report(call: Call, query: ReportExportQuery) -> StaffReport:
    """An agent gets their own figures, and a supervisor those of their teams."""
    settings = call.context.settings
    period = Period.of(query, settings.timezone)
    return await call.context.db.read(staff_report, period, call.staff, query.language or settings.language)
