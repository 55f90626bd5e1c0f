"""`/callbacks/NAME`, where a service calls its adapter. Anyone may call; the adapter checks the signature."""

from aiohttp import web

from bot.channels.adapter import ChannelError
from bot.channels.inbox import ChannelInbox
from bot.channels.registry import Channels
from bot.channels.setup import CALLBACKS
from bot.refusal import Refusal


def add_callbacks(app: web.Application, channels: Channels) -> None:
    async def callback(request: web.Request) -> web.StreamResponse:
        try:
            return await _answer(channels, request.match_info["name"], request)
        except Refusal as refusal:
            # The service tries again.
            return web.Response(status=503, text=refusal.message)

    for method in ("GET", "POST"):
        app.router.add_route(method, CALLBACKS + "{name}", callback)


async def _answer(channels: Channels, name: str, request: web.Request) -> web.StreamResponse:
    adapter = await channels.adapter(name)
    if adapter is None or not adapter.has_callback:
        return web.Response(status=404, text="this channel is not set up")
    limited = request.clone(client_max_size=channels.committer.settings.limits.body_bytes)
    try:
        response = await adapter.callback(limited, ChannelInbox(channels, adapter))
    except ChannelError as error:
        await channels.report(name, "callback", error)
        return web.Response(status=403, text="refused")
    if response.status < 400:
        await channels.report(name, "callback", None)
    return response
