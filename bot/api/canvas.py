"""The canvas's palette, and its nodes' places. The flow itself is changed through `flows`."""

from bot.http.routing import Access, Call, Routes
from bot.store import shared_state
from bot.studio.palette import palette
from bot.studio.thread import aside
from bot.wire.canvas import CanvasOf, CanvasPlaces, Palette

routes = Routes()


@routes.add("GET", "/canvas/palette", Access.ADMIN)
async def get_palette(call: Call) -> Palette:
    """Plugins' node types are among the rest."""
    dialogues = call.context.dialogues
    return await aside(palette, dialogues.types, dialogues.tools.specs, call.context.settings.apps)


@routes.add("GET", "/canvas/places", Access.ADMIN)
async def get_places(call: Call, query: CanvasOf) -> CanvasPlaces:
    stored = await call.context.db.read(shared_state.get, _key(query))
    return CanvasPlaces.model_validate_json(stored) if stored else CanvasPlaces(flow=query.flow, places={})


@routes.add("PUT", "/canvas/places", Access.ADMIN)
async def put_places(call: Call, body: CanvasPlaces) -> CanvasPlaces:
    """They are no part of the flow: they hold at once for every admin, and make no draft or version."""
    await call.context.db.write(shared_state.put, _key(body), body.model_dump_json())
    return body


def _key(canvas: CanvasOf) -> str:
    return f"canvas:{canvas.flow}"
