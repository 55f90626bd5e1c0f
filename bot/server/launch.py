"""`kefu serve`: prepare the data folder, listen, and run until told to stop."""

import contextlib
import socket
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bot.demo import setup
from bot.refusal import Refusal
from bot.server.workers import check_can_scale_out, supervise
from bot.settings import Settings
from bot.store import staff
from bot.store.connect import open_database
from bot.store.database import Database
from bot.store.moved import record_move
from bot.store.serving import no_other_server
from bot.studio import guide
from bot.turns.sweeper import forget_other_workers


def serve(settings: Settings, host: str, port: int, *, with_demo: bool, workers: int) -> None:
    with _bind(host, port) as listener, open_database(settings) as db, _alone_on_sqlite(db):
        if workers > 1:
            check_can_scale_out(settings, db)
        if not db.is_own_file_of(settings.data):
            record_move(settings.data, db.address)
        address = _address(host, listener.getsockname()[1])
        if with_demo:
            setup.import_demo_goods(db, settings)
            setup.import_demo_faq(db, settings)
            settings = setup.demo_settings(settings, address)
        else:
            db.write_now(guide.begin)
        banner = _demo_banner(settings, db, address) if with_demo else _banner(settings, db, address)
        announce = partial(print, banner, flush=True)
        if workers > 1:
            supervise(settings, listener, workers, with_demo=with_demo, on_ready=announce)
        else:
            from bot.server.worker import run_worker

            run_worker(settings, db, listener, with_demo=with_demo, on_ready=announce)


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
def _alone_on_sqlite(db: Database) -> Iterator[None]:
    if db.engine.dialect.name != "sqlite":
        yield
        return
    with no_other_server(Path(db.engine.url.database or "")):
        db.write_now(forget_other_workers)
        yield


def _banner(settings: Settings, db: Database, address: str) -> str:
    lines = ["Kefu is ready.", f"  Chat     {address}/chat", f"  Console  {address}/console"]
    if not db.read_now(staff.where, 0):
        lines.append(f"Nobody can log in yet: kefu staff add NAME --role admin --data {settings.data}")
    return "\n".join(lines)


def _demo_banner(settings: Settings, db: Database, address: str) -> str:
    password = setup.demo_admin(db, settings) or f"(changed; set it with: kefu staff password {setup.ADMIN})"
    lines = [
        "Kefu is ready.",
        f"  Storefront  {address}{setup.PATH}",
        f"  Console     {address}/console",
        f"  Name        {setup.ADMIN}",
        f"  Password    {password}",
    ]
    return "\n".join(lines)
