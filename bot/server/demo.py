"""Joining the demo to a worker."""

from aiohttp import web

from bot.demo.history.playback import DeskActions
from bot.demo.setup import PATH
from bot.desk import actions, reviews
from bot.http.pages import redirect
from bot.settings import Settings

DESK = DeskActions(actions.claim, actions.send, actions.close, reviews.decide)


async def add_storefront(app: web.Application, settings: Settings) -> None:
    from bot.demo.app import build_demo

    app.router.add_get(PATH.rstrip("/"), redirect(PATH.lstrip("/")))
    app.add_subapp(PATH, await build_demo(settings))
