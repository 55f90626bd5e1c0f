"""The live board."""

from bot.desk import board
from bot.http.routing import Access, Call, Routes
from bot.wire.staff import Staff
from bot.wire.supervision import Board, Steering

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
