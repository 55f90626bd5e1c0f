"""The real `kefu serve`, in a process of its own."""

import asyncio
import contextlib
import hashlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import uuid
from importlib.resources import files
from pathlib import Path

import aiohttp
import jwt
from filelock import FileLock

from bot.settings import Settings, load_settings
from bot.staff.accounts import add_account
from bot.staff.passwords import hash_password
from bot.store.connect import open_database
from bot.wire.staff import NewStaff
from tests.support.clients import Agent, Customer, until

KEFU = str(Path(sys.executable).with_name("kefu"))
DEMO_FAQ = Path(str(files("bot.demo") / "faq.csv"))
ROOT = Path(__file__).parents[2]
TEMPLATES = ROOT / ".pytest_cache/stores"
SHAPES_A_STORE = ("bot/store/migrations/versions/*.py", "bot/knowledge/store.py", "kb/entry.py", "kb/files/*.py")
PASSWORD = "correct horse battery staple"
IDENTITY_SECRET = "a secret for tests, long enough for HS256"
# The first start on a machine fetches the model and embeds the examples.
START_PATIENCE_S = 280


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def identity(sub, secret=IDENTITY_SECRET, **claims):
    return jwt.encode({"sub": sub, "exp": time.time() + 600} | claims, secret, "HS256")


class Server:
    """`settings` is the text of kefu.toml, and `env` adds to the environment. Rate limits are off unless it says so."""

    def __init__(self, data, *, faq=DEMO_FAQ, settings="", env=None, demo=False, args=(), command=(KEFU,)):
        self.data, self.faq, self.demo, self.args, self.command = Path(data), faq, demo, list(args), list(command)
        self.env = {"KEFU_LIMITS__RATE_ENABLED": "false", "KEFU_IDENTITY_SECRET": IDENTITY_SECRET} | (env or {})
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self.clients = []
        self.data.mkdir(parents=True, exist_ok=True)
        self.log = self.data.with_name(f"{self.data.name}.{self.port}.log")
        if settings:
            (self.data / "kefu.toml").write_text(settings, encoding="utf-8")

    async def __aenter__(self):
        if self.faq:
            await asyncio.to_thread(self.import_faq)
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.close_clients()
        self.kill()

    def kefu(self, *args, stdin="", check=True):
        """Runs a command on this server's data folder."""
        command = [*self.command, *map(str, args), "--data", str(self.data)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=os.environ | self.env)
        assert not (check and done.returncode), done.stderr
        return done

    def import_faq(self):
        """Embedding an FAQ takes seconds, so a new default store is a copy of one that has already imported it."""
        store = self.data / "kefu.db"
        chosen = " ".join([*self.env, *(path.read_text(encoding="utf-8") for path in self.data.glob("kefu.toml"))])
        if store.exists() or re.search("knowledge|database_url", chosen, re.I):
            self.kefu("kb", "import", self.faq)
            return
        sources = [Path(self.faq), *sorted(path for part in SHAPES_A_STORE for path in ROOT.glob(part))]
        template = TEMPLATES / hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        with FileLock(f"{template}.lock"):
            if not template.exists():
                self.kefu("kb", "import", self.faq)
                shutil.move(store, template)
        shutil.copy(template, store)

    def store(self):
        """A context manager for the server's store, to set up or look at what no client can."""
        settings = load_settings(self.data)
        if url := self.env.get("KEFU_DATABASE_URL"):
            settings = Settings(data=self.data, database_url=url)
        return open_database(settings)

    def spawn(self):
        command = [*self.command, "serve", "--port", str(self.port), "--data", str(self.data), *self.args]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command + ["--demo"] * self.demo,
                env=os.environ | self.env,
                cwd=self.data.parent,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    async def start(self):
        self.spawn()
        try:
            await until(self.is_ready, START_PATIENCE_S)
        except BaseException:
            self.kill()
            raise

    async def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with contextlib.suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", f"{self.url}/readyz") as response:
                return response.ok
        await asyncio.sleep(0.1)
        return False

    def kill(self):
        """kill -9, workers included."""
        if self.process and self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, 9)
            self.process.wait()

    async def crash_and_restart(self):
        self.kill()
        await self.start()

    def add_staff(self, name=None, **fields):
        """Makes an account with `PASSWORD` and the fields of `NewStaff`, and returns its name."""
        new = NewStaff(name=name or f"agent-{uuid.uuid4().hex[:8]}", password=PASSWORD, **fields)
        with self.store() as db:
            db.write_now(add_account, new, hash_password(PASSWORD))
        return new.name

    async def customer(self, **auth):
        self.clients.append(customer := Customer(self.url))
        return await customer.connect(**auth)

    async def agent(self, name=None, **fields):
        """A new account, logged in and connected."""
        self.clients.append(agent := Agent(self.url))
        await agent.log_in(self.add_staff(name, **fields), PASSWORD)
        return await agent.connect()

    async def close_clients(self):
        clients, self.clients = self.clients, []
        await asyncio.gather(*(client.close() for client in clients))
