"""The yardstick: python-socketio on aiohttp and uvloop, doing nothing else. usage: echo.py PORT"""

import sys

import socketio
import uvloop
from aiohttp import web

sio = socketio.AsyncServer(async_mode="aiohttp")


@sio.on("send", namespace="/chat")
async def send(sid, data):
    await sio.emit("message", data, to=sid, namespace="/chat")


if __name__ == "__main__":
    app = web.Application()
    sio.attach(app)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, loop=uvloop.new_event_loop())
