"""`kefu serve`: prepare the data folder, listen, and run until told to stop."""

import asyncio
import contextlib
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from functools import partial

from filelock import FileLock, Timeout

from bot.refusal import Refusal
from bot.server import demo
from bot.server.worker import serving
from bot.settings import Settings
from bot.store import staff
from bot.store.database import Database, open_database
from bot.turns.sweeper import forget_other_workers


def serve(settings: Settings, host: str, port: int, *, with_demo: bool) -> None:
    with _bind(host, port) as listener, open_database(settings) as db, _alone_on_sqlite(settings, db):
        address = _address(host, listener.getsockname()[1])
        if with_demo:
            settings = demo.demo_settings(settings, address)
            demo.import_demo_faq(db, settings)
        banner = _demo_banner(settings, db, address) if with_demo else _banner(settings, db, address)
        run_worker(settings, db, listener, with_demo=with_demo, on_ready=partial(print, banner, flush=True))


def run_worker(
    settings: Settings, db: Database, listener: socket.socket, *, with_demo: bool, on_ready: Callable[[], object]
) -> None:
    async def until_stopped() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        async with serving(settings, db, listener, with_demo=with_demo):
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
            on_ready()
            await stop.wait()

    if sys.platform == "win32":
        asyncio.run(until_stopped())
    else:
        import uvloop

        uvloop.run(until_stopped())


def _bind(host: str, port: int) -> socket.socket:
    """Before the slow parts, so that a taken port is refused at once. It listens only when Kefu can answer."""
    try:
        listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        if sys.platform != "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except OSError as error:
        raise Refusal(
            "cannot_listen", f"cannot listen on {host}:{port}: {error.strerror}; try another --port or --host"
        ) from error
    return listener


def _address(host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


@contextlib.contextmanager
def _alone_on_sqlite(settings: Settings, db: Database) -> Iterator[None]:
    if db.engine.dialect.name != "sqlite":
        yield
        return
    lock = FileLock(f"{db.engine.url.database}.serving", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise Refusal("in_use", f"another Kefu is already serving {settings.data}") from None
    try:
        db.write_now(forget_other_workers)
        yield
    finally:
        lock.release()


def _banner(settings: Settings, db: Database, address: str) -> str:
    lines = ["Kefu is ready.", f"  Chat     {address}/chat", f"  Console  {address}/console"]
    if not db.read_now(staff.where, 0):
        lines.append(f"Nobody can log in yet: kefu staff add NAME --role admin --data {settings.data}")
    return "\n".join(lines)


def _demo_banner(settings: Settings, db: Database, address: str) -> str:
    password = demo.demo_admin(db, settings) or f"(changed; set it with: kefu staff password {demo.ADMIN})"
    lines = [
        "Kefu is ready.",
        f"  Storefront  {address}{demo.PATH}",
        f"  Console     {address}/console",
        f"  Name        {demo.ADMIN}",
        f"  Password    {password}",
    ]
    return "\n".join(lines)
