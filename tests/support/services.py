"""PostgreSQL, PgBouncer, Redis and nginx, started by the tests themselves on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest

from tests.support.clients import PATIENCE_S
from tests.support.server import free_port

# PostgreSQL refuses to run as root.
UNPRIVILEGED = {"user": "nobody"} if os.geteuid() == 0 else {}


def program(name, package):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"Install {name}: apt install {package}")


class Service:
    stop_signal = signal.SIGTERM
    options = {}

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="kefu-test-"))
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), stdout=output, stderr=output, cwd=self.folder, **self.options
            )
        deadline = time.monotonic() + PATIENCE_S
        while not self.answers():
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Postgres(Service):
    # A fast shutdown, which cuts its clients off.
    stop_signal = signal.SIGINT
    options = UNPRIVILEGED

    def __init__(self):
        initdb = program("initdb", "postgresql")
        super().__init__()
        if UNPRIVILEGED:
            shutil.chown(self.folder, **UNPRIVILEGED)
        command = [initdb, "-D", "cluster", "-U", "kefu", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, **UNPRIVILEGED)

    def command(self):
        listening = ["-p", str(self.port), "-h", "127.0.0.1", "-k", ""]
        # No test cuts the power, and syncing dozens of new databases takes half a minute.
        return [program("postgres", "postgresql"), "-D", "cluster", *listening, "-c", "fsync=off"]

    def url(self, name):
        return f"postgresql://kefu@127.0.0.1:{self.port}/{name}"

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        name = f"kefu_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as conn:
            conn.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class PgBouncer(Service):
    """In transaction mode, with one connection to the server that all of its clients share."""

    options = UNPRIVILEGED

    def __init__(self, postgres):
        super().__init__()
        self.folder.chmod(0o755)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=kefu\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )

    def command(self):
        return [program("pgbouncer", "pgbouncer"), "pgbouncer.ini"]


class Redis(Service):
    def command(self):
        return [program("redis-server", "redis-server"), "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"


class Nginx(Service):
    """`site` is the text inside the `http` block, with PORT for the port to listen on."""

    def __init__(self, site):
        super().__init__()
        self.folder.chmod(0o755)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = " ".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
        site = site.replace("PORT", f"127.0.0.1:{self.port}")
        text = f"daemon off; pid nginx.pid; error_log stderr; events {{}} http {{ access_log off; {paths}\n{site}\n}}"
        (self.folder / "nginx.conf").write_text(text)

    def command(self):
        return [program("nginx", "nginx-light"), "-e", "stderr", "-p", str(self.folder), "-c", "nginx.conf"]
